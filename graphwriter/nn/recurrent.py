"""A matrix that a recurrence multiplies by at every step."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from graphwriter.nn.products import multiplier, outer_sum


@dataclass
class _Recurrence:
    """steps: the inputs and the output's gradient, of each step that the backward pass has reached."""

    forward: Callable[[Tensor], Tensor]
    backward: Callable[[Tensor], Tensor]
    steps: list[tuple[Tensor, Tensor]] = field(default_factory=list)


class StepMatrix:
    """Stands for `matrix` in `inputs @ matrix`, and finds its gradient in one product after the last step.

    Autograd alone would write and add up a gradient of the matrix's full size for each step, which
    takes longer than the step itself when it has few rows.
    """

    def __init__(self, matrix: Tensor, *, rows: int = 1) -> None:
        device = matrix.device.type
        if device != "meta" and torch.is_autocast_enabled(device):
            matrix = matrix.to(torch.get_autocast_dtype(device))
        self.dtype = matrix.dtype
        values = matrix.detach()
        self._recurrence = _Recurrence(multiplier(values, rows=rows), multiplier(values.mT, rows=rows))
        self._matrix = _Collect.apply(matrix, self._recurrence)

    def __rmatmul__(self, inputs: Tensor) -> Tensor:
        return _Step.apply(inputs.to(self.dtype), self._matrix, self._recurrence)


def for_steps(matrix: Tensor) -> Any:
    """A `StepMatrix` where there is a gradient to find."""
    return StepMatrix(matrix) if torch.is_grad_enabled() and matrix.requires_grad else matrix


def at_each_step(layer: Any, inputs: Tensor) -> Callable[[Tensor], Tensor]:
    """A linear layer, made ready for every step of `inputs` [rows, steps, width]."""
    if inputs.shape[1] == 1:
        return layer
    matrix = StepMatrix(layer.weight.T, rows=len(inputs))

    def project(states: Tensor) -> Tensor:
        outputs = (states.flatten(0, -2) @ matrix).view(*states.shape[:-1], -1)
        return outputs if layer.bias is None else outputs + layer.bias

    return project


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, _: Tensor, recurrence: _Recurrence) -> Tensor:
        context.save_for_backward(inputs)
        context.recurrence = recurrence
        return recurrence.forward(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        context.recurrence.steps.append((*context.saved_tensors, gradient))
        return context.recurrence.backward(gradient), None, None


class _Collect(torch.autograd.Function):
    """Every `_Step` depends on this, so autograd comes here after them all."""

    @staticmethod
    def forward(context: Any, matrix: Tensor, recurrence: _Recurrence) -> Tensor:
        context.steps = recurrence.steps
        context.set_materialize_grads(False)
        return matrix.view_as(matrix)

    @staticmethod
    def backward(context: Any, _: None) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(parts, dim=-2) for parts in zip(*context.steps, strict=True))
        context.steps.clear()
        return outer_sum(inputs, gradients), None
