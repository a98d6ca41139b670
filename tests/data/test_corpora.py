import json
import os
import shutil
from collections import Counter
from pathlib import Path

import pytest

from graphwriter.data import corpora
from graphwriter.data.download import digest
from graphwriter.data.readers import read
from graphwriter.errors import ConfigError, DataError

DATASETS = Path(__file__).parents[2] / "datasets"


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    monkeypatch.setenv("GRAPHWRITER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(corpora, "fetch", lambda *_, **__: pytest.skip("needs the corpus in GRAPHWRITER_DATA"))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("webnlg2017", "webnlg2017:dev"),
        ("ske-film:train", "ske-film:dev"),
        ("webnlg2017:valid", None),
        ("semeval2010", None),
        ("data.csv", None),
        (Path("webnlg2017"), None),
    ],
)
def test_validation_split(source, expected):
    assert corpora.validation_split(source) == expected


def test_an_unknown_split_lists_the_others():
    with pytest.raises(ConfigError, match="Choose from: dev, test, train"):
        read("agenda:tset")


def test_a_name_is_looked_up_under_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHWRITER_DATA", str(tmp_path))
    (tmp_path / "webnlg2017" / "dev").mkdir(parents=True)
    shutil.copy(DATASETS / "sample" / "webnlg.xml", tmp_path / "webnlg2017" / "dev")
    assert [example.benchmark for example in read("webnlg2017:val")] == ["webnlg2017"] * 4
    assert {example.id for example in read("webnlg2017:val", entity="Quillhaven Airport")} == {"Quillhaven Airport"}
    with pytest.raises(DataError, match="no file in this folder ends in .psv"):
        read("webnlg2017:val", format="pipe")


def test_a_corpus_fetched_by_hand_and_its_film_filter(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHWRITER_DATA", str(tmp_path))
    path = tmp_path / "ske" / "train_data.json"
    with pytest.raises(DataError, match="by hand") as error:
        read("ske")
    assert str(path) in str(error.value)
    fact = {"subject": "甲", "predicate": "作者", "object": "乙"}
    path.parent.mkdir()
    path.write_text(json.dumps([{"spo_list": [{**fact, "subject_type": t}]} for t in ("书籍", "影视作品")]))
    assert read("ske-film") == read("ske")[1:]


def test_every_corpus_has_a_card():
    for name, corpus in corpora.CORPORA.items():
        assert f"`{name}`" in (DATASETS / f"{corpus.folder}.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "split", "graphs", "texts"),
    [
        ("webnlg2017", "dev", 872, 2268),
        ("webnlg2017", "test", 1862, 4928),
        ("webnlg2020", "dev", 1667, 4464),
        ("agenda", "test", 1000, 1000),
        ("dart", "dev", 2768, 6980),
        ("semeval2010", "test", 2717, 2717),
    ],
)
def test_real_corpora(name, split, graphs, texts):
    examples = read(f"{name}:{split}")
    assert (len(examples), sum(len(example.references) for example in examples)) == (graphs, texts)
    assert digest(corpora.locate(name, split)) == corpora.CORPORA[name].digests[split]
    assert not any("[TABLECONTEXT]" in example.entities for example in examples)


def test_the_real_2017_test_set_is_known_under_any_name(tmp_path):
    copy = shutil.copy(corpora.locate("webnlg2017", "test"), tmp_path / "renamed.xml")
    assert Counter(example.part for example in read(os.fspath(copy))) == {"seen": 971, "unseen": 891}
