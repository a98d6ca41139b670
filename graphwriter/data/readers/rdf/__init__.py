"""RDF as triples that read as prose: parsed by rdflib, stripped of bookkeeping, and given names."""

from collections.abc import Iterator

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.json_records import has_key
from graphwriter.data.readers.rdf.description import describe
from graphwriter.data.readers.rdf.parsing import parse

_COMMENTS = r"(?:#.*\n\s*)*"
_NODE = r"(?:<[^<>\s]*>|_:\S+)"


def _register(name: str, syntax: str, *suffixes: str, signature: str | None = None) -> None:
    @file_format(name, *suffixes, signature=signature, selects_entities=True)
    def read_rdf(source: InputFile) -> Iterator[Example]:
        yield describe(parse(source, syntax), source.name, source.options)


# Turtle includes N-Triples, so its signature covers both.
_register(
    "turtle",
    "turtle",
    ".ttl",
    signature=rf"{_COMMENTS}(?:(?i:@?prefix\s+\S*:\s*<|@?base\s+<)|{_NODE}\s+(?:<\w+:|a\s))",
)
_register("ntriples", "nt", ".nt")
_register("nquads", "nquads", ".nq")
_register("trig", "trig", ".trig")
_register("rdfxml", "xml", ".rdf", ".owl", ".xml", signature=r"(?s)<.*xmlns[:\w]*=.http://www.w3.org/1999/02/22-rdf")
_register("jsonld", "json-ld", ".jsonld", ".json", signature=has_key("@context", "@graph", "@id"))
