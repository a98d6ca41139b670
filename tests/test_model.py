"""What must hold for every encoder, decoder and preset."""

import dataclasses

import dgl
import pytest
import torch

import graphwriter as gw
from graphwriter.codec.batch import collate
from graphwriter.codec.vocabulary import END, PAD, UNKNOWN
from graphwriter.config import PRESETS
from graphwriter.decoders import DECODERS
from graphwriter.encoders import ENCODERS
from graphwriter.errors import ConfigError
from graphwriter.objectives import likelihood_loss
from graphwriter.text_model import shift_right, teacher_force


def sage(dim):
    return dgl.nn.SAGEConv(dim, dim, "mean")


BUILT_IN = [name for name in ENCODERS if ":" not in name]
VARIANTS = [{"preset": preset} for preset in PRESETS] + [
    {
        "encoder": encoder,
        "decoder": decoder,
        "preset": "neural-wikipedian" if encoder == "feed-forward" else None,
    }
    for encoder in [*BUILT_IN, sage]
    for decoder in DECODERS
]


@pytest.fixture(params=VARIANTS, ids=lambda variant: "-".join(getattr(v, "__name__", str(v)) for v in variant.values()))
def built(request, few, tiny):
    torch.manual_seed(0)
    titled = [dataclasses.replace(e, title="A note on " + e.entities[0] if i % 2 else None) for i, e in enumerate(few)]
    # With real names and rare words, every part of a baseline has something to do.
    model, data = gw.build(titled, **tiny | {"min_count": 3, "delexicalise": False}, **request.param)
    return model.eval(), data


def test_stepping_equals_teacher_forcing(built):
    model, data = built
    batch = data.batch(range(len(data)))
    state, steps = model.start(batch), []
    for ids in shift_right(batch.targets).split(1, dim=1):
        prediction, state = model.advance(state, ids)
        steps.append(prediction.log_probs)
    torch.testing.assert_close(torch.cat(steps, 1), teacher_force(model, batch).log_probs, atol=1e-4, rtol=1e-4)


def test_alone_equals_batched(built):
    model, data = built
    together = teacher_force(model, data.batch(range(len(data)))).log_probs
    for item in range(len(data)):
        alone = teacher_force(model, data.batch([item])).log_probs[0]
        torch.testing.assert_close(alone, together[item, : len(alone), : alone.shape[1]], atol=1e-4, rtol=1e-4)


def test_several_rows_of_a_graph_equal_one(built):
    model, data = built
    batch = data.batch([0, len(data) - 1])
    rows = torch.tensor([0, 0, 0, 1, 1, 1])
    prediction, _ = model.advance(model.select(model.start(batch), rows), shift_right(batch.targets)[rows])
    torch.testing.assert_close(prediction.log_probs, teacher_force(model, batch).log_probs[rows], atol=1e-4, rtol=1e-4)


def test_probabilities_sum_to_one_with_none_on_padding(built):
    model, data = built
    batch, words = data.batch(range(len(data))), len(model.codec.words)
    probabilities = teacher_force(model, batch).log_probs.exp()
    torch.testing.assert_close(probabilities.sum(-1), torch.ones(batch.targets.shape))
    assert (probabilities[..., words:] * batch.unwritable[:, None, words:]).sum() == 0


def test_every_parameter_and_relation_gets_a_gradient(built):
    model, data = built
    batch = data.batch(range(len(data)))
    likelihood_loss(model, batch).backward()
    assert [name for name, p in model.named_parameters() if p.grad is None or not p.grad.any()] == []
    if not model.encoder.reads_sequence and model.encoder.has_bank:
        used = [symbol for symbol in batch.symbols.unique().tolist() if symbol not in (PAD, UNKNOWN)]
        assert used and model.encoder.symbols.weight.grad[used].any(1).all()


def test_direction_matters_and_order_does_not(built, few):
    model, _ = built

    def first_step(triples):
        source = model.codec.source(gw.Example(tuple(triples)))
        prediction = teacher_force(model, collate(model.codec, [source]), torch.tensor([[END]]))
        return prediction.log_probs[0, 0, : len(model.codec.words)]

    triples = max((example.triples for example in few), key=len)
    swapped = [triples[0][::-1], *triples[1:]]
    torch.testing.assert_close(first_step(triples[::-1]), first_step(triples), atol=1e-5, rtol=1e-5)
    assert (first_step(swapped) - first_step(triples)).abs().max() > 1e-5


def test_runs_under_bf16(built):
    model, data = built
    batch = data.batch(range(len(data)))
    with torch.autocast("cpu", dtype=torch.bfloat16):
        loss = likelihood_loss(model, batch)
        loss.backward()
    assert loss.item() == pytest.approx(likelihood_loss(model, batch).item(), rel=0.02)


def test_leaves_no_tensor_on_the_cpu(built):
    model, data = built
    batch = data.batch(range(len(data))).to("meta")
    if model.config.encoder == "own:sage":
        with pytest.raises(ConfigError, match="CUDA build of DGL"):
            likelihood_loss(model.to("meta"), batch)
    else:
        assert likelihood_loss(model.to("meta"), batch).is_meta


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"encoder": "feed-forward"}, "nothing to copy from"),
        ({"preset": "pointer-generator", "encoder": "gat"}, "copy=words needs"),
        ({"encoder": "gatt"}, "Did you mean 'gat'.*gcn"),
        ({"dim": 30, "heads": 4}, "multiple of heads"),
        ({"epochs": "many"}, "whole number"),
        ({"drop_out": 0.1}, "Did you mean 'dropout'"),
    ],
)
def test_impossible_settings_are_refused_with_the_reason(few, settings, reason):
    with pytest.raises(ConfigError, match=reason):
        gw.build(few, **settings)
