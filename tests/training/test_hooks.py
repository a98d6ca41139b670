import json
from types import SimpleNamespace

import dgl
import pytest
import torch

import graphwriter as gw
from graphwriter.errors import ConfigError


def test_callbacks_see_every_step_and_epoch_and_can_stop(few, tiny, tmp_path):
    events = []

    class Log(gw.Callback):
        def on_start(self, model):
            events.append("start")

        def on_step(self, model, step, losses):
            events.append((step, losses["loss"]))

        def on_end(self, model):
            events.append("end")

    def stop(model, record):
        return record["epoch"] == 2

    gw.train(few, out=tmp_path, epochs=5, callbacks=[Log(), stop], tensorboard=True, **tiny)
    records = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    first, *steps, last = events
    assert (first, last, len(records)) == ("start", "end", 2)
    assert [step for step, _ in steps] == list(range(1, len(steps) + 1))
    assert sum(loss for _, loss in steps) / len(steps) == pytest.approx(sum(each["loss"] for each in records) / 2)

    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    board = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [each.value for each in board.Scalars("epoch/loss")] == pytest.approx([each["loss"] for each in records])
    assert [(each.step, each.value) for each in board.Scalars("step/loss")] == steps


def test_a_function_is_an_objective(few, tiny):
    own = gw.train(few, objective=lambda model, batch: gw.objectives.likelihood_loss(model, batch), epochs=2, **tiny)
    torch.testing.assert_close(own.model.state_dict(), gw.train(few, epochs=2, **tiny).model.state_dict())


@pytest.mark.parametrize("options", [{"objective": len}, {"callbacks": ["log"]}, {"tensorboard": True}])
def test_a_hook_that_cannot_run_is_refused(few, options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        gw.train(few, **options)


def layer_of(model):
    return model.encoder.blocks[0].layer.layer


def test_each_saved_model_loads_its_own_layer(few, tiny, tmp_path):
    norms = ("both", "right", "none")
    for norm in norms:
        gw.train(few, encoder=lambda dim: dgl.nn.GraphConv(dim, dim, norm), out=tmp_path / norm, epochs=1, **tiny)  # noqa: B023
    assert tuple(layer_of(gw.load(tmp_path / norm).model)._norm for norm in norms) == norms


def test_a_name_stays_with_its_layer(few, tiny, tmp_path):
    def name(encoder):
        return gw.build(few, encoder=encoder, **tiny)[0].config.encoder

    def first(dim):
        return dgl.nn.GraphConv(dim, dim)

    def second(dim):
        return dgl.nn.GraphConv(dim, dim, "right")

    second.__name__ = first.__name__ = "namesake"
    instances = [dgl.nn.SAGEConv(16, 16, kind) for kind in ("mean", "pool", "mean")]
    names = list(map(name, [first, second, first, *instances]))
    assert names[0] == names[2] == "own:namesake" and names[3] == names[5] and len(set(names)) == 4

    options = SimpleNamespace(norm="left")
    gw.train(few, encoder=lambda dim: dgl.nn.GraphConv(dim, dim, options.norm), out=tmp_path, epochs=1, **tiny)
    options.norm = "right"
    with pytest.raises(ConfigError, match="now builds another layer"):
        gw.load(tmp_path)


def test_a_model_saved_under_a_plain_own_name_loads(few, tiny, tmp_path):
    gw.encoders.register("own:<lambda>")(lambda dim: dgl.nn.GraphConv(dim, dim, "right"))
    gw.train(few, encoder="own:<lambda>", out=tmp_path, epochs=1, **tiny)
    gw.build(few, encoder=lambda dim: dgl.nn.GraphConv(dim, dim), **tiny)
    assert layer_of(gw.load(tmp_path).model)._norm == "right"


@pytest.mark.parametrize(("takes", "gives", "fault"), [(24, 24, "must take 16 .* set dim="), (16, 24, "must give 16 ")])
def test_a_layer_of_another_width_is_refused_by_name(few, takes, gives, fault):
    with pytest.raises(gw.GraphWriterError, match=f"SAGEConv {fault}"):
        gw.train(few, encoder=dgl.nn.SAGEConv(takes, gives, "mean"), dim=16, epochs=1, device="cpu")
