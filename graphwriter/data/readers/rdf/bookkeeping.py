"""Statements that are about the data set, its pages and its ontology, and not about the world."""

import re

from graphwriter.data.readers.rdf import terms
from graphwriter.data.readers.rdf.terms import OWL, RDF, RDFS, SCHEMA, TYPE, Statement, Term, local_name, words
from graphwriter.data.readers.rdf.wikidata import DIRECT, ENTITY, PROPERTY, WIKIBASE

# A node that uses one of these vocabularies describes a dump, a service or a link between data sets.
_METADATA = ("http://www.w3.org/ns/hydra/", "http://rdfs.org/ns/void#", "http://www.w3.org/ns/sparql-service")
_METADATA_CLASSES = (
    *_METADATA,
    *(OWL + name for name in ("Ontology", "ObjectProperty", "DatatypeProperty", "Restriction", "Axiom")),
    *(WIKIBASE + name for name in ("Statement", "Reference", "Property")),
    RDF + "Statement",
    RDF + "Property",
)
_PREDICATES = (
    OWL,
    WIKIBASE,
    "http://www.w3.org/ns/prov#wasDerivedFrom",
    *(RDFS + name for name in ("seeAlso", "isDefinedBy")),
    *(terms.SKOS + name for name in ("exactMatch", "closeMatch", "inScheme", "hiddenLabel")),
    *(terms.FOAF + name for name in ("page", "isPrimaryTopicOf", "primaryTopic", "mbox_sha1sum")),
    *(SCHEMA + name for name in ("sameAs", "mainEntityOfPage", "breadcrumb", "potentialAction")),
)
_PAGE_FURNITURE = re.compile(r"wiki page .*|(?:image|img|thumbnail|depiction|logo)(?: (?:url|URL|caption|size))?")
# Upper ontologies say that everything is a thing or an agent, and YAGO repeats the categories as classes.
_EMPTY_CLASSES = (
    OWL,
    WIKIBASE,
    RDFS + "Resource",
    "http://www.ontologydesignpatterns.org/",
    "http://dbpedia.org/class/yago/",
    "http://umbel.org/",
)
_TOP_CLASSES = ("Thing", "Agent", "SpatialThing")


class Bookkeeping:
    """
    Attributes:
        topic: The entity that the dump says it is about, if it names exactly one.
    """

    def __init__(self, statements: list[Statement]) -> None:
        self._nodes: set[Term] = set()
        self._identifier_properties: set[str] = set()
        topics = set()
        for subject, predicate, value in statements:
            is_about = predicate == SCHEMA + "about" and value.value.startswith(ENTITY)
            if is_about and subject.kind == "iri" and "wiki" in subject.value:  # A dump, or a Wikipedia page.
                self._nodes.add(subject)
                topics.add(value)
            elif predicate.startswith(_METADATA) or (predicate == TYPE and value.value.startswith(_METADATA_CLASSES)):
                self._nodes.add(subject)
            elif predicate == WIKIBASE + "propertyType" and local_name(value.value) in ("ExternalId", "CommonsMedia"):
                self._identifier_properties.add(DIRECT + local_name(subject.value))
        self.topic = topics.pop() if len(topics) == 1 else None

    def __contains__(self, statement: Statement) -> bool:
        subject, predicate, value = statement
        if subject in self._nodes or value in self._nodes:
            return True
        if predicate == TYPE:
            return value.value.startswith(_EMPTY_CLASSES) or local_name(value.value) in _TOP_CLASSES
        if predicate.startswith(PROPERTY):
            return not predicate.startswith(DIRECT) or predicate in self._identifier_properties
        name = words(local_name(predicate))
        is_own_key = name.lower().endswith("id") and value.value == local_name(subject.value)
        return predicate.startswith(_PREDICATES) or is_own_key or bool(_PAGE_FURNITURE.fullmatch(name))
