"""Corpora by name, such as `webnlg2017:test`: what each is and where its files are."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from graphwriter.data.download import fetch
from graphwriter.errors import DataError, unknown_name


@dataclass(frozen=True)
class Corpus:
    """An entry of corpora.json.

    Attributes:
        splits: The file or folder of each split, inside `folder`. One fetched by hand can be a pattern.
        url: An archive of all splits, or the address of one split's file with `{file}` for its name.
        archive_folder: The folder of the archive that holds the splits.
        by_hand: Whether `url` is a page for people, and cannot be downloaded.
        digests: `download.digest` of each split whose contents are known.
        required_type: Only graphs with an entity of this type belong to the corpus (影视作品 is "film and TV work").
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


_DEFINITIONS = json.loads(Path(__file__).with_name("corpora.json").read_text(encoding="utf-8"))
CORPORA = {name: Corpus(**definition) for name, definition in _DEFINITIONS.items()}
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
