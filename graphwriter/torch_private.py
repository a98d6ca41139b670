"""Every call into torch's private interface. Each is a quicker way to do what public calls can do too.

A release of torch may lack one, or take other arguments. The call then gives the plain result.
"""

from contextlib import suppress

import torch
from torch import Tensor, nn

# An error that is the operands' fault comes again from the plain route.
_guard = suppress(AttributeError, TypeError, RuntimeError)


def cpu_has_bf16() -> bool:
    """In hardware. False if torch cannot tell."""
    with _guard:
        return torch.cpu._is_avx512_bf16_supported()
    return False


def onednn_pack(weight: Tensor, *, rows: int) -> Tensor | None:
    """`weight` in oneDNN's own layout for inputs of `rows` rows, or None."""
    with _guard:
        return torch.ops.mkldnn._reorder_linear_weight(weight, rows)
    return None


def onednn_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None, packed: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear` on a CPU, without gradients. `packed` is what `onednn_pack` made of `weight`."""
    with _guard:
        return torch.ops.mkldnn._linear_pointwise(inputs, weight if packed is None else packed, bias, "none", [], "")
    return nn.functional.linear(inputs, weight, bias)


def fused_lstm_cell(gates: Tensor, more_gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor] | None:
    """The next hidden and cell states from `nn.LSTMCell`'s own kernel, which torch has for GPUs alone, or None."""
    with _guard:
        return torch.ops.aten._thnn_fused_lstm_cell(gates.float(), more_gates.float(), cell.float())[:2]
    return None
