import json

import pytest
import torch

import graphwriter as gw
from graphwriter.decoders import DECODERS
from graphwriter.encoders import ENCODERS
from graphwriter.objectives import OBJECTIVES

PAIRINGS = [
    {
        "encoder": encoder,
        "decoder": decoder,
        "preset": "neural-wikipedian" if encoder == "feed-forward" else None,
    }
    for encoder in ENCODERS
    for decoder in DECODERS
    if ":" not in encoder
] + [{"preset": preset} for preset in ("graphwriter", "seq2seq", "pointer-generator")]


class Stop(Exception):
    pass


@pytest.mark.parametrize("objective", list(OBJECTIVES))
@pytest.mark.parametrize("parts", PAIRINGS, ids=lambda parts: "-".join(filter(None, parts.values())))
def test_a_resumed_run_repeats_an_uninterrupted_one(few, tiny, tmp_path, parts, objective):
    short = sorted(few, key=lambda example: len(example.triples))[:2]
    settings = tiny | parts | {"objective": objective, "epochs": 3, "pretrain_epochs": 1, "patience": 0}
    settings |= {
        "encoder_layers": 1,
        "decoder_layers": 1,
        "rollout_points": 2,
        "valid": short[:1],
        "device": "cpu",
    }
    whole = gw.train(short, **settings)
    validations = iter([False, False, True])

    def stop_in_the_last_epoch(model):
        if next(validations):
            raise Stop
        return {}

    with pytest.raises(Stop):
        gw.train(short, out=tmp_path, monitor=stop_in_the_last_epoch, **settings)
    gw.train(short, out=tmp_path, resume=True, **settings)
    loaded = gw.load(tmp_path, device="cpu")
    torch.testing.assert_close(loaded.model.state_dict(), whole.model.state_dict(), atol=0, rtol=0)
    if objective == "mle":
        assert all(name in loaded.generate(short[0]) for name in short[0].entities)


@pytest.mark.parametrize("objective", list(OBJECTIVES))
@pytest.mark.parametrize("parts", [{}, {"preset": "pointer-generator"}, {"decoder": "transformer"}], ids=str)
def test_bf16_trains_like_fp32(few, tiny, tmp_path, parts, objective):
    def first_loss(precision):
        settings = tiny | parts | {"precision": precision, "objective": objective, "pretrain_epochs": 1}
        gw.train(few[:2], epochs=2, out=tmp_path / precision, device="cpu", **settings)
        return json.loads((tmp_path / precision / "metrics.jsonl").read_text().splitlines()[0])["loss"]

    assert first_loss("bf16") == pytest.approx(first_loss("fp32"), rel=0.03)
