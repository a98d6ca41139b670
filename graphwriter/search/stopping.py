"""When a search looks for finished rows, and whether it drops them."""

import torch

# Asking the device which rows have finished makes the host wait for it, so a GPU is asked seldom.
_GPU_STEPS_BETWEEN_CHECKS = 8


def drops_rows(device: torch.device) -> bool:
    """Whether to drop finished rows. That saves time on a CPU, but a GPU needs fixed shapes to replay its steps."""
    return device.type == "cpu"


def is_check(step: int, device: torch.device) -> bool:
    return drops_rows(device) or (step + 1) % _GPU_STEPS_BETWEEN_CHECKS == 0
