"""RDF terms as plain values."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from graphwriter.data.typed import Alternatives, Date, Series

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
FOAF = "http://xmlns.com/foaf/0.1/"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
SCHEMA = "http://schema.org/"
TYPE = RDF + "type"
SUBCLASS = RDFS + "subClassOf"
# Relative identifiers are resolved against this, and not the file's path, which is no part of the data.
BASE = "http://base.invalid/"
BLANK = "_:"

_OWN_FRAGMENTS = ("#this", "#me", "#id", "#it", "#i", "#about")


class Literal(NamedTuple):
    """A string, with or without a language, has no `datatype`."""

    value: str
    language: str = ""
    datatype: str = ""


@dataclass(frozen=True)
class Measure:
    """`unit` is a node or a name, "" for a plain count, or None if it is unknown. `of` names what is measured."""

    amount: str
    unit: "str | Literal | None"
    of: str = ""


@dataclass(frozen=True)
class Group:
    """Several terms as one value."""

    kind: type[Alternatives] | type[Series]
    members: tuple["Term", ...]


@dataclass(frozen=True)
class Quoted:
    """A statement that is mentioned, and not made."""

    statement: "Statement"


# A node is a string: its IRI, or `BLANK` and an id. A predicate is an IRI, or one from `modified`.
Term = str | Literal | Date | Measure | Group | Quoted
Statement = tuple[str, str, Term]


def is_blank(term: Term) -> bool:
    return isinstance(term, str) and term.startswith(BLANK)


def modified(iri: str, *, before: str = "", after: str = "") -> str:
    """A predicate that is named as `iri` is, with words around its name. `parts` takes it apart."""
    return f"{iri}\0{before}\0{after}"


def parts(predicate: str) -> list[str]:
    """The IRI of a predicate, the words before its name and those after."""
    return f"{predicate}\0\0".split("\0")[:3]


def canonical(iri: str) -> str:
    """schema.org is written both with http and with https."""
    return iri.replace("https://schema.org/", SCHEMA, 1)


def local_name(iri: str) -> str:
    # A DBpedia name can hold slashes, as in AC/DC.
    if "dbpedia.org/resource/" in iri:
        return unquote(iri.partition("dbpedia.org/resource/")[2]).removeprefix("Category:")
    # A fragment such as #this or #me stands for the thing that its document is named after.
    path = (iri.rpartition("#")[0] if iri.endswith(_OWN_FRAGMENTS) else iri).rstrip("/#")
    return unquote(path.rpartition("/")[2].rpartition("#")[2] if "/" in path else path.rpartition(":")[2])


def words(name: str) -> str:
    """`birthPlace` and `birth_place` are "birth place". Abbreviations keep their capitals."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])|[_-]", " ", name)
    return " ".join(word if word.isupper() and len(word) > 1 else word.lower() for word in spaced.split())
