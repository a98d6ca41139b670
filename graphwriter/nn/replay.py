"""Repeat a step on a GPU as a CUDA graph. A decoder's step is many small kernels, each slower to launch than to run."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call

from graphwriter.device import in_fp32
from graphwriter.nn.blocks import Holder
from graphwriter.nn.nested import leaves_of, with_leaves

Step = Callable[[Sequence[Tensor], Sequence[Tensor], Any], Sequence[Tensor]]

# torch can record one graph at a time.
_recording = threading.Lock()
# A thread's graphs share a stream and a memory pool, which lasts as long as the latest of them.
_latest = threading.local()


class Replayed[State]:
    """Wraps `step`, a function from one state to the next, for a loop `state = step(state)` over nested tensors.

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
            old, new = leaves_of(state), leaves_of(after)
            if list(map(_outline, old)) == list(map(_outline, new)):
                self._replaced = [isinstance(a, Tensor) and a is not b for a, b in zip(old, new, strict=True)]
            return after
        if self._replay is None:
            state, self._replay = self._in_place(state, self._replaced)
        self._replay()
        return state

    def _in_place(self, state: State, replaced: list[bool]) -> tuple[State, Callable[[], None]]:
        """Return a state with its own buffers, and a recorded function that advances it one step in place."""
        leaves = [leaf.clone() if changes else leaf for leaf, changes in zip(leaves_of(state), replaced, strict=True)]
        own, step = with_leaves(state, leaves), self._step

        def update() -> None:
            for leaf, new, changes in zip(leaves, leaves_of(step(own)), replaced, strict=True):
                if changes:
                    leaf.copy_(new)

        return own, record(update, self._device)


def _outline(leaf: Any) -> Any:
    return (leaf.shape, leaf.dtype) if isinstance(leaf, Tensor) else leaf


def can_record(device: torch.device) -> bool:
    return device.type == "cuda" and not torch.cuda.is_current_stream_capturing()


def record(work: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """Record `work` as a CUDA graph, and return a function that replays it.

    `torch.cuda.graph` is not used, because it waits for the device and empties its cache for each recording.
    """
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


def scan(
    step: Step, carry: Sequence[Tensor], inputs: Sequence[Tensor], constants: Any, *, layers: Sequence[nn.Module]
) -> Sequence[Tensor]:
    """Run `carry = step(carry, inputs at that step, constants)` over all steps, and return every step's carry.

    The forward and backward passes are each one step, replayed.
    It runs in fp32, since a step's products are so small that casts would cost more than they save.

    Args:
        carry: [rows, width] each. The results are [rows, steps, width].
        inputs: [rows, steps, ...] each.
        constants: Nested tuples of tensors.
        layers: The modules whose weights `step` uses.
    """
    holder = Holder(layers)
    names, weights = zip(*holder.named_parameters(), strict=True)
    leaves = leaves_of(constants)
    tensors = {place: leaf for place, leaf in enumerate(leaves) if isinstance(leaf, Tensor)}
    widths, input_count = [part.shape[1] for part in carry], len(inputs)

    def packed_step(packed: Tensor, *operands: Tensor) -> Tensor:
        now, given = operands[:input_count], iter(operands[input_count:])
        own_weights = {name: next(given) for name in names}
        own = with_leaves(constants, [next(given) if place in tensors else leaf for place, leaf in enumerate(leaves)])
        with in_fp32(packed.device):
            return torch.cat(functional_call(holder, own_weights, (step, packed.split(widths, 1), now, own)), 1)

    operands = (torch.cat(list(carry), 1), *inputs, *weights, *tensors.values())
    return _Scan.apply(packed_step, input_count, *(operand.float() for operand in operands)).split(widths, 2)


class _Scan(torch.autograd.Function):
    """Only the carries are kept. The backward pass works each step out again, from the last to the first."""

    @staticmethod
    def forward(
        context: Any, step: Callable[..., Tensor], input_count: int, first: Tensor, *operands: Tensor
    ) -> Tensor:
        inputs, shared, steps = operands[:input_count], operands[input_count:], operands[0].shape[1]
        history = first[:, None].repeat(1, steps + 1, 1)

        def advance(place: Tensor) -> Tensor:
            carry, following = step(*_at(place, history, *inputs), *shared), place + 1
            history.index_copy_(1, following, carry[:, None])
            return following

        _repeat(advance, first.new_zeros(1, dtype=torch.long), times=steps)
        context.step, context.input_count = step, input_count
        context.save_for_backward(history, *operands)
        return history[:, 1:]

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        history, *operands = context.saved_tensors
        input_count, needed = context.input_count, context.needs_input_grad[3:]
        of_carry = torch.zeros_like(history[:, 0])
        totals = {index: torch.zeros_like(operand) for index, operand in enumerate(operands) if needed[index]}

        def retreat(place: Tensor) -> Tensor:
            of_result, carry, *now = _at(place, gradient, history, *operands[:input_count])
            own = [part.detach() for part in (*now, *operands[input_count:])]
            wanted = [part.requires_grad_() for part in (carry, *(own[index] for index in totals))]
            with torch.enable_grad():
                result = context.step(carry, *own)
            earlier, *shares = torch.autograd.grad(result, wanted, of_result + of_carry, allow_unused=True)
            of_carry.copy_(earlier)
            for (index, total), share in zip(totals.items(), shares, strict=True):
                if share is not None and index < input_count:
                    total.index_copy_(1, place, share[:, None])
                elif share is not None:
                    total.add_(share)
            return place - 1

        steps = gradient.shape[1]
        _repeat(retreat, gradient.new_full((1,), steps - 1, dtype=torch.long), times=steps)
        return None, None, of_carry, *map(totals.get, range(len(operands)))


def _at(place: Tensor, *sequences: Tensor) -> list[Tensor]:
    return [sequence.index_select(1, place)[:, 0] for sequence in sequences]


def _repeat(step: Callable[[Tensor], Tensor], place: Tensor, *, times: int) -> None:
    replayed = Replayed(step, place.device)
    for _ in range(times):
        place = replayed(place)
