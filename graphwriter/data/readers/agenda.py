"""AGENDA (titles, typed entities and abstracts), as JSON and as its authors' TSV."""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format, open_source
from graphwriter.data.readers.json_records import JSON_SUFFIXES, has_key, json_records, required
from graphwriter.data.validation import as_labels, as_list, as_text, make_example
from graphwriter.errors import DataError

# The corpus's relations.vocab, which a TSV's numbers refer to unless another lies beside the file.
_RELATIONS = ("USED-FOR", "CONJUNCTION", "FEATURE-OF", "PART-OF", "COMPARE", "EVALUATE-FOR", "HYPONYM-OF")
_PLACEHOLDER = re.compile(r"<[a-z]+_(\d{1,9})>")


@file_format("agenda", *JSON_SUFFIXES, signature=has_key("relations", "abstract_og"))
def read_agenda(source: InputFile) -> Iterator[Example]:
    for origin, record in json_records(source):
        names = as_list(required(record, "entities", origin), "entities", origin)
        entities = as_labels(names, repeat("entity"), origin)
        relations = as_list(required(record, "relations", origin), "relations", origin)
        known = set(entities)
        triples = [_split_relation(as_text(text, "relation", origin), known, origin) for text in relations]
        abstract = record.get("abstract_og") or _fill(record.get("abstract"), entities, origin)
        yield _example(origin, record.get("title"), entities, record.get("types"), triples, abstract)


@file_format("agenda-tsv", ".tsv", signature=r"[^\t\n]*\t[^\t\n]*\t<[a-z]+>[^\t\n]*\t[\d ;]*\t")
def read_agenda_tsv(source: InputFile) -> Iterator[Example]:
    relations: Sequence[str] = _RELATIONS
    if source.path and (path := source.path.with_name("relations.vocab")).is_file():
        with open_source(path) as vocabulary:
            relations = [line for _, line in vocabulary.filled_lines()]
    for origin, line in source.filled_lines():
        columns = line.split("\t")
        if len(columns) < 5:
            raise DataError(f"{origin}: expected title, entities, types, relations and text, between tabs")
        title, names, types, numbered, text = columns[:5]
        entities = names.split(" ; ")
        triples = [_look_up(numbers, entities, relations, origin) for numbers in numbered.split(";") if numbers.strip()]
        yield _example(origin, title, entities, types, triples, _fill(text, entities, origin))


def _example(
    origin: str, title: object, entities: list[str], types: object, triples: list[Any], abstract: object
) -> Example:
    kinds = types if isinstance(types, list) else as_text(types, "list of types", origin).split()
    typed: dict[str, str] = {}
    # The corpus has records that repeat an entity, and some with fewer types than entities.
    for name, kind in zip(entities, kinds, strict=False):
        typed.setdefault(name, as_text(kind, "type", origin).strip("<>"))
    return make_example(
        origin,
        triples,
        entities=entities,
        types=typed,
        title=title,
        references=[abstract],
        benchmark="agenda",
    )


def _split_relation(text: str, entities: set[str], origin: str) -> tuple[str, str, str]:
    """An entity can itself hold ` -- `, so take the split whose ends are both entities."""
    parts = text.split(" -- ")
    for middle in range(1, len(parts) - 1):
        subject, object_ = " -- ".join(parts[:middle]), " -- ".join(parts[middle + 1 :])
        if len(parts) == 3 or (subject in entities and object_ in entities):
            return subject, parts[middle], object_
    raise DataError(f"{origin}: expected 'entity -- RELATION -- entity', not {text[:80]!r}")


def _look_up(numbers: str, entities: list[str], relations: Sequence[str], origin: str) -> tuple[str, ...]:
    try:
        tables = (entities, relations, entities)
        return tuple(table[int(n)] for table, n in zip(tables, re.split(r"[\s-]+", numbers.strip()), strict=True))
    except (ValueError, IndexError):
        raise DataError(
            f"{origin}: {numbers.strip()!r} is not the numbers of an entity, a relation and an entity"
        ) from None


def _fill(text: object, entities: list[str], origin: str) -> str:
    def name(placeholder: re.Match[str]) -> str:
        if int(placeholder[1]) >= len(entities):
            raise DataError(f"{origin}: {placeholder[0]} refers to no entity; there are {len(entities)}")
        return entities[int(placeholder[1])]

    return _PLACEHOLDER.sub(name, as_text(text, "abstract", origin))
