"""Wikidata's entities in JSON, from its two APIs or its dumps, as the statements that its RDF gives."""

import dataclasses
import json
import re
import reprlib
from collections.abc import Iterator
from itertools import chain
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.json_records import JSON_SUFFIXES, json_records
from graphwriter.data.readers.rdf import wikidata
from graphwriter.data.readers.rdf.dates import wikidata_date
from graphwriter.data.readers.rdf.description import examples_of
from graphwriter.data.readers.rdf.graph import Account, Graph, Reason
from graphwriter.data.readers.rdf.literals import TOKEN
from graphwriter.data.readers.rdf.terms import RDFS, SCHEMA, SKOS, Literal, Term
from graphwriter.data.readers.rdf.wikidata import ENTITY, Claim
from graphwriter.errors import DataError

_SIGNATURE = (
    r'(?s)(?=[\[{])(?!.*"triples"\s*:)(?:.*"mainsnak"\s*:|.*"entities"\s*:\s*\{\s*"(?:[QPL]|-)\d+"\s*:\s*\{'
    r'|.*"(?:labels|descriptions|aliases)"\s*:\s*\{\s*"[\w-]+"\s*:[\s\[]*\{\s*"(?:language|value)"\s*:'
    r'|(?=.*"id"\s*:\s*"[QP]\d+")(?=.*"(?:labels|claims|statements)"\s*:\s*\{))'
)
_TEXTS = {"labels": RDFS + "label", "descriptions": SCHEMA + "description", "aliases": SKOS + "altLabel"}
_RANKS = {"deprecated": wikidata.DEPRECATED, "normal": wikidata.NORMAL, "preferred": wikidata.PREFERRED}
_BOOKKEEPING_TYPES = ("external-id", "commonsMedia", "geo-shape", "tabular-data")


@file_format("wikidata", *JSON_SUFFIXES, signature=_SIGNATURE, priority=1, selects_entities=True)
def read_wikidata(source: InputFile) -> Iterator[Example]:
    """One example for each entity that has claims. Every entity of the file lends its label to the others."""
    account = Account()
    graph = Graph([], account)
    for origin, record in json_records(_DumpLines(source)):
        try:
            entities = record.get("entities", [record])
            for entity in entities.values() if isinstance(entities, dict) else entities:
                if "missing" in entity:
                    account.left_out[Reason.NO_VALUE] += 1
                else:
                    _add_entity(graph, entity, source.options.keep_all)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else "a field has the wrong type"
            raise DataError(f"{origin}: not a Wikidata entity, as {cause}: {reprlib.repr(record)}") from None
    graph.predicates.update(predicate for _, predicate, _ in graph.statements)
    yield from examples_of({"": graph}, account, source.name, dataclasses.replace(source.options, per_entity=True))


class _DumpLines(InputFile):
    """A dump is a list with an entity on each line. As JSON Lines, any part of it can be read, a line at a time."""

    def __init__(self, source: InputFile) -> None:
        vars(self).update(vars(source))

    def lines(self) -> Iterator[str]:
        lines = super().lines()
        start = []
        for line in lines:
            start.append(line)
            if line.strip() not in ("", "["):
                break
        is_listed = start[0].strip() == "[" or start[-1].rstrip().endswith(",")
        if not (is_listed and _is_json(start[-1].rstrip().removesuffix(","))):
            return chain(start, lines)
        return ("" if line.strip() in ("[", "]") else line.rstrip().removesuffix(",") for line in chain(start, lines))


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _add_entity(graph: Graph, entity: Any, keep_all: bool) -> None:
    subject = ENTITY + entity["id"]
    # An empty object can come as an empty list.
    claims = entity.get("claims") or entity.get("statements") or {}
    for property_id, own in claims.items():
        kept = [claim for claim in own if keep_all or _datatype(claim.get("mainsnak", claim)) not in _BOOKKEEPING_TYPES]
        graph.left_out[Reason.BOOKKEEPING] += len(own) - len(kept)
        graph.statements += wikidata.stated(graph, subject, property_id, list(map(_claim, kept)))
    graph.left_out[Reason.BOOKKEEPING] += len(entity.get("sitelinks") or ())
    for key, predicate in _TEXTS.items():
        for language, texts in (entity.get(key) or {}).items():
            for text in texts if isinstance(texts, list) else [texts]:
                value = text if isinstance(text, str) else text["value"]
                graph.statements.append((subject, predicate, Literal(value.strip(), language.lower())))
    # An entity that was merged into another is still the value of older claims.
    if old_id := (entity.get("redirects") or {}).get("from"):
        _add_entity(graph, {"id": old_id, "labels": entity.get("labels")}, keep_all)


def _claim(claim: Any) -> Claim:
    given = claim.get("qualifiers") or {}
    # The REST API lists its qualifiers, and has no snaks.
    pairs = [(q["property"]["id"], q) for q in given] if isinstance(given, list) else _pairs(given)
    qualifiers: dict[str, list[Term | None]] = {}
    for key, snak in pairs:
        if (snak.get("snaktype") or snak.get("value", {}).get("type")) != "novalue":
            qualifiers.setdefault(key, []).append(_value(snak))
    return Claim(_value(claim.get("mainsnak", claim)), _RANKS[claim.get("rank", "normal")], qualifiers)


def _pairs(snaks: dict[str, list[Any]]) -> list[tuple[str, Any]]:
    return [(key, snak) for key, own in snaks.items() for snak in own]


def _datatype(snak: Any) -> str:
    described = snak.get("property")
    return described.get("data_type", "") if isinstance(described, dict) else snak.get("datatype", "")


def _value(snak: Any) -> Term | None:
    value = snak["datavalue"]["value"] if "datavalue" in snak else snak.get("value", {}).get("content")
    match value:
        case str(text) if _datatype(snak).startswith("wikibase-"):
            return ENTITY + text
        case str(text):
            return text if re.match(r"https?://|mailto:", text) else Literal(text, "", TOKEN)
        case {"id": str(id_)}:
            return ENTITY + id_
        case {"entity-type": "item" | "property" as kind, "numeric-id": number}:
            return f"{ENTITY}{'Q' if kind == 'item' else 'P'}{number}"
        case {"text": str(text), "language": str(language)}:
            return Literal(text, language.lower(), TOKEN)
        case {"time": str(time), "precision": precision}:
            return wikidata_date(time, int(float(precision)), value.get("calendarmodel", ""), is_rdf=False)
        case {"amount": str(amount), "unit": str(unit)}:
            return wikidata.measure(amount, unit)
        case {"latitude": latitude, "longitude": longitude} if (value.get("globe") or "/Q2").endswith("/Q2"):
            return wikidata.coordinates(float(latitude), float(longitude))
    return None
