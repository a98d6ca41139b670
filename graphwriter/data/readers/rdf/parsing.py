"""Statements from RDF files, which pyoxigraph parses, and from rdflib's graphs. Nothing is fetched."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, RdfFormat

from graphwriter.data.limits import MAX_LABEL_CHARACTERS, MAX_NESTING, too_deep
from graphwriter.data.readers.base import InputFile
from graphwriter.data.readers.json_records import json_values
from graphwriter.data.readers.rdf.rdfxml import checked_xml
from graphwriter.data.readers.rdf.terms import (
    BASE,
    BLANK,
    SCHEMA,
    XSD,
    Literal,
    Quoted,
    Statement,
    Term,
    canonical,
    is_blank,
    local_name,
)
from graphwriter.errors import DataError

DEFAULT_GRAPH = ""
_SYNTAXES = {
    "turtle": RdfFormat.TRIG,  # TriG includes Turtle, and the start of a file does not tell them apart.
    "ntriples": RdfFormat.N_TRIPLES,
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}
_LONGEST_TERM = 1 << 24  # pyoxigraph's own limit, in bytes.
# pyoxigraph overflows its stack on triple terms that are nested thousands deep. They all close at once.
_DEEP_QUOTATION = re.compile(rb"\)>>(?:(?:\s|#[^\r\n]*[\r\n])*\)>>){%d}" % MAX_NESTING)
_SCHEMA_ADDRESS = re.compile(r"https?://(?:www\.)?schema\.org(?:/.*)?")
_SCHEMA_CONTEXT = {"@vocab": SCHEMA, "schema": SCHEMA, "id": "@id", "type": "@type"}
# A default vocabulary keeps the keys that no context defines, which JSON-LD would drop.
_DEFAULT_CONTEXT = {"@vocab": BASE}


class _Nodes(dict[str, str]):
    """The node for each IRI, as one string however often it occurs."""

    def __missing__(self, iri: str) -> str:
        # A skolem IRI stands for a blank node, and `<#me>` has no name without its document's address.
        is_anonymous = "/.well-known/genid/" in iri or (iri.startswith(BASE) and local_name(iri) == local_name(BASE))
        self[iri] = node = BLANK + iri if is_anonymous else canonical(iri).replace("\0", "%00")
        return node


def parse(source: InputFile, syntax: str) -> dict[str, list[Statement]]:
    """The statements of each graph, in the file's order."""
    # Lenient, since real dumps have IRIs with spaces, quotes and stray percent signs.
    parsers = (
        pyoxigraph.parse(data, _SYNTAXES[syntax], base_iri=BASE, lenient=True, rename_blank_nodes=syntax == "jsonld")
        for data in _documents(source, syntax)
    )
    try:
        graphs = _graphs(chain.from_iterable(parsers))
    except SyntaxError as error:
        raise DataError(f"{source.name}: not valid {syntax}: {' '.join(error.msg.split())[:300]}") from None
    except MemoryError as error:
        if not error.args:  # Python's own.
            raise
        raise DataError(f"{source.name}: a term is over the limit of {_LONGEST_TERM >> 20} MB") from None
    if syntax == "jsonld" and any(map(is_blank, graphs)):
        # "@graph" in an object that says nothing else only lists nodes.
        mentioned = {term for statement in chain(*graphs.values()) for term in statement}
        for name in [name for name in graphs if is_blank(name) and name not in mentioned]:
            graphs[DEFAULT_GRAPH] += graphs.pop(name)
    return graphs


def _graphs(quads: Iterable[Any]) -> dict[str, list[Statement]]:
    nodes = _Nodes()
    datatypes = _Nodes({XSD + "string": ""})

    def term(node: Any) -> Any:
        if type(node) is pyoxigraph.Literal:
            language = node.language
            return (
                Literal(node.value, language) if language else Literal(node.value, "", datatypes[node.datatype.value])
            )
        if type(node) is pyoxigraph.Triple:
            # Quotations within a quotation are never said, so they need not be told apart.
            value = "" if type(node.object) is pyoxigraph.Triple else term(node.object)
            return Quoted((term(node.subject), term(node.predicate), value))
        if type(node) is NamedNode:
            return nodes[node.value]
        return BLANK + node.value if type(node) is BlankNode else DEFAULT_GRAPH

    graphs: dict[str, list[Statement]] = defaultdict(list)
    current = None
    for subject, predicate, value, graph in quads:
        if graph != current:
            current, add = graph, graphs[term(graph)].append
        # Most terms are IRIs, which are spared the call.
        subject = nodes[subject.value] if type(subject) is NamedNode else term(subject)
        add((subject, nodes[predicate.value], nodes[value.value] if type(value) is NamedNode else term(value)))
    return graphs


def statements_of(graph: Any) -> list[Statement]:
    """Those of an rdflib graph, sorted because its own order changes from run to run."""
    import rdflib

    nodes = _Nodes()

    def term(node: Any) -> Any:
        if isinstance(node, rdflib.Literal):
            datatype = canonical(str(node.datatype or ""))
            return Literal(str(node), (node.language or "").lower(), "" if datatype == XSD + "string" else datatype)
        return nodes[str(node)] if isinstance(node, rdflib.URIRef) else BLANK + str(node)

    triples = graph
    if hasattr(graph, "quads"):
        triples = [quad[:3] for quad in graph.quads()]
        # rdflib also gives a graph of its own to each file or string that it parses.
        names = {term(each.identifier) for each in graph.store.contexts() if len(each)}
        if len({"" if name.startswith((BLANK, "file:", "urn:x-rdflib:")) else name for name in names}) > 1:
            raise DataError(
                "this rdflib dataset holds several graphs, which may disagree. Pass one: dataset.graph(name)"
            )
    return sorted(((term(s), term(p), term(o)) for s, p, o in triples), key=_sorting_key)


def _sorting_key(statement: Statement) -> tuple[str, str, bool, Term]:
    subject, predicate, value = statement
    return subject, predicate, isinstance(value, Literal), value


def _documents(source: InputFile, syntax: str) -> Iterator[bytes]:
    if syntax == "rdfxml":
        yield checked_xml(source)
    elif syntax == "jsonld":
        for origin, value in json_values(source):
            _make_contexts_local(value, origin)
            document = value if isinstance(value, dict) else {"@graph": value}
            own = document.pop("@context", None) or []
            context = [_DEFAULT_CONTEXT, *(own if isinstance(own, list) else [own])]
            yield json.dumps({"@context": context, **document}, check_circular=False).encode()
    else:
        lines = list(map(str.encode, source.lines()))
        if syntax in ("ntriples", "nquads") and max(map(len, lines)) > _LONGEST_TERM // 2:
            lines = [_with_literal_cut(line) if len(line) > _LONGEST_TERM // 2 else line for line in lines]
        text = b"".join(lines)
        del lines
        if b")>>" in text and _DEEP_QUOTATION.search(text):
            raise too_deep(source.name)
        yield text


def _with_literal_cut(line: bytes) -> bytes:
    """A literal too long to parse is also too long to say, so a shorter one that is left out stands in for it."""
    start, end = line.find(b'"'), line.rfind(b'"')
    return line[: start + 1] + b"-" * (MAX_LABEL_CHARACTERS + 1) + line[end:] if end - start > len(line) // 2 else line


def _make_contexts_local(document: Any, origin: str) -> None:
    pending = [document]
    for value in pending:
        if type(value) is dict:
            if "@context" in value:
                value["@context"] = _local_context(value["@context"], origin)
            value = value.values()
        elif type(value) is not list:
            continue
        for item in value:
            if type(item) is not str:
                pending.append(item)


def _local_context(context: Any, origin: str) -> Any:
    """The context without an address, and without a version, which as a string is not valid."""
    if isinstance(context, list):
        return [_local_context(each, origin) for each in context]
    if isinstance(context, dict):
        context.pop("@version", None)
        imported = _local_context(context.pop("@import", None), origin)
        return {**imported, **context} if isinstance(imported, dict) else context
    if isinstance(context, str) and not _SCHEMA_ADDRESS.fullmatch(context):
        raise DataError(
            f"{origin}: the context {context} is in another document, and reading fetches nothing. "
            'Put that document\'s "@context" in its place'
        )
    return _SCHEMA_CONTEXT if isinstance(context, str) else context
