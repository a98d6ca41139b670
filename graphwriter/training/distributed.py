"""The processes that share a run: one, or as many as `torchrun` started."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
import torch.distributed as distributed
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from graphwriter.nn.blocks import Holder


class DistributedContext:
    """Every process plans the same batches, and takes its share of each."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.size = distributed.get_world_size() if distributed.is_initialized() else 1
        self.rank = distributed.get_rank() if self.size > 1 else 0
        self._wrapped: dict[nn.Module, nn.Module] = {}

    def share(self, items: list[int], tokens: Callable[[list[int]], int]) -> tuple[list[int], float]:
        """This process's items, and the weight that makes the mean of all losses the whole batch's loss.

        A process left with no items takes one with weight 0, or the others would wait for its gradients for ever.
        """
        own = items[self.rank :: self.size]
        return own or items[:1], 1.0 if self.size == 1 else self.size * tokens(own) / tokens(items)

    def loss(self, module: nn.Module, compute: Callable[[], Tensor]) -> Tensor:
        """A loss whose gradient for `module` will be averaged over the processes."""
        if self.size == 1:
            return compute()
        if module not in self._wrapped:
            self._wrapped[module] = DistributedDataParallel(Holder([module]), find_unused_parameters=True)
        return self._wrapped[module](compute)

    def mean(self, values: Tensor) -> Tensor:
        if self.size > 1:
            distributed.all_reduce(values)
        return values / self.size

    def any(self, flag: bool) -> bool:
        return flag if self.size == 1 else bool(self.mean(torch.tensor(float(flag), device=self.device)))

    def from_leader[Value](self, compute: Callable[[], Value]) -> Value:
        """Computed by the first process alone, so that all decide alike."""
        if self.size == 1:
            return compute()
        results = [compute() if self.rank == 0 else None]
        distributed.broadcast_object_list(results)
        return results[0]  # type: ignore[return-value]


@contextmanager
def join_processes(device: torch.device) -> Iterator[DistributedContext]:
    """Under `torchrun`, each process takes the GPU of its local rank."""
    starts = int(os.environ.get("WORLD_SIZE", 1)) > 1 and "RANK" in os.environ and not distributed.is_initialized()
    if starts:
        if device.type == "cuda":
            device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
            torch.cuda.set_device(device)
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield DistributedContext(device)
    finally:
        if starts:
            distributed.destroy_process_group()
