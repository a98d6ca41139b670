"""Corpora by name, such as `webnlg2017:test`: what each is and where its files are."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from graphwriter.errors import DataError, unknown_name


@dataclass(frozen=True)
class Corpus:
    """
    Attributes:
        splits: The file or folder of each split, inside `folder`.
        url: An archive of all splits, or the address of one split's file with `{file}` for its name.
        archive_folder: The folder of the archive that holds the splits.
        by_hand: Whether `url` is a page for people, and cannot be downloaded.
        digests: `download.digest` of each split whose contents are known.
        required_type: Only graphs with an entity of this type belong to the corpus.
    """

    folder: str
    format: str
    benchmark: str
    splits: Mapping[str, str]
    url: str
    archive_folder: str = ""
    by_hand: bool = False
    digests: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    required_type: str | None = None


_WEBNLG_URL = "https://gitlab.com/shimorina/webnlg-dataset/-/archive/master/webnlg-dataset-master.zip"
_BAIDU_URL = "http://ai.baidu.com/broad/download"


def _webnlg2020(language: str, digests: Mapping[str, str]) -> Corpus:
    splits = {
        "train": f"{language}/train",
        "dev": f"{language}/dev",
        "test": f"{language}/test/rdf-to-text-generation-test-data-with-refs-{language}.xml",
    }
    return Corpus(
        "webnlg2020",
        "webnlg",
        "webnlg2020",
        splits,
        _WEBNLG_URL,
        "release_v3.0",
        digests=digests,
        language=language,
    )


def _ske(required_type: str | None = None) -> Corpus:
    splits = {"train": "train_data.json", "dev": "dev_data.json"}
    return Corpus("ske", "ske", "ske", splits, _BAIDU_URL, by_hand=True, required_type=required_type)


CORPORA = {
    "webnlg2017": Corpus(
        folder="webnlg2017",
        format="webnlg",
        benchmark="webnlg2017",
        splits={"train": "train", "dev": "dev", "test": "test/testdata_with_lex.xml"},
        url=_WEBNLG_URL,
        archive_folder="webnlg_challenge_2017",
        digests={},  # W17
    ),
    "webnlg2020": _webnlg2020("en", {}),  # W20
    "webnlg2020-ru": _webnlg2020("ru", {}),
    "agenda": Corpus(
        folder="agenda",
        format="agenda",
        benchmark="agenda",
        splits={
            "train": "unprocessed.train.json",
            "dev": "unprocessed.val.json",
            "test": "unprocessed.test.json",
        },
        url="https://data.dgl.ai/dataset/AGENDA.tar.gz",
        digests={},  # AG
    ),
    "dart": Corpus(
        folder="dart",
        format="dart",
        benchmark="dart",
        splits={split: f"dart-v1.1.1-full-{split}.json" for split in ("train", "dev", "test")},
        url="https://raw.githubusercontent.com/Yale-LILY/dart/master/data/v1.1.1/{file}",
        digests={},  # DA
    ),
    "semeval2010": Corpus(
        folder="semeval2010",
        format="semeval",
        benchmark="semeval2010",
        splits={"train": "TRAIN_FILE.TXT", "test": "TEST_FILE_FULL.TXT"},
        url="https://raw.githubusercontent.com/sahitya0000/Relation-Classification/master/corpus/"
        "SemEval2010_task8_all_data.zip",
        digests={},  # SE
    ),
    "ske": _ske(),
    "ske-film": _ske(required_type="影视作品"),  # "film and TV work"
    "duie2": Corpus(
        folder="duie2",
        format="ske",
        benchmark="ske",
        splits={"train": "train_data*.json", "dev": "dev_data*.json"},
        url=_BAIDU_URL,
        by_hand=True,
    ),
}

_SPLIT_SYNONYMS = {"": "train", "val": "dev", "valid": "dev", "validation": "dev"}


def parse_name(source: object) -> tuple[str, str] | None:
    """The corpus and split that `source` names, or None if it names no corpus.

    A name wins over a folder that is spelt the same, which would mix the splits. `./name` is the folder.
    """
    if not isinstance(source, str):
        return None
    name, _, split = source.partition(":")
    if name not in CORPORA:
        return None
    split = _SPLIT_SYNONYMS.get(split, split)
    if split not in CORPORA[name].splits:
        raise unknown_name(f"{name} split", split, CORPORA[name].splits)
    return name, split


def validation_split(source: object) -> str | None:
    """The name of the dev split that goes with a corpus's train split, where there is one."""
    name, split = parse_name(source) or ("", "")
    return f"{name}:dev" if split == "train" and "dev" in CORPORA[name].splits else None


def locate(name: str, split: str) -> Path:
    """The file or folder of a split: under `GRAPHWRITER_DATA`, else in the cache."""
    corpus = CORPORA[name]
    root = Path(os.environ.get("GRAPHWRITER_DATA", "."))
    for path in (root / corpus.folder).glob(corpus.splits[split]):
        return path
    raise DataError(f"{name}:{split} is not in {root}")
