import random

import pytest
import torch

import graphwriter as gw
from graphwriter.codec.preprocess import PreprocessedExample
from graphwriter.parsing.learning import learn_parser
from graphwriter.parsing.network import _BothWays
from graphwriter.parsing.sketch import sketch

CONFIG = gw.Config(dim=48, epochs=12, min_count=1)
WORDINGS = {"owns": ("{s} owns {o}", "{o} belongs to {s}"), "feeds": ("{s} feeds {o}", "{o} is fed by {s}")}


def told(triples, text):
    preprocessed = PreprocessedExample(gw.Example(triples), gw.Config(predicate_words=False))
    return preprocessed, preprocessed.segment(text)


def made_up(wordings, count, seed):
    rng, texts = random.Random(seed), []
    for _ in range(count):
        names = rng.sample(["Ann", "Bo", "Cy", "Di", "Ed"], 3)
        triples = [(*names[n : n + 1], rng.choice(list(wordings)), names[n + 1]) for n in range(rng.randint(1, 2))]
        texts.append(told(triples, " ".join(rng.choice(wordings[p]).format(s=s, o=o) + "." for s, p, o in triples)))
    return texts


def sketched(texts):
    return [sketch(pieces, preprocessed.example.triples) for preprocessed, pieces in texts]


def reading(parser, triple, text):
    return parser.read(sketched([told([triple], text)]))[0][0]


@pytest.fixture(scope="module")
def parser():
    return learn_parser(made_up(WORDINGS, 300, seed=0), CONFIG, None)


@pytest.mark.parametrize("label_of", WORDINGS["owns"])
def test_it_reads_direction_and_predicate_for_names_it_never_saw(parser, label_of):
    text = label_of.format(s="Yan", o="Zoe") + "."
    assert reading(parser, ("Yan", "owns", "Zoe"), text)[:2] == pytest.approx((1, 1), abs=0.1)
    assert reading(parser, ("Zoe", "owns", "Yan"), text).link < 0.1
    assert reading(parser, ("Yan", "feeds", "Zoe"), text)[1:] == (pytest.approx(0, abs=0.1), "> owns")


def test_a_text_reads_the_same_alone_as_in_a_batch(parser):
    sketches = sketched([*made_up(WORDINGS, 20, seed=1), told([("Ann", "owns", "Bo")], "Nobody is named.")])
    for each, together in zip(sketches, parser.read(sketches), strict=True):
        [alone] = parser.read([each])
        assert len(alone) == len(each.claims)
        assert [r.link for r in together] == pytest.approx([r.link for r in alone], abs=1e-5)


def test_padded_rows_equal_torchs_bidirectional_lstm():
    torch.manual_seed(0)
    ours, theirs = _BothWays(3, 4), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in ours.backward.state_dict().items()}
    theirs.load_state_dict(ours.onward.state_dict() | backward)
    inputs, lengths = torch.randn(3, 5, 3), [5, 1, 3]
    for row, states, length in zip(inputs, ours(inputs, torch.tensor(lengths)), lengths, strict=True):
        torch.testing.assert_close(states[:length], theirs(row[:length])[0])


def test_tuning_adds_predicates_and_leaves_its_start_and_the_random_state_alone(parser):
    before, state = reading(parser, ("Yan", "owns", "Zoe"), "Yan owns Zoe."), torch.get_rng_state()
    tuned = learn_parser(made_up(WORDINGS | {"hires": ("{o} works for {s}",)}, 300, seed=2), CONFIG, parser)
    assert reading(tuned, ("Yan", "hires", "Zoe"), "Zoe works for Yan.")[:2] == pytest.approx((1, 1), abs=0.1)
    assert reading(parser, ("Yan", "owns", "Zoe"), "Yan owns Zoe.") == before
    assert torch.equal(state, torch.get_rng_state())


def test_resuming_a_finished_run_gives_it_the_parser_that_it_lacks(few, tiny, tmp_path):
    settings = {"epochs": 1, "out": tmp_path, "device": "cpu", **tiny}
    gw.train(few, **settings)
    files = {name: (tmp_path / name).read_bytes() for name in ("parser.safetensors", "model.safetensors")}
    (tmp_path / "parser.safetensors").unlink()
    gw.train(few, resume=True, **settings)
    assert all((tmp_path / name).read_bytes() == content for name, content in files.items())
