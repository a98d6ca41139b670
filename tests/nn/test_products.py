"""The quicker products give autograd's values and gradients."""

import pytest
import torch

from graphwriter.device import autocast, search_autocast
from graphwriter.nn import products
from graphwriter.nn.blocks import Dropout
from graphwriter.nn.products import StepMatrix, linear
from graphwriter.torch_private import cpu_has_bf16


def assert_same(ours, theirs, leaves):
    weights = torch.randn_like(ours)
    found, expected = ([out, *torch.autograd.grad(out, leaves, weights)] for out in (ours, theirs))
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("shape", [(3, 5, 7), (40, 300, 700), (40, 700, 300)])
@pytest.mark.parametrize("has_bias", [False, True])
def test_linear(shape, has_bias):
    torch.manual_seed(0)
    rows, width, outputs = shape
    leaves = [torch.randn(rows, 6, width), torch.randn(outputs, width) / width**0.5, torch.randn(outputs)]
    leaves = [leaf.requires_grad_() for leaf in leaves[: 2 + has_bias]]
    assert_same(linear(*leaves).tanh_(), torch.nn.functional.linear(*leaves).tanh(), leaves)


def test_products_of_many_sizes_reach_onednn_in_few_shapes(monkeypatch):
    rows, kernel = set(), products.onednn_linear
    monkeypatch.setattr(products, "onednn_linear", lambda x, w, b: rows.add(len(x)) or kernel(x, w, b))
    weight = torch.randn(200, 200)
    for count in range(200, 320, 7):
        inputs = torch.randn(count, 200)
        torch.testing.assert_close(linear(inputs, weight), inputs @ weight.T, rtol=1e-3, atol=1e-3)
    assert rows == {256, 320}


def test_a_broadcast_gradient_reaches_onednn_as_a_dense_matrix(monkeypatch):
    weights, kernel = [], products.onednn_linear
    monkeypatch.setattr(products, "onednn_linear", lambda x, w, b: weights.append(w) or kernel(x, w, b))
    inputs, weight = torch.randn(300, 200), torch.randn(700, 200, requires_grad=True)
    linear(inputs, weight).sum().backward()
    torch.testing.assert_close(weight.grad, inputs.sum(0).expand(700, -1), rtol=1e-3, atol=1e-3)
    assert all(0 not in each.stride() for each in weights)


@pytest.mark.skipif(not cpu_has_bf16(), reason="this CPU has no bf16")
@pytest.mark.parametrize("rows", [100, 300])
def test_a_narrow_model_rounds_its_large_products_to_bf16_only_in_training(rows):
    torch.manual_seed(0)
    cpu = torch.device("cpu")
    leaves = [torch.randn(shape).requires_grad_() for shape in ((rows, 200), (400, 200), (400,))]

    def results(context):
        with context:
            outputs = linear(*leaves)
        return [outputs, *torch.autograd.grad(outputs.square().sum(), leaves)]

    exact = leaves[0] @ leaves[1].T + leaves[2]
    expected = [exact, *torch.autograd.grad(exact.square().sum(), leaves)]

    def error(context):
        pairs = zip(results(context), expected, strict=True)
        return max((found - wanted).norm() / wanted.norm() for found, wanted in pairs)

    assert {each.dtype for each in results(autocast(cpu, "auto", width=192))} == {torch.float32}
    assert 1e-4 < error(autocast(cpu, "auto", width=192)) < 1e-2
    assert error(autocast(cpu, "fp32", width=192)) < 1e-5
    assert error(search_autocast(cpu, "auto", width=192)) < 1e-5


@pytest.mark.parametrize("rows", [1, 4])
@pytest.mark.parametrize("shape", [(6, 6), (500, 500), (3, 2, 6, 6)])
def test_step_matrix(shape, rows):
    torch.manual_seed(0)
    matrix = (torch.randn(shape) / shape[-1] ** 0.5).requires_grad_()
    start = torch.randn(*shape[:-2], rows, shape[-1], requires_grad=True)

    def run(factor):
        states = [start]
        for _ in range(5):
            states.append((states[-1] @ factor).tanh())
        # The last step leads nowhere, as after the end of a text.
        return torch.stack(states[:-1])

    assert_same(run(StepMatrix(matrix, rows=rows)), run(matrix), [matrix, start])


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_dropout_drops_its_share_at_every_position(rate):
    torch.manual_seed(0)
    outputs = Dropout(rate)(torch.ones(20_001, 7))
    torch.testing.assert_close((outputs == 0).float().mean(0), torch.full((7,), rate), atol=0.015, rtol=0)
    assert outputs.max().item() == pytest.approx(1 / (1 - rate))
