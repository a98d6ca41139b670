"""A torch that lacks a private call, or a device that lacks a kernel, gives the same results by plain calls."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

import graphwriter as gw
from graphwriter import device, torch_private
from graphwriter.nn.attention import Keys
from graphwriter.nn.lstm import lstm_update
from graphwriter.nn.nested import leaves_of, map_leaves, with_leaves
from graphwriter.nn.products import StepMatrix, linear

ONEDNN = ("_linear_pointwise", "_reorder_linear_weight")


def test_no_other_module_names_a_private_part_of_torch():
    found = set()
    for path in Path(gw.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_name = isinstance(node, ast.Attribute | ast.Import | ast.ImportFrom)
            if is_name and re.match(r"(from |import )?(torch|nn)\b[\w., ]*[. ]_[A-Za-z]", ast.unparse(node)):
                found.add(path.name)
    assert found == {"torch_private.py"}


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
def test_onednn_runs_where_torch_has_it(monkeypatch):
    inputs, weight = torch.randn(4, 50), torch.randn(30, 50)
    monkeypatch.setattr(torch.nn.functional, "linear", None)
    packed = torch_private.onednn_pack(weight, rows=4)
    assert packed is not None
    for given in (None, packed):
        torch.testing.assert_close(torch_private.onednn_linear(inputs, weight, packed=given), inputs @ weight.T)


@pytest.mark.parametrize("lost", [ONEDNN[:1], ONEDNN[1:], ONEDNN])
@pytest.mark.parametrize("changed", [None, lambda: None, torch.ops.aten.relu], ids=["gone", "python", "schema"])
def test_products_do_without_onednn(monkeypatch, lost, changed):
    kernels = {name: getattr(torch.ops.mkldnn, name, None) for name in ONEDNN if name not in lost}
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**kernels | dict.fromkeys(lost * bool(changed), changed)))
    torch.manual_seed(0)
    leaves = inputs, weight = [(torch.randn(rows, 500) / 20).requires_grad_() for rows in (130, 500)]
    weights = torch.randn(130, 500)
    results = inputs @ weight.T, linear(inputs, weight), inputs @ StepMatrix(weight.T, rows=130)
    expected, *found = ([result, *torch.autograd.grad(result, leaves, weights)] for result in results)
    torch.testing.assert_close(found, [expected] * 2, rtol=1e-3, atol=1e-3)


def test_an_lstm_step_does_without_the_fused_kernel(monkeypatch):
    torch.manual_seed(0)
    layer, (inputs, hidden, cell) = torch.nn.LSTMCell(5, 5), torch.randn(3, 2, 5)
    expected = layer(inputs, (hidden, cell))
    gates = linear(inputs, layer.weight_ih, layer.bias_ih), linear(hidden, layer.weight_hh, layer.bias_hh)
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    assert torch_private.fused_lstm_cell(*gates, cell) is None
    torch.testing.assert_close(lstm_update(*gates, cell), expected)


def test_a_torch_that_cannot_tell_of_bf16_stays_in_fp32(monkeypatch):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported", raising=False)
    with device.autocast(torch.device("cpu"), "auto", width=1024):
        assert (torch.ones(2, 2) @ torch.ones(2, 2)).dtype == torch.float32


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["mps", "meta"])
def test_fp32_needs_no_autocast_for_the_device(name):
    with device.autocast(torch.device(name), "auto", width=1024), device.in_fp32(torch.device(name)):
        assert not device.has_fused_optimiser(torch.device(name))


def test_training_without_the_fused_optimiser_reaches_the_same_model(few, tiny, monkeypatch):
    def best_score():
        return gw.train(few, epochs=2, device="cpu", **tiny).n_best(few[0], 1)[0][1]

    fused = best_score()
    monkeypatch.setattr("graphwriter.training.trainer.has_fused_optimiser", lambda device: False)
    monkeypatch.setattr(torch, "_fused_adamw_", None)
    assert best_score() == pytest.approx(fused, abs=1e-3)


def test_nested_states_keep_their_form():
    state = ([Keys(1, 2, 3)], {"a": (4,)}, ())
    assert leaves_of(state) == [1, 2, 3, None, 4]
    assert with_leaves(state, "vwxyz") == ([("v", "w", "x", "y")], {"a": ("z",)}, ())
    assert map_leaves(str, state)[0][0].bias == "3"
