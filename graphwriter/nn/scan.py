"""A recurrence whose forward and backward passes are each one step, replayed."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.utils._pytree import tree_flatten, tree_unflatten

from graphwriter.device import in_fp32
from graphwriter.nn.replay import Replayed

Step = Callable[[Sequence[Tensor], Sequence[Tensor], Any], Sequence[Tensor]]


def scan(
    step: Step, carry: Sequence[Tensor], inputs: Sequence[Tensor], constants: Any, *, layers: Sequence[nn.Module]
) -> Sequence[Tensor]:
    """Each part of the carry after each `carry = step(carry, inputs at that step, constants)`.

    It runs in fp32, since a step's products are so small that casts would cost more than they save.

    Args:
        carry: [rows, width] each. The results are [rows, steps, width].
        inputs: [rows, steps, ...] each.
        constants: Nested tuples of tensors.
        layers: The modules whose weights `step` uses.
    """
    holder = _Holder(layers)
    names, weights = zip(*holder.named_parameters(), strict=True)
    leaves, layout = tree_flatten(constants)
    tensors = {place: leaf for place, leaf in enumerate(leaves) if isinstance(leaf, Tensor)}
    widths, input_count = [part.shape[1] for part in carry], len(inputs)

    def packed_step(packed: Tensor, *operands: Tensor) -> Tensor:
        now, given = operands[:input_count], iter(operands[input_count:])
        own_weights = {name: next(given) for name in names}
        own = tree_unflatten([next(given) if place in tensors else leaf for place, leaf in enumerate(leaves)], layout)
        with in_fp32(packed.device):
            return torch.cat(functional_call(holder, own_weights, (step, packed.split(widths, 1), now, own)), 1)

    operands = (torch.cat(list(carry), 1), *inputs, *weights, *tensors.values())
    return _Scan.apply(packed_step, input_count, *(operand.float() for operand in operands)).split(widths, 2)


class _Holder(nn.ModuleList):
    """Lets `functional_call` stand other tensors in for the layers' weights while a function runs."""

    def forward(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)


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
