"""Quicker matrix products: on oneDNN, and by a matrix that a recurrence uses at every step.

torch gives a CPU's fp32 products to MKL, which runs at half of oneDNN's rate on AMD processors.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from graphwriter.device import large_product_dtype
from graphwriter.torch_private import cpu_has_bf16, onednn_linear, onednn_pack

# In multiplications. Below this, oneDNN's cost for each call is more than it saves.
_LARGE_PRODUCT = 5_000_000
# oneDNN compiles a kernel for each new shape, which takes longer than most products. Padded rows make shapes recur.
_ROW_MULTIPLE = 64
_LARGEST_TO_PAD = 1_000_000_000
_LARGE_MATRIX = 200_000


def _has_onednn(tensor: Tensor) -> bool:
    return tensor.is_cpu and torch.backends.mkldnn.is_available() and bool(torch.backends.mkldnn.enabled)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`."""
    is_large = inputs.numel() * len(weight) >= _LARGE_PRODUCT and inputs.dtype == weight.dtype == torch.float32
    if is_large and _has_onednn(inputs) and not torch.is_autocast_enabled("cpu"):
        return _Linear.apply(inputs, weight, bias)
    return nn.functional.linear(inputs, weight, bias)


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


class _Linear(torch.autograd.Function):
    """Takes and gives fp32, and multiplies in `large_product_dtype`."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        weight = weight.to(large_product_dtype.get())
        rows = _padded_rows(inputs, weight)
        context.save_for_backward(rows, weight)
        outputs = _product(rows, weight, None if bias is None else bias.to(weight.dtype))
        # Autograd forbids changing a function's view in place.
        return _unpadded(outputs, like=inputs).detach()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        inputs, weight = context.saved_tensors
        rows = _padded_rows(gradient, weight)
        of_bias = gradient.flatten(0, -2).sum(0) if context.needs_input_grad[2] else None
        return _unpadded(_product(rows, weight.T), like=gradient), _outer_sum(rows, inputs).float(), of_bias


def _product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    # With any other strides, oneDNN falls back to a reference kernel that is a thousand times slower.
    is_dense = weight.is_contiguous() or weight.T.is_contiguous()
    return onednn_linear(rows, weight if is_dense else weight.contiguous(), bias)


def _padded_rows(values: Tensor, weight: Tensor) -> Tensor:
    """As a matrix of the type of `weight`, with rows of zeros added if its product with `weight` gains by them."""
    rows = values.flatten(0, -2)
    missing = -len(rows) % _ROW_MULTIPLE
    if not (missing and len(rows) > 2 * _ROW_MULTIPLE and len(rows) * weight.numel() <= _LARGEST_TO_PAD):
        return rows.to(weight.dtype)
    padded = weight.new_empty(len(rows) + missing, rows.shape[1])
    padded[: len(rows)], padded[len(rows) :] = rows, 0
    return padded


def _unpadded(rows: Tensor, *, like: Tensor) -> Tensor:
    return rows[: like.shape[:-1].numel()].unflatten(0, like.shape[:-1]).float()


def _outer_sum(left: Tensor, right: Tensor) -> Tensor:
    """`left.mT @ right`: the sum of the outer products of their rows."""
    if left.dim() > 2 or left.dtype != torch.float32:
        return left.mT @ right
    # oneDNN copies its first operand to transpose it, so that is the narrower one.
    return linear(left.T, right.T) if left.shape[1] <= right.shape[1] else linear(right.T, left.T).T


def _multiplier(matrix: Tensor, *, rows: int) -> Callable[[Tensor], Tensor]:
    """`inputs @ matrix` without gradients, for many inputs of `rows` rows. A large matrix is packed once."""
    packs = matrix.dtype == torch.float32 or cpu_has_bf16()
    if matrix.dim() == 2 and matrix.numel() >= _LARGE_MATRIX and _has_onednn(matrix) and packs:
        packed = onednn_pack(matrix.T, rows=rows)
        if packed is not None:
            return lambda inputs: onednn_linear(inputs, matrix.T, packed=packed)
    if matrix.dim() > 2 and matrix.is_cpu and rows == 1:
        return _row_multiplier(matrix)
    return lambda inputs: inputs @ matrix


def _row_multiplier(matrices: Tensor) -> Callable[[Tensor], Tensor]:
    """`inputs @ matrices` for one row each, as weighted sums of the matrices' rows, which take half as long."""
    table = matrices.flatten(0, -2).contiguous()
    rows = torch.arange(len(table))
    starts = rows[:: matrices.shape[-2]].contiguous()

    def multiply(inputs: Tensor) -> Tensor:
        sums = nn.functional.embedding_bag(rows, table, starts, mode="sum", per_sample_weights=inputs.flatten())
        return sums.view(*inputs.shape[:-1], -1)

    return multiply


class StepMatrix:
    """Stands for `matrix` in `inputs @ matrix`, and finds its gradient in one product after the last step.

    Autograd alone would write and add up a gradient of the matrix's full size for each step, which
    takes longer than the step itself when it has few rows.
    `rows` is the most that a step has, for each matrix of a batch.
    """

    def __init__(self, matrix: Tensor, *, rows: int) -> None:
        device = matrix.device.type
        if torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device):
            matrix = matrix.to(torch.get_autocast_dtype(device))
        self.dtype = matrix.dtype
        values = matrix.detach()
        self.forward, self.backward = _multiplier(values, rows=rows), _multiplier(values.mT, rows=rows)
        # The inputs and the output's gradient, of each step that the backward pass has reached.
        self.steps: list[tuple[Tensor, Tensor]] = []
        self._matrix = _Collect.apply(matrix, self.steps)

    def __rmatmul__(self, inputs: Tensor) -> Tensor:
        return _Step.apply(inputs.to(self.dtype), self._matrix, self)


def for_steps(matrix: Tensor, *, rows: int) -> Any:
    """Wrap `matrix` in a `StepMatrix` if it needs a gradient."""
    return StepMatrix(matrix, rows=rows) if torch.is_grad_enabled() and matrix.requires_grad else matrix


def at_each_step(layer: Any, inputs: Tensor) -> Callable[[Tensor], Tensor]:
    """A function equal to the linear `layer`, faster when called at each step of `inputs` [rows, steps, width]."""
    if inputs.shape[1] == 1:
        return layer
    matrix = StepMatrix(layer.weight.T, rows=len(inputs))

    def project(states: Tensor) -> Tensor:
        outputs = (states.flatten(0, -2) @ matrix).view(*states.shape[:-1], -1)
        return outputs if layer.bias is None else outputs + layer.bias

    return project


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, _: Tensor, matrix: StepMatrix) -> Tensor:
        context.save_for_backward(inputs)
        context.steps, context.multiply_back = matrix.steps, matrix.backward
        return matrix.forward(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        context.steps.append((*context.saved_tensors, gradient))
        return context.multiply_back(gradient), None, None


class _Collect(torch.autograd.Function):
    """Computes a `StepMatrix`'s gradient. Every `_Step` depends on it, so autograd runs it after them all."""

    @staticmethod
    def forward(context: Any, matrix: Tensor, steps: list[tuple[Tensor, Tensor]]) -> Tensor:
        context.steps = steps
        context.set_materialize_grads(False)
        return matrix.view_as(matrix)

    @staticmethod
    def backward(context: Any, _: None) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(parts, dim=-2) for parts in zip(*context.steps, strict=True))
        context.steps.clear()
        return _outer_sum(inputs, gradients), None
