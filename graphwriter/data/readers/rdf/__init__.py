"""RDF and Wikidata's JSON as triples that read as prose: stripped of bookkeeping, and given names and types."""

import re
from collections.abc import Iterator

from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.json_records import has_key
from graphwriter.data.readers.rdf import wikidata_json  # noqa: F401  Importing it registers its format.
from graphwriter.data.readers.rdf.description import examples_of, plain_graph
from graphwriter.data.readers.rdf.graph import Account
from graphwriter.data.readers.rdf.parsing import parse

_COMMENTS = r"(?:#.*\n\s*)*"
_NODE = r"(?:<[^<>\s]*>|_:\S+)"
_TURTLE = rf"{_COMMENTS}(?:(?i:@?prefix\s+\S*:\s*<|@?base\s+<)|{_NODE}\s+(?:<\w+:|a\s)|<\w+://[^<>\s]*><)"


def _register(name: str, *suffixes: str, signature: str | None = None) -> None:
    @file_format(name, *suffixes, signature=signature, selects_entities=True)
    def read_rdf(source: InputFile) -> Iterator[Example]:
        account = Account()
        # Protégé saves Turtle as .owl too.
        syntax = "turtle" if name == "rdfxml" and re.match(_TURTLE, source.head) else name
        with collector_paused():
            graphs = {graph: plain_graph(statements, account) for graph, statements in parse(source, syntax).items()}
        yield from examples_of(graphs, account, source.name, source.options)


# Turtle includes N-Triples, so its signature covers both.
_register("turtle", ".ttl", signature=_TURTLE)
_register("ntriples", ".nt")
_register("nquads", ".nq")
_register("trig", ".trig")
_register("rdfxml", ".rdf", ".owl", ".xml", signature=r"(?s)<.*http://www.w3.org/1999/02/22-rdf")
_register("jsonld", ".jsonld", ".json", signature=has_key("@context", "@graph", "@id"))
