"""Statements that are about the data set, its pages and its ontology, and not about the world."""

from functools import lru_cache

from graphwriter.data.readers.rdf import terms
from graphwriter.data.readers.rdf.graph import Graph
from graphwriter.data.readers.rdf.terms import OWL, RDF, RDFS, SCHEMA, TYPE, Literal, Statement, Term, local_name
from graphwriter.data.readers.rdf.wikidata import DIRECT, ENTITY, PROPERTY, WIKIBASE
from graphwriter.english.reading import matches
from graphwriter.english.wordlists import tagged

# A node that uses one of these vocabularies describes a dump, a service, a link between data sets or a rule.
_METADATA = (
    "http://www.w3.org/ns/hydra/",
    "http://rdfs.org/ns/void#",
    "http://www.w3.org/ns/sparql-service",
    "http://www.w3.org/2003/11/swrl#",
)
_PROPERTY_KINDS = "Object Datatype Annotation Functional InverseFunctional Transitive Symmetric".split()
_METADATA_CLASSES = (
    *_METADATA,
    *(OWL + name for name in ("Ontology", "Restriction", "Axiom", "Annotation")),
    *(f"{OWL}{kind}Property" for kind in _PROPERTY_KINDS),
    *(WIKIBASE + name for name in ("Statement", "Reference", "Property")),
    RDF + "Statement",
    RDF + "Property",
    RDFS + "Datatype",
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

    def __init__(self, graphs: list[Graph]) -> None:
        self._nodes: set[Term] = set()
        self._identifiers: set[str] = set()
        topics = set()
        for graph in graphs:
            metadata = [predicate for predicate in graph.predicates if predicate.startswith(_METADATA)]
            self._nodes.update(subject for subject, _, _ in graph.having(metadata))
            for subject, predicate, value in graph.having({TYPE, SCHEMA + "about", WIKIBASE + "propertyType"}):
                if not isinstance(value, str):
                    continue
                if predicate == TYPE:
                    if value.startswith(_METADATA_CLASSES):
                        self._nodes.add(subject)
                elif value.startswith(ENTITY) and "wiki" in subject:  # A dump, or a Wikipedia page.
                    self._nodes.add(subject)
                    topics.add(value)
                elif value in (WIKIBASE + "ExternalId", WIKIBASE + "CommonsMedia"):
                    self._identifiers.add(DIRECT + local_name(subject))
        self.topic = topics.pop() if len(topics) == 1 else None

    def removed_from(self, statements: list[Statement]) -> list[Statement]:
        nodes = self._nodes
        if nodes:
            statements = [s for s in statements if s[0] not in nodes and s[2] not in nodes]
        predicates = {predicate for _, predicate, _ in statements}
        dropped = {p for p in predicates if p in self._identifiers or _is_bookkeeping(p)}
        doubtful = {TYPE, terms.SUBCLASS, *(p for p in predicates if p.lower().endswith("id"))}
        return [s for s in statements if s[1] not in dropped and not (s[1] in doubtful and _says_nothing(*s))]


@lru_cache(maxsize=1 << 14)
def _is_bookkeeping(predicate: str) -> bool:
    if predicate.startswith(PROPERTY):
        return not predicate.startswith(DIRECT) or predicate.removeprefix(DIRECT) in tagged("rdf")["wikimedia"]
    name = terms.words(local_name(terms.parts(predicate)[0]))
    return predicate.startswith(_PREDICATES) or matches("page", name)


def _says_nothing(subject: str, predicate: str, value: Term) -> bool:
    """Whether it gives a class that everything has, or the subject's own key."""
    if predicate == TYPE:
        return isinstance(value, str) and _is_empty_class(value)
    if predicate == terms.SUBCLASS:
        return value == OWL + "Thing"
    return isinstance(value, Literal) and value.value == local_name(subject)


@lru_cache(maxsize=1 << 14)
def _is_empty_class(iri: str) -> bool:
    return iri.startswith(_EMPTY_CLASSES) or local_name(iri) in _TOP_CLASSES
