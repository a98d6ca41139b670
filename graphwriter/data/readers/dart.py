"""DART's JSON: triples from Wikipedia tables, E2E and WebNLG."""

import html
from collections.abc import Iterator

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.json_records import JSON_SUFFIXES, has_key, json_records, required
from graphwriter.data.readers.webnlg import printed_name
from graphwriter.data.validation import as_list, as_triple, is_triple, make_example
from graphwriter.english.reading import UNTITLED_TABLE

_TABLE = "[TABLECONTEXT]"
_TITLE = "[TITLE]"


@file_format("dart", *JSON_SUFFIXES, signature=has_key("tripleset"))
def read_dart(source: InputFile) -> Iterator[Example]:
    for origin, record in json_records(source):
        rows = as_list(required(record, "tripleset", origin), "tripleset", origin)
        annotations = as_list(record.get("annotations"), "annotations", origin)
        texts = [required(annotation, "text", origin) for annotation in annotations]
        category = annotations[0].get("source") if annotations else None
        # Tables have empty cells, and a triple made from one states nothing.
        triples = [as_triple(row, origin) for row in rows if not (is_triple(row) and "" in row)]
        if len(triples) < len(rows):
            source.options.notice(origin, "left out triples with an empty cell, here and in later records")
        if category == "webnlg":
            triples = [Triple(_webnlg_name(s), predicate, _webnlg_name(o)) for s, predicate, o in triples]
        triples, entities = _name_the_table(triples)
        yield make_example(origin, triples, entities=entities, references=texts, category=category, benchmark="dart")


def _webnlg_name(name: str) -> str:
    return printed_name(html.unescape(name))


def _name_the_table(triples: list[Triple]) -> tuple[list[Triple], list[str]]:
    """Put the table's title wherever its stand-in is. The title stays an entity even with no other fact."""
    titles = [triple for triple in triples if (triple.subject, triple.predicate) == (_TABLE, _TITLE)][:1]
    names = {_TABLE: titles[0].object if titles else UNTITLED_TABLE, _TITLE: "title"}
    named = [Triple(*(names.get(part, part) for part in triple)) for triple in triples if triple not in titles]
    return named, [triple.object for triple in titles]
