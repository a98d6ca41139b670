import json
import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import dgl
import pytest

import graphwriter as gw
from graphwriter.errors import ModelError
from graphwriter.models.checkpoint import FILES, FORMAT

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / f"format-{FORMAT}", tmp_path / "model")


@pytest.mark.parametrize("name", [*range(1, FORMAT + 1), "3-pretrained"])
def test_a_model_of_each_format_writes_its_expected_texts(name, tmp_path):
    """The raw text and its score never change. The checked text changes only with the grammar or the table."""
    if name == "3-pretrained":
        pytest.importorskip("transformers")
    saved = FIXTURES / f"format-{name}"
    gw.load(saved, device="cpu").save(tmp_path)
    for writer in (gw.load(saved, device="cpu"), gw.load(tmp_path, device="cpu")):
        for case in json.loads((saved / "expected.json").read_text()):
            text, score = writer.n_best(case["triples"])[0]
            assert (text, score) == (case["text"], pytest.approx(case["score"], abs=1e-3))
            assert writer.generate(case["triples"]) == case["checked"]


@pytest.mark.parametrize("number", [1, 2])
def test_a_model_without_wordings_derives_them_from_its_own_texts(number):
    writer = gw.load(FIXTURES / f"format-{number}", device="cpu")
    founder, mayor = writer.wordings([("Orbrook", "founder", "Ann Roe"), ("Orbrook", "mayor", "Bo Lin")])
    assert (founder.source, founder.wording) == ("learned", "{s} was founded by {o}")
    assert "Orbrook is the mayor" not in mayor.example


def test_an_older_model_keeps_its_language():
    graph = [("Мост", "город", "Орёл"), ("Мост", "владелец", "Ока"), ("Мост", "длина", "7")]
    text = gw.load(FIXTURES / "format-2-russian", device="cpu").generate(graph)
    assert text == "Мост стоит в городе Орёл. Мост принадлежит компании Ока. Мост — длина: 7."


def test_a_run_begun_in_format_2_resumes(sample, tmp_path):
    run = shutil.copytree(FIXTURES / "format-2-run", tmp_path / "run")
    [first] = (run / "metrics.jsonl").read_text().splitlines()
    settings = {"dim": 8, "heads": 2, "encoder_layers": 1, "decoder_layers": 1, "epochs": 3}
    gw.train(sample / "train.jsonl", out=run, resume=True, device="cpu", **settings)
    records = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    assert records[0] == json.loads(first) and len(records) == 3 and records[-1]["loss"] < records[0]["loss"]
    assert gw.load(run, device="cpu").wordings([("Orbrook", "author", "Ann Roe")])[0].source == "learned"


def test_a_setting_that_a_run_predates_is_free_unless_it_changes_the_network(tmp_path, sample):
    run = shutil.copytree(FIXTURES / "format-2-run", tmp_path / "run")
    settings = {"dim": 8, "heads": 2, "encoder_layers": 1, "decoder_layers": 1, "epochs": 3, "device": "cpu"}
    with pytest.raises(gw.GraphWriterError, match="started with english_hints=False, not True"):
        gw.train(sample / "train.jsonl", out=run, resume=True, english_hints=True, **settings)
    config = gw.train(sample / "train.jsonl", out=run, resume=True, greedy_share=0.5, **settings).config
    assert (config.greedy_share, config.english_hints) == (0.5, False)


@pytest.mark.parametrize("name", FILES)
def test_a_truncated_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"{name} is truncated"):
        gw.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"{name} is missing"):
        gw.load(folder)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f'"format": {FORMAT}', '"format": 99', "format 99.*upgrade"),
        ('"graph-transformer"', '"os.system"', "'os.system', which is not registered"),
        ('"encoder_layers": 1', '"encoder_layers": 2', "do not fit"),
        ('"dim"', '"dimension"', "config.json is damaged: unknown setting 'dimension'"),
        (f'"format": {FORMAT}', '"format": true', "not a graphwriter model's"),
        ('"config"', '"settings"', "not a graphwriter model's"),
        ('"dim": 16', '"dim": 1000000000', "config.json is damaged: dim must be a whole number from 2 to 8,192"),
        ('"dim": 16', '"dim": 8192', "do not fit.*dim=8192"),
        ('"beam_size": 4', '"beam_size": 1000000', "beam_size must be a whole number from 1 to 256"),
        ('"length_penalty": 0.7', '"length_penalty": NaN', "length_penalty must be a number from -5 to 5"),
        ('"check": "on"', '"check": "auto"', "check must be on or off"),
        ('"decoder": "lstm"', '"decoder": "none"', "decoder 'none', which is not registered"),
        pytest.param('"dim": 16', '"dim": ' + "[" * 100_000, "config.json is truncated or damaged", id="nested"),
    ],
)
def test_a_configuration_that_cannot_load_says_why(folder, old, new, message):
    (folder / "config.json").write_text((folder / "config.json").read_text().replace(old, new))
    with pytest.raises(ModelError, match=message):
        gw.load(folder)


@pytest.mark.parametrize(
    ("number", "keys", "value", "message"),
    [
        (3, ["words"], "abc", "words must be a list of strings"),
        (3, ["words", 0], "a", "words must be a list of strings that starts with <no word>"),
        (3, ["symbols", 5], 7, "symbols must be a list of strings"),
        (3, ["words", 4], "was", "words has 'was' more than once"),
        (3, ["lengths"], {}, "it lacks 'tokens_per_node'"),
        (3, ["lengths", "tokens_per_node"], float("nan"), "tokens_per_node must be a number from 0 to 100,000"),
        (3, ["lengths", "longest_text"], 10**9, "longest_text must be a whole number from 0 to 100,000"),
        (3, ["lengths", "states_triples"], "no", "states_triples must be true or false"),
        (2, ["lexicon", "neutral"], [10**6], "list index"),
        (2, ["lexicon", "value_kinds", "> author"], [99], "99 is not a valid ValueKind"),
    ],
)
def test_an_edited_vocabulary_is_refused_with_the_entry(tmp_path, number, keys, value, message):
    path = shutil.copytree(FIXTURES / f"format-{number}", tmp_path / "model") / "vocabulary.json"
    vocabulary = json.loads(path.read_text())
    reduce(getitem, keys[:-1], vocabulary)[keys[-1]] = value
    path.write_text(json.dumps(vocabulary))
    with pytest.raises(ModelError, match=f"vocabulary.json is damaged: {message}"):
        gw.load(path.parent)


@pytest.mark.parametrize("edit", [{"tokenizer": "{}"}, {"architecture": {"model_type": "t5", "d_model": "wide"}}])
def test_an_edited_backbone_is_refused(backbones, few, tmp_path, edit):
    gw.Writer(gw.build(few, pretrained=backbones["t5"])[0]).save(tmp_path)
    vocabulary = json.loads((tmp_path / "vocabulary.json").read_text())
    (tmp_path / "vocabulary.json").write_text(json.dumps(vocabulary | {"backbone": vocabulary["backbone"] | edit}))
    with pytest.raises(ModelError, match="vocabulary.json is damaged: its backbone"):
        gw.load(tmp_path)


def test_saving_does_not_overwrite(folder, trained):
    with pytest.raises(ModelError, match="already holds"):
        trained.save(folder)


def test_a_users_layer_trains_saves_and_loads(few, tiny, tmp_path):
    @gw.encoders.register("test:gatv2")
    def layer(dim):
        return dgl.nn.GATv2Conv(dim, dim // 2, num_heads=2)

    writer = gw.train(few, encoder="test:gatv2", epochs=2, out=tmp_path, device="cpu", **tiny)
    assert gw.load(tmp_path, device="cpu").n_best(few[-1]) == writer.n_best(few[-1])


def test_saving_leaves_only_the_model_with_ordinary_permissions(trained, tmp_path):
    (tmp_path / ".partial").mkdir()
    (tmp_path / ".partial" / "left by a kill").touch()
    trained.save(tmp_path)
    (tmp_path / "plain").touch()
    assert len(list(tmp_path.iterdir())) == len(FILES) + 1
    assert len({path.stat().st_mode for path in tmp_path.iterdir()}) == 1
