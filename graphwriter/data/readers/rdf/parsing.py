"""RDF syntax, through rdflib, which is given no chance to open an address."""

import logging
import re
from collections.abc import Iterable
from typing import Any

from graphwriter.data.limits import too_deep
from graphwriter.data.readers.base import InputFile
from graphwriter.data.readers.json_records import json_records
from graphwriter.data.readers.rdf.terms import SCHEMA, Statement, Term, canonical
from graphwriter.data.readers.xml_document import parse_xml
from graphwriter.errors import DataError, import_extra

# Relative identifiers are resolved against this, and not the file's path, which is no part of the data.
_BASE = "http://base.invalid/"
_SCHEMA_ADDRESS = re.compile(r"https?://(?:www\.)?schema\.org(?:/.*)?")
_SCHEMA_CONTEXT = {"@vocab": SCHEMA, "schema": SCHEMA, "id": "@id", "type": "@type"}


def parse(source: InputFile, syntax: str) -> list[Statement]:
    """The statements of every graph in the source, in the order in which the parser meets them."""
    rdflib = import_extra("rdflib", "rdf")
    added: list[tuple[Any, Any, Any]] = []

    # rdflib's own stores give their triples back in an order that changes from run to run.
    class Recorder(import_extra("rdflib.plugins.stores.memory", "rdf").Memory):  # type: ignore[misc]
        def add(self, triple: tuple[Any, Any, Any], context: object, quoted: bool = False) -> None:
            added.append(triple)

    # rdflib logs a traceback for each literal that Python cannot hold, such as a date BC. We print those.
    def drop(record: logging.LogRecord) -> bool:
        return False

    data = _checked_data(source, syntax)
    graph = rdflib.Graph(store=Recorder())
    logger = logging.getLogger("rdflib.term")
    logger.addFilter(drop)
    try:
        if syntax == "json-ld":
            # A default vocabulary keeps the keys that no context defines, which JSON-LD would drop.
            to_rdf = import_extra("rdflib.plugins.parsers.jsonld", "rdf").to_rdf
            to_rdf(data, graph, _BASE, {"@vocab": _BASE}, version=1.1)
        else:
            graph.parse(data=data, format=syntax, publicID=_BASE)
    except RecursionError:
        raise too_deep(source.name) from None
    except Exception as error:  # Bad syntax can surface from rdflib as any type of error.
        raise DataError(f"{source.name}: not valid {syntax}: {' '.join(str(error).split())[:300]}") from None
    finally:
        logger.removeFilter(drop)
    return _statements(added)


def statements_of(graph: Any) -> list[Statement]:
    triples = (quad[:3] for quad in graph.quads()) if hasattr(graph, "quads") else graph
    return sorted(_statements(triples))


def _statements(triples: Iterable[tuple[Any, Any, Any]]) -> list[Statement]:
    rdflib = import_extra("rdflib", "rdf")

    def term(node: Any) -> Term:
        if isinstance(node, rdflib.Literal):
            return Term("literal", str(node), (node.language or "").lower(), str(node.datatype or ""))
        return Term("iri", canonical(str(node))) if isinstance(node, rdflib.URIRef) else Term("blank", str(node))

    return list(dict.fromkeys(Statement(term(s), canonical(str(p)), term(o)) for s, p, o in triples))


def _checked_data(source: InputFile, syntax: str) -> Any:
    if syntax == "json-ld":
        return [_with_local_contexts(record, origin) for origin, record in json_records(source)]
    if syntax == "xml":
        data = source.data()
        parse_xml(data, source.name)
        return data
    return "".join(source.lines())


def _with_local_contexts(value: Any, origin: str, is_context: bool = False) -> Any:
    """A copy in which no context is an address, since rdflib would fetch it."""
    if isinstance(value, list):
        return [_with_local_contexts(item, origin, is_context) for item in value]
    if isinstance(value, dict):
        own = {
            key: _with_local_contexts(item, origin, key in ("@context", "@import"))
            for key, item in value.items()
            if key != "@version"
        }
        imported = own.pop("@import", None)
        return {**imported, **own} if isinstance(imported, dict) else own
    if is_context and isinstance(value, str):
        if not _SCHEMA_ADDRESS.fullmatch(value):
            raise DataError(
                f"{origin}: the context {value} is in another document, and reading fetches nothing. "
                'Put that document\'s "@context" in its place'
            )
        return dict(_SCHEMA_CONTEXT)
    return value
