"""Choose where, and in what precision, a model runs."""

import os
from contextlib import AbstractContextManager, nullcontext

import torch

from graphwriter.errors import ConfigError
from graphwriter.torch_private import cpu_has_bf16

# A narrow model's products save less than bf16 costs: on a CPU a kernel to compile for each new shape, on a GPU casts.
_NARROWEST_FOR_BF16 = 384


def pick_device(name: str | torch.device | None = None) -> torch.device:
    if name is None or name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        reason = str(error).splitlines()[0]
        raise ConfigError(f"cannot use the device {str(name)!r} ({reason}); 'cpu' always works") from error
    return device


def send(tensor: torch.Tensor, device: torch.device | str) -> torch.Tensor:
    """From the host, without waiting for the device to finish its earlier work."""
    return tensor.to(device, non_blocking=tensor.is_cpu)


def has_bf16(device: torch.device) -> bool:
    """In hardware. Emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and cpu_has_bf16()


def has_fused_optimiser(device: torch.device) -> bool:
    """In every release of torch from 2.4, which refuses `fused=True` on MPS."""
    return device.type in ("cpu", "cuda")


def autocast(device: torch.device, precision: str, *, width: int) -> AbstractContextManager:
    """For training. `width` is the model's. A device that torch has no autocast for stays in fp32."""
    pays = has_bf16(device) and width >= _NARROWEST_FOR_BF16
    if (precision == "bf16" or (precision == "auto" and pays)) and torch.amp.is_autocast_available(device.type):
        return torch.autocast(device.type, dtype=torch.bfloat16)
    return in_fp32(device)


def search_autocast(device: torch.device, precision: str, *, width: int) -> AbstractContextManager:
    """A search gains from bf16 only where its time goes into products: with a wide model on a CPU."""
    return autocast(device, "auto" if device.type == "cpu" and precision != "fp32" else "fp32", width=width)


def limit_kernel_caches() -> None:
    """Keep enough of oneDNN's kernels for the shapes that recur. By default it would keep a gigabyte of others too.

    It reads these variables when it first runs.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "512")


def in_fp32(device: torch.device) -> AbstractContextManager:
    """Suspends autocast, for DGL's kernels, which refuse bf16, and for sums and recurrences, which it blurs."""
    return torch.autocast(device.type, enabled=False) if torch.amp.is_autocast_available(device.type) else nullcontext()
