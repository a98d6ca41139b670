"""Time and memory, on a CPU or a GPU."""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import torch


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def median_seconds(work: Callable[[], Any], *, within: float = 5) -> float:
    """Of five runs, or of as many as start within this many seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < within:
        times.append(timed(work)[0])
    return statistics.median(times)


def peak_memory() -> float:
    """In GB: the GPU's if it was used, or else the whole process's."""
    host = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (torch.cuda.max_memory_allocated() if torch.cuda.is_initialized() else host) / 1e9
