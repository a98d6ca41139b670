"""Senseless arguments are refused before any work, and a type checker sees misspelt ones."""

import dataclasses
import json
import math
import re
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import graphwriter as gw
from graphwriter.arguments import Options, Settings
from graphwriter.english.dates import DATE_FORMATS
from graphwriter.errors import ConfigError

GRAPH = [("Orbrook", "country", "Vardonia"), ("Orbrook", "mayor", "Bo Lin")]
DEFAULTS = dataclasses.asdict(gw.Config())
NO_NUMBERS = [math.nan, math.inf, -math.inf, -(10**30), True, "many", [1]]
# Settings that only bound what the data bounds too.
CAPS = {"min_count", "max_vocabulary", "rollout_points", "batch_tokens", "batch_size", "patience", "valid_graphs"}


class Unread:
    def __iter__(self):
        pytest.fail("the data was read")


def test_the_typed_settings_are_the_fields_of_config():
    assert Settings.__annotations__.keys() == DEFAULTS.keys()
    assert get_args(Options.__annotations__["date_format"]) == DATE_FORMATS


@pytest.mark.parametrize(("name", "default"), DEFAULTS.items())
def test_a_senseless_setting_is_refused_by_name_before_the_data_is_read(name, default):
    values, message = [None, 1.5, ["a"]], name
    if type(default) is bool:
        values, message = [*values, "no"], f"{name} must be true or false"
    elif type(default) is not str:
        values = [*NO_NUMBERS, None, *[2.5] * (type(default) is int), *[10**30] * (name not in CAPS)]
        message = rf"{name} must be a (whole )?number (from|above) -?\d"
    for value in values:
        for call in (gw.train, gw.build, gw.to_dgl):
            with pytest.raises(ConfigError, match=message):
                call(Unread(), **{name: value})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dim": 10**9}, "dim must be a whole number from 2 to 8,192, not 1000000000"),
        ({"decoder_layers": 10**9}, "from 1 to 100,"),
        ({"epochs": 10**9}, "from 1 to 1,000,000,"),
        ({"learning_rate": 0}, "learning_rate must be a number above 0 up to 1, not 0"),
        ({"dropout": 1}, "dropout must be a number from 0 to below 1, not 1"),
        ({"patience": -1}, "from 0 up,"),
        ({"epoch": 3}, "Did you mean 'epochs'"),
        ({"init": "bundled", "learning_rate": math.nan}, "learning_rate"),
        ({"encoder": "feed-forward"}, "nothing to copy from"),
        ({"decoder": "none"}, "unknown decoder"),
        ({"objective": len}, "objective"),
        ({"judger": "nowhere"}, "judger must be a saved model's folder"),
        *(({name: 1.5}, name) for name in ("out", "init", "preset", "resume", "progress_bar", "monitor", "device")),
        ({"device": "meta"}, "cannot use the device"),
    ],
)
def test_training_says_what_is_wrong_before_the_data_is_read(arguments, message):
    with pytest.raises(ConfigError, match=message):
        gw.train(Unread(), **arguments)


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("temperature", [*NO_NUMBERS, -1, 0, "0.5", 10**400]),
        ("beam_size", [*NO_NUMBERS, 0, 2.5, 10**6]),
        ("length_penalty", [*NO_NUMBERS, 100]),
        ("max_length", [*NO_NUMBERS, 0, 10**9]),
        ("max_facts", [*NO_NUMBERS, 0, 1.5]),
        ("seed", [*NO_NUMBERS, 2**64, 0.5]),
        ("date_format", ["iso", 3, ["day-first"]]),
        ("sample", ["false", 0.5]),
        ("builtin_wordings", ["false"]),
        ("beam_sise", [2, None]),
    ],
)
def test_a_senseless_option_is_refused_at_the_call(bundled, raw, name, values):
    for value in values:
        for call in (bundled.stream, bundled.generate, bundled.generate_many, bundled.describe):
            with pytest.raises(ConfigError, match=name):
                call(Unread(), raw=raw, **{name: value})
        for call in (bundled.wordings, bundled.n_best, bundled.explain):
            with pytest.raises(ConfigError, match=name):
                call(Unread(), **{name: value})


@pytest.mark.parametrize("n", [*NO_NUMBERS, 0, None, 10**6])
def test_n_best_refuses_a_senseless_number(bundled, n):
    with pytest.raises(ConfigError, match="^n must be a whole number from 1 to 256"):
        bundled.n_best(Unread(), n)


def test_a_stream_reads_nothing_until_it_is_asked(bundled):
    bundled.stream(Unread())


@pytest.mark.parametrize("raw", [False, True])
def test_options_work_at_the_ends_of_their_ranges(bundled, raw):
    for options in (
        {"sample": True, "temperature": 1000, "seed": 2**64 - 1},
        {"sample": True, "seed": -(2**63)},
        {"beam_size": 256, "length_penalty": -5},
        {"max_length": 10_000, "length_penalty": 5},
        {"beam_size": np.int64(2), "temperature": np.float32(0.5), "sample": np.True_, "seed": None},
    ):
        assert bundled.generate(GRAPH, raw=raw, **options)


def test_the_coldest_sampling_is_greedy(bundled):
    greedy = bundled.generate(GRAPH, raw=True, beam_size=1)
    assert bundled.generate(GRAPH, raw=True, sample=True, temperature=5e-324) == greedy


def test_settings_work_at_the_ends_of_their_ranges_and_as_numpy_scalars(few, tiny, tmp_path):
    settings = tiny | dict.fromkeys(CAPS, 10**30) | {"seed": 2**64 - 1, "clip_norm": 10**12, "epochs": np.int64(1)}
    gw.train(few, valid=few, out=tmp_path, device="cpu", **settings)
    assert settings.items() <= json.loads((tmp_path / "config.json").read_text())["config"].items()


PROGRAM = """
from pathlib import Path
import graphwriter as gw
from graphwriter.arguments import Options
graph = [("a", "p", 1)]
options: Options = {"raw": True, "seed": None}
gw.generate(graph, phrases={"p": None}, date_format="as-typed", temperature=1)
writer = gw.train(Path("data"), valid=[], encoder=lambda dim: dim, pretrained=Path("t5"), learning_rate=1e-3)
writer.evaluate([graph, {"triples": graph}, gw.as_example(graph)], metrics=["bleu"], **options)
gw.generate(graph, beam_sise=2)  # wrong
gw.generate(graph, beam_size="2")  # wrong
gw.generate(graph, date_format="iso")  # wrong
gw.generate(Path("data"))  # wrong
gw.genrate(graph)  # wrong
gw.train("data", epocs=2)  # wrong
gw.train(None)  # wrong
gw.build("data", dropout="high")  # wrong
gw.to_dgl(graph, shortcuts=False)  # wrong
writer.stream([graph], row=True)  # wrong
writer.evaluate("data", row=True)  # wrong
writer.wordings("data", raw=True)  # wrong
writer.n_best(graph, penalty=1)  # wrong
"""


def test_mypy_finds_each_mistake_and_nothing_else(tmp_path, monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    monkeypatch.setenv("MYPYPATH", str(Path(__file__).parent.parent))
    # Without the installed packages, since reading torch would take most of the time.
    flags = ["--config-file=", "--no-site-packages", "--follow-imports=silent", f"--cache-dir={tmp_path}"]
    report = mypy.run([*flags, "-c", PROGRAM])[0]
    wrong = {str(number) for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert set(re.findall(r":(\d+): error", report)) == wrong, report
