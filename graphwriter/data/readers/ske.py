"""Baidu SKE (DuIE 1.0) and its successor DuIE 2.0: Chinese sentences with typed triples."""

from collections.abc import Iterator, Mapping
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.json_records import JSON_SUFFIXES, has_key, json_records, required
from graphwriter.data.validation import as_list, as_triple, make_example

_MAIN_SLOT = "@value"


@file_format("ske", *JSON_SUFFIXES, signature=has_key("spo_list", "postag"))
def read_ske(source: InputFile) -> Iterator[Example]:
    for origin, record in json_records(source):
        triples = []
        types: dict[str, Any] = {}
        for fact in as_list(required(record, "spo_list", origin), "spo_list", origin):
            subject, predicate = required(fact, "subject", origin), required(fact, "predicate", origin)
            for slot, value in _slots(required(fact, "object", origin)).items():
                if value == "":
                    source.options.notice(origin, "left out empty objects, here and in later records")
                    continue
                # DuIE 2.0 qualifies an object in further slots, such as the film in which a role is played.
                qualified = predicate if slot == _MAIN_SLOT else f"{predicate}_{slot}"
                triple = as_triple((subject, qualified, value), origin)
                triples.append(triple)
                types.setdefault(triple.subject, fact.get("subject_type"))
                types.setdefault(triple.object, _slots(fact.get("object_type")).get(slot))
        if not triples:
            source.options.notice(origin, "left out sentences with no triples, here and in later records")
            continue
        yield make_example(origin, triples, types=types, references=[record.get("text")], benchmark="ske")


def _slots(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {_MAIN_SLOT: value}
