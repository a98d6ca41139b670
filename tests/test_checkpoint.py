import json
import shutil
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


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_model_of_each_format_writes_what_it_always_did(number, tmp_path):
    saved = FIXTURES / f"format-{number}"
    gw.load(saved, device="cpu").save(tmp_path)
    for writer in (gw.load(saved, device="cpu"), gw.load(tmp_path, device="cpu")):
        for case in json.loads((saved / "expected.json").read_text()):
            text, score = writer.n_best(case["triples"])[0]
            assert (text, score) == (case["text"], pytest.approx(case["score"], abs=1e-3))
            assert writer.describe(case["triples"]).checked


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
        ('"dim"', '"dimension"', "damaged"),
    ],
)
def test_a_configuration_that_cannot_load_says_why(folder, old, new, message):
    (folder / "config.json").write_text((folder / "config.json").read_text().replace(old, new))
    with pytest.raises(ModelError, match=message):
        gw.load(folder)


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
