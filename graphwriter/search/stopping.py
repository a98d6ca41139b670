"""When a search looks for finished rows, and whether it drops them."""

import torch

# Asking the device which rows have finished makes the host wait for it, so a GPU is asked seldom.
_GPU_STEPS_BETWEEN_CHECKS = 8


def drops_rows(device: torch.device) -> bool:
    """Finished rows cost a CPU time. A GPU runs them along, since it replays steps of one shape."""
    return device.type == "cpu"


def is_check(step: int, device: torch.device) -> bool:
    return drops_rows(device) or (step + 1) % _GPU_STEPS_BETWEEN_CHECKS == 0
