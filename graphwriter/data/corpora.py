"""Corpora by name, such as `webnlg2017:test`: what each is and where its files are."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from graphwriter.data.download import fetch
from graphwriter.errors import DataError, unknown_name


@dataclass(frozen=True)
class Corpus:
    """
    Attributes:
        splits: The file or folder of each split, inside `folder`. One fetched by hand can be a pattern.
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
        digests={
            "train": "a7e4dddba4dc98579cfb24b94e515f357c95e3631be539f27a9ee8e5537d00e5",
            "dev": "8835961c7f9c5f4c857b083b7ca8287f795066fcdfe45ad57a5b2fef767657d8",
            "test": "6cbe291c56af6786548678d2fd07bc2ee564379436e9ac1bbe68be217a92aff1",
        },
    ),
    "webnlg2020": _webnlg2020(
        "en",
        {
            "train": "dff97a28b0145669e1e480e60b2e14463657666a7b93d3edc1f0bad701b13952",
            "dev": "437401c135eac91ec501930dc031da75aad940d62343b48eddb6720e7410afd3",
        },
    ),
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
        digests={
            "dev": "49181ea61360c0a2303214a371e028ce0099658a7f94cc88e2aa976a341c518c",
            "test": "ff88c73097912a3d048e1ed4c89aed48689e3b95f1fa6500c943389a6839ad3f",
        },
    ),
    "dart": Corpus(
        folder="dart",
        format="dart",
        benchmark="dart",
        splits={split: f"dart-v1.1.1-full-{split}.json" for split in ("train", "dev", "test")},
        url="https://raw.githubusercontent.com/Yale-LILY/dart/master/data/v1.1.1/{file}",
        digests={
            "dev": "9e66a18d3aec40534378dc58e4c394aa1f4ec18217f6b44b9393d7c344c7ecd9",
        },
    ),
    "rel2text": Corpus(
        folder="rel2text",
        format="rel2text",
        benchmark="rel2text",
        splits={split: f"{split}.json" for split in ("train", "dev", "test")},
        url="https://raw.githubusercontent.com/kasnerz/rel2text/main/data/full/rel2text/{file}",
        digests={
            "train": "a6fab534f15e3a2ec48463f1684fbadf2f2a5937ad937934809777d3f06be63d",
            "dev": "9909888fda011913874fd9e87cb4bc18a995ce43063c1808dc7ff4bef43a76e2",
        },
    ),
    "semeval2010": Corpus(
        folder="semeval2010",
        format="semeval",
        benchmark="semeval2010",
        splits={"train": "TRAIN_FILE.TXT", "test": "TEST_FILE_FULL.TXT"},
        url="https://raw.githubusercontent.com/sahitya0000/Relation-Classification/master/corpus/"
        "SemEval2010_task8_all_data.zip",
        digests={
            "train": "dbc024c8997adb7eaba822777e30b709d7a213adc77b6ba64f44aa99670f3005",
            "test": "46e8503a770e23d73d9c58adc65ef21168af02cb3b9fe1369fcdbe7bfbb6805f",
        },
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
    """The file or folder of a split: under `GRAPHWRITER_DATA`, else in the cache, downloaded if need be."""
    corpus = CORPORA[name]
    file = corpus.splits[split]
    cache = Path(os.environ.get("GRAPHWRITER_CACHE") or user_cache_path("graphwriter")).expanduser()
    own = os.environ.get("GRAPHWRITER_DATA")
    folders = [Path(root).expanduser() / corpus.folder for root in (own, cache) if root]
    for folder in folders:
        if found := sorted(folder.glob(file)):
            return found[0]
    place = folders[0] / file
    if corpus.by_hand:
        raise DataError(f"{name}:{split} must be fetched by hand: get it from {corpus.url}, and put it at {place}")
    destination = cache / corpus.folder / file
    try:
        fetch(
            corpus.url.format(file=file),
            f"{corpus.archive_folder}/{file}".lstrip("/"),
            destination,
            downloads=cache / "downloads",
            expected=corpus.digests.get(split),
        )
    except DataError as error:
        raise DataError(f"{name}:{split}: {error}. Try again, or put your own copy at {place}") from None
    return destination
