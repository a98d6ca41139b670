import errno
import filecmp
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from functools import partial

import filelock
import pytest
import torch

import graphwriter as gw
from graphwriter.codec.batch import length_buckets
from graphwriter.errors import ConfigError, DataError, TrainingError
from graphwriter.models.checkpoint import FILES
from graphwriter.objectives import MLE
from graphwriter.training.fitting import hold_out


@pytest.fixture
def train(examples, tiny):
    def run(**options):
        return gw.train(options.pop("data", examples[:14]), **tiny | {"epochs": 2, "device": "cpu"} | options)

    return run


def log(folder):
    records = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return [{name: value for name, value in record.items() if name != "seconds"} for record in records]


def assert_same_weights(one, other, tolerance=0.0):
    torch.testing.assert_close(one.model.state_dict(), other.model.state_dict(), atol=tolerance, rtol=0)


def test_a_model_learns_to_describe_new_entities(trained, sample):
    report = trained.evaluate(sample / "test.jsonl", raw=True)
    assert report["bleu"] > 30 and report["entity_recall"] > 85


def test_seeds_fix_a_run_and_leave_the_callers_state_alone(train):
    before = torch.get_rng_state(), random.getstate()
    one, same, other = train(seed=1), train(seed=1), train(seed=2)
    assert torch.equal(before[0], torch.get_rng_state()) and before[1] == random.getstate()
    assert_same_weights(one, same)
    assert not torch.equal(one.model.words.weight, other.model.words.weight)


def test_ctrl_c_saves_and_resuming_repeats_the_losses(train, tmp_path, monkeypatch):
    whole = train(out=tmp_path / "whole")
    loss, calls = MLE.loss, iter(range(100))

    def interrupting(self, generator, batch):
        if next(calls) == 1:
            signal.raise_signal(signal.SIGINT)
        return loss(self, generator, batch)

    monkeypatch.setattr(MLE, "loss", interrupting)
    with pytest.raises(KeyboardInterrupt):
        train(out=tmp_path / "run")
    assert gw.load(tmp_path / "run") and log(tmp_path / "run") == []
    assert_same_weights(train(out=tmp_path / "run", resume=True), whole)
    assert log(tmp_path / "run") == log(tmp_path / "whole")


@pytest.mark.parametrize(("objective", "tune"), [("mle", None), ("t2t", None), ("mle", "all"), ("mle", "adapters")])
def test_a_kill_at_any_write_loses_nothing(examples, tiny, tmp_path, monkeypatch, request, objective, tune):
    settings = tiny | {"objective": objective, "pretrain_epochs": 1, "epochs": 2, "dropout": 0.1, "device": "cpu"}
    if tune:
        settings |= {"pretrained": request.getfixturevalue("backbones")["t5"], "tune": tune}
    train = partial(gw.train, examples[:3], valid=examples[:2], **settings)
    whole, killed = tmp_path / "whole", []

    # A kill runs no clean-up, so it leaves the folder just as it is while a draft is being flushed.
    def copy_folder(descriptor):
        killed.append(shutil.copytree(whole, tmp_path / str(len(killed))))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", copy_folder)
        train(out=whole)
    assert len(killed) == 12
    for writes, folder in enumerate(killed):
        assert writes < 5 or gw.load(folder)
        train(out=folder, resume=True)
        assert not (folder / ".partial").exists() and log(folder) == log(whole)
        assert filecmp.cmpfiles(folder, whole, FILES, shallow=False)[0] == list(FILES)


def test_a_run_is_never_overwritten(train, tmp_path):
    first = train(out=tmp_path / "run")
    first.save(tmp_path / "saved")
    with pytest.raises(TrainingError, match="already holds a run"):
        train(out=tmp_path / "run", seed=1)
    with pytest.raises(TrainingError, match="already holds model.safetensors"):
        train(out=tmp_path / "saved", resume=True)
    assert_same_weights(train(out=tmp_path / "run", resume=True), first)


def test_a_run_keeps_the_defaults_of_the_release_that_began_it(examples, tmp_path):
    earlier = {"dim": 192, "learning_rate": 3e-3, "decoder_layers": 3, "batch_size": 32, "batch_tokens": 1500}
    settings = {"epochs": 1, "check": "off", "device": "cpu", "out": tmp_path}
    first = gw.train(examples[:8], **settings, **earlier)
    assert gw.train(examples[:8], resume=True, **settings).config == first.config
    with pytest.raises(gw.GraphWriterError, match="batch_size=32, not 64"):
        gw.train(examples[:8], resume=True, batch_size=64, **settings)


def test_resuming_with_other_data_or_settings_is_refused(train, examples, tmp_path):
    train(out=tmp_path)
    with pytest.raises(TrainingError, match="other data"):
        train(out=tmp_path, resume=True, data=examples[:13])
    with pytest.raises(TrainingError, match="dropout=0.2, not 0.3"):
        train(out=tmp_path, resume=True, dropout=0.3)


def test_two_runs_cannot_share_a_folder(train, tmp_path):
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(TrainingError, match="another run"):
        train(out=tmp_path)


@pytest.mark.parametrize(("fault", "message"), [("disk", "No space left"), ("loss", "not finite in epoch 2")])
def test_a_fault_keeps_the_last_good_model(train, tmp_path, monkeypatch, fault, message):
    loss, fsync = MLE.loss, os.fsync

    def failing_fsync(descriptor):
        if fault == "disk" and (tmp_path / "metrics.jsonl").exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    def failing_loss(self, generator, batch):
        return loss(self, generator, batch) * (
            torch.nan if fault == "loss" and (tmp_path / "metrics.jsonl").exists() else 1
        )

    monkeypatch.setattr(os, "fsync", failing_fsync)
    monkeypatch.setattr(MLE, "loss", failing_loss)
    with pytest.raises(TrainingError, match=message):
        train(out=tmp_path)
    assert len(log(tmp_path)) == 1
    assert all(parameter.isfinite().all() for parameter in gw.load(tmp_path).model.parameters())


def test_early_stopping_keeps_the_best_epoch(train, examples, tmp_path):
    bleus, snapshots = iter([1.0, 5.0, 4.0, 3.0, 9.0]), []

    def scripted(model):
        snapshots.append(model.words.weight.clone())
        bleu = next(bleus)
        return {"valid_bleu": bleu, "valid_perplexity": 10 - bleu}

    writer = train(out=tmp_path, valid=examples[:2], epochs=5, patience=2, monitor=scripted)
    assert len(log(tmp_path)) == 4
    assert torch.equal(writer.model.words.weight, snapshots[1])
    assert_same_weights(gw.load(tmp_path, device="cpu"), writer)


def test_fine_tuning_grows_the_vocabularies_and_keeps_what_was_learned(trained, trained_folder):
    data = [{"triples": [[f"Inn {n}", "brews", f"Ale {n}"]], "text": f"Inn {n} ferments Ale {n}."} for n in range(30)]
    barely = gw.train(data, init=trained_folder, epochs=1, learning_rate=1e-9, device="cpu")
    old = trained.model.words.weight
    torch.testing.assert_close(barely.model.words.weight[: len(old)], old)
    tuned = gw.train(data, init=trained_folder, learning_rate=5e-3)
    assert tuned.generate([("Inn 77", "brews", "Porter 9")]) == "Inn 77 ferments Porter 9."
    with pytest.raises(ConfigError, match="keeps its preset"):
        gw.train(data, init=trained_folder, dim=8)


def test_training_needs_texts():
    with pytest.raises(DataError, match="graph 1: no text"):
        gw.train([[("a", "p", "b")]])


def test_a_held_out_slice_shares_no_graph_with_the_rest(examples):
    rest, held = hold_out(examples * 2, 500)
    assert held and len(rest) + len(held) == 2 * len(examples)
    assert {example.triples for example in rest}.isdisjoint(example.triples for example in held)


@pytest.mark.parametrize("seed", range(5))
def test_buckets_hold_everything_once_within_the_budget(seed):
    rng = random.Random(seed)
    lengths = [(rng.randint(1, 120),) for _ in range(300)]
    batches = length_buckets(lengths, max_tokens=100, max_size=16, rng=rng)
    assert sorted(index for batch in batches for index in batch) == list(range(300))
    for batch in batches:
        assert len(batch) == 1 or (len(batch) <= 16 and len(batch) * max(lengths[i][0] for i in batch) <= 100)


def test_two_processes_make_the_updates_of_one(examples, tiny, sample, tmp_path):
    # Nine texts in batches of eight leave the second process nothing in one batch of each epoch.
    settings = tiny | {"epochs": 2, "dropout": 0.0, "hide_rate": 0.0, "pretrain_epochs": 1, "device": "cpu"}
    data = [{"triples": example.triples, "text": example.references[0]} for example in examples[::15][:9]]
    script = tmp_path / "train.py"
    script.write_text(
        "import graphwriter as gw, json, torch\n"
        "torch.distributed.init_process_group('gloo')\n"
        f"data, settings = json.loads({json.dumps([data, settings])!r})\n"
        "for objective in ('mle', 't2t'):\n"
        f"    out = {str(tmp_path)!r} + '/' + objective\n"
        "    writer = gw.train(data, valid=data[:2], out=out, objective=objective, patience=0, **settings)\n"
        "    writer.save(f'{out}-{torch.distributed.get_rank()}')\n"
    )
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launcher += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    subprocess.run([sys.executable, *launcher, script], check=True, timeout=240, env=os.environ | loopback)
    alone = gw.train(data, valid=data[:2], patience=0, **settings)
    assert_same_weights(gw.load(tmp_path / "mle", device="cpu"), alone, tolerance=2e-4)
    assert_same_weights(gw.load(tmp_path / "t2t-0"), gw.load(tmp_path / "t2t-1"))
    assert len(log(tmp_path / "t2t")) == 2


@pytest.mark.parametrize(
    ("settings", "pretraining"),
    [
        ({"objective": "t2t", "epochs": 5}, 4),
        ({"objective": gw.objectives.T2T, "epochs": 5}, 4),
        ({"objective": "t2t", "epochs": 3}, 2),
        ({"objective": "t2t", "epochs": 4, "pretrain_epochs": 1}, 1),
        ({"objective": "t2t", "epochs": 4, "preset": "seq2seq"}, 2),
        ({"objective": "cot", "epochs": 4}, 2),
    ],
)
def test_t2t_takes_the_last_fifth_of_the_epochs_unless_told_otherwise(train, tmp_path, settings, pretraining):
    train(out=tmp_path, **settings)
    assert ["guided" in record for record in log(tmp_path)].index(True) == pretraining


def test_fine_tuning_does_not_inherit_a_long_pretraining(train, examples, tmp_path):
    train(out=tmp_path / "first", epochs=1, pretrain_epochs=16)
    gw.train(examples[:8], init=tmp_path / "first", objective="cot", epochs=3, out=tmp_path / "tuned", device="cpu")
    assert "guided" in log(tmp_path / "tuned")[-1]


def test_a_run_does_not_stop_early_while_it_pretrains(train, examples, tmp_path):
    frozen = {"valid": examples[14:18], "learning_rate": 1e-30, "patience": 1, "epochs": 5}
    train(out=tmp_path / "mle", **frozen)
    train(out=tmp_path / "t2t", objective="t2t", **frozen)
    assert (len(log(tmp_path / "mle")), len(log(tmp_path / "t2t"))) == (2, 5)
