"""Repeat a step on a GPU as a CUDA graph. A decoder's step is many small kernels, each slower to launch than to run."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

State = TypeVar("State")

# torch can record one graph at a time.
_recording = threading.Lock()
# A thread's graphs share a stream and a memory pool, which lasts as long as the latest of them.
_latest = threading.local()


class Replayed(Generic[State]):
    """Stands for `step`, which maps nested tuples of tensors to others, and is called on its own last result.

    On a GPU, once a call leaves every shape as it was, the next is recorded and the rest are replays, which
    overwrite the state. So `step` must draw no random numbers, read nothing back to the host, and return no view
    of the state. Without `enabled`, or on another device, it is simply called.
    """

    def __init__(self, step: Callable[[State], State], device: torch.device, *, enabled: bool = True) -> None:
        self._step, self._device, self._enabled = step, device, enabled and can_record(device)
        self._replaced: list[bool] | None = None
        self._replay: Callable[[], None] | None = None

    def __call__(self, state: State) -> State:
        if not self._enabled:
            return self._step(state)
        if self._replaced is None:
            after = self._step(state)
            old, new = tree_leaves(state), tree_leaves(after)
            if list(map(_outline, old)) == list(map(_outline, new)):
                self._replaced = [isinstance(a, Tensor) and a is not b for a, b in zip(old, new, strict=True)]
            return after
        if self._replay is None:
            state, self._replay = self._in_place(state, self._replaced)
        self._replay()
        return state

    def _in_place(self, state: State, replaced: list[bool]) -> tuple[State, Callable[[], None]]:
        """A state that owns the tensors which a step replaces, and a recording that takes it one step on."""
        leaves, layout = tree_flatten(state)
        leaves = [leaf.clone() if changes else leaf for leaf, changes in zip(leaves, replaced, strict=True)]
        own, step = tree_unflatten(leaves, layout), self._step

        def update() -> None:
            for leaf, new, changes in zip(leaves, tree_leaves(step(own)), replaced, strict=True):
                if changes:
                    leaf.copy_(new)

        return own, record(update, self._device)


def _outline(leaf: Any) -> Any:
    return (leaf.shape, leaf.dtype) if isinstance(leaf, Tensor) else leaf


def can_record(device: torch.device) -> bool:
    return device.type == "cuda" and not torch.cuda.is_current_stream_capturing()


def record(work: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """Not through `torch.cuda.graph`, which waits for the device and empties its cache for each recording."""
    stream, previous = vars(_latest).get(str(device)) or (torch.cuda.Stream(device), None)
    graph = torch.cuda.CUDAGraph()
    with _recording, torch.cuda.stream(stream):
        # The first recording makes tensors that torch changes at every later one.
        with torch.inference_mode(False):
            graph.capture_begin(pool=previous and previous.pool(), capture_error_mode="thread_local")
        try:
            work()
        finally:
            graph.capture_end()
    vars(_latest)[str(device)] = stream, graph
    return graph.replay
