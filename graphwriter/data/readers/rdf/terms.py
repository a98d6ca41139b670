"""RDF terms as plain values, so that only the parser needs rdflib."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from graphwriter.english.wordlists import tagged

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


class Term(NamedTuple):
    kind: Literal["iri", "blank", "literal"]
    value: str
    language: str = ""
    datatype: str = ""


class Statement(NamedTuple):
    subject: Term
    predicate: str
    object: Term


def canonical(iri: str) -> str:
    """schema.org is written both with http and with https."""
    return iri.replace("https://schema.org/", SCHEMA, 1)


def local_name(iri: str) -> str:
    # A DBpedia name can hold slashes, as in AC/DC.
    _, is_dbpedia, title = iri.partition("dbpedia.org/resource/")
    if is_dbpedia:
        return unquote(title).removeprefix("Category:")
    # A fragment such as #this or #me stands for the thing that its document is named after.
    path = re.sub(r"#(?:this|me|id|it|i|about)$", "", iri).rstrip("/#")
    return unquote(re.split("[/#]" if "/" in path else ":", path)[-1])


def words(name: str) -> str:
    """`birthPlace` and `birth_place` are "birth place". Abbreviations keep their capitals."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])|[_-]", " ", name)
    return " ".join(word if word.isupper() and len(word) > 1 else word.lower() for word in spaced.split())


def wordings(tag: str) -> dict[str, str]:
    """The English for each identifier under this tag of english/words/rdf.txt."""
    entries = (entry.partition(" ") for entry in tagged("rdf")[tag])
    return {identifier: wording for identifier, _, wording in entries}
