"""The route that a GPU takes, run on a CPU with a recording that does its work again at each replay."""

import pytest
import torch

import graphwriter as gw
from graphwriter.config import PRESETS
from graphwriter.objectives import likelihood_loss

INPUT_FEEDING = [{"preset": preset} for preset in PRESETS if preset != "default"] + [{"input_feeding": True}]


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    """Call it to change routes. It returns the list that recordings are added to."""
    recordings = []

    def change():
        for module in ("nn.replay", "decoders.lstm"):
            monkeypatch.setattr(f"graphwriter.{module}.can_record", lambda device: True)
        monkeypatch.setattr("graphwriter.nn.replay.record", lambda work, device: recordings.append(work) or work)
        for module in ("stopping", "sampling", "beam"):
            monkeypatch.setattr(f"graphwriter.search.{module}.drops_rows", lambda device: False)
        return recordings

    return change


@pytest.mark.parametrize("variant", INPUT_FEEDING, ids=str)
def test_a_scan_has_the_gradients_of_a_plain_loop(few, tiny, variant, as_on_a_gpu):
    model, data = gw.build(few, **tiny | variant | {"dropout": 0.0})
    batch = data.batch(range(len(data)))

    def loss_and_gradients():
        loss = likelihood_loss(model, batch)
        return loss, torch.autograd.grad(loss, list(model.parameters()), materialize_grads=True)

    expected = loss_and_gradients()
    recordings = as_on_a_gpu()
    torch.testing.assert_close(loss_and_gradients(), expected)
    assert len(recordings) == 2


@pytest.mark.parametrize(
    "options", [{"raw": True}, {"raw": True, "beam_size": 1}, {"raw": True, "sample": True, "seed": 0}], ids=str
)
def test_replayed_searches_give_the_same_texts(trained, few, options, as_on_a_gpu):
    expected = trained.generate_many(few, **options)
    recordings = as_on_a_gpu()
    assert trained.generate_many(few, **options) == expected
    assert recordings


@pytest.mark.parametrize("variant", [*INPUT_FEEDING, {"decoder": "transformer"}], ids=str)
def test_a_decoder_is_replayed_unless_its_state_grows(few, tiny, variant, as_on_a_gpu):
    writer = gw.train(few, epochs=1, device="cpu", **tiny | variant)
    expected = writer.n_best(few[-1], 3)
    recordings = as_on_a_gpu()
    assert writer.n_best(few[-1], 3) == expected
    assert bool(recordings) == ("decoder" not in variant)


def test_a_beam_without_repeats_is_replayed(tiny, as_on_a_gpu):
    triples = [("Ann", "knows", "Bo")]
    model, _ = gw.build([{"triples": triples, "text": "so it is " * count} for count in range(1, 12)], **tiny)
    assert model.codec.lengths.erratic_minimum
    expected = gw.Writer(model).n_best(triples, 3)
    recordings = as_on_a_gpu()
    assert gw.Writer(model).n_best(triples, 3) == expected and recordings
