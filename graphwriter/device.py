"""Choose where, and in what precision, a model runs."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path

import torch

from graphwriter.errors import ConfigError
from graphwriter.torch_private import cpu_has_bf16

# A narrow model's products save less than autocast costs: on a CPU a kernel to compile for each shape, on a GPU casts.
_NARROWEST_FOR_BF16 = 384
# The type in which `nn.products.linear` multiplies large fp32 matrices on a CPU.
large_product_dtype = ContextVar("large_product_dtype", default=torch.float32)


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
    is_quicker = precision == "auto" and has_bf16(device)
    if precision == "bf16" or (is_quicker and width >= _NARROWEST_FOR_BF16):
        return _in_bf16(device)
    return _large_products_in_bf16() if is_quicker and device.type == "cpu" else in_fp32(device)


def search_autocast(device: torch.device, precision: str, *, width: int) -> AbstractContextManager:
    """A search gains from bf16 only where its time goes into products: with a wide model on a CPU."""
    pays = device.type == "cpu" and precision != "fp32" and has_bf16(device) and width >= _NARROWEST_FOR_BF16
    return _in_bf16(device) if pays else in_fp32(device)


def _in_bf16(device: torch.device) -> AbstractContextManager:
    is_possible = torch.amp.is_autocast_available(device.type)
    return torch.autocast(device.type, dtype=torch.bfloat16) if is_possible else nullcontext()


@contextmanager
def _large_products_in_bf16() -> Iterator[None]:
    token = large_product_dtype.set(torch.bfloat16)
    try:
        with in_fp32(torch.device("cpu")):
            yield
    finally:
        large_product_dtype.reset(token)


def tune_cpu_memory() -> None:
    """Set the variables that torch reads when it first needs them, unless the user has."""
    # Enough of oneDNN's kernels for the shapes that recur. By default it would keep a gigabyte of others too.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "512")
    # A large tensor gets fresh pages at every step, and huge pages cost a quarter as much. torch warns without them.
    if Path("/sys/kernel/mm/transparent_hugepage").is_dir():
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def in_fp32(device: torch.device) -> AbstractContextManager:
    """Suspends autocast, for DGL's kernels, which refuse bf16, and for sums and recurrences, which it blurs."""
    return torch.autocast(device.type, enabled=False) if torch.amp.is_autocast_available(device.type) else nullcontext()
