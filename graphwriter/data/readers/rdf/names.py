"""Readable names for RDF nodes and predicates."""

import re
from collections import Counter
from collections.abc import Mapping

from graphwriter.data.readers.rdf import terms, wikidata
from graphwriter.data.readers.rdf.literals import literal_text
from graphwriter.data.readers.rdf.terms import SCHEMA, Statement, Term, canonical, local_name, words

# In order of preference.
LABEL_PREDICATES = (
    terms.RDFS + "label",
    terms.SKOS + "prefLabel",
    SCHEMA + "name",
    terms.FOAF + "name",
    terms.DCTERMS + "title",
    terms.DC + "title",
    SCHEMA + "headline",
)
_WORDING = terms.wordings("predicate")
_ADDRESS_PREDICATE = re.compile(r"(?i)\b(?:home ?page|web ?site|url|weblog)\b")
_OPAQUE_NAME = re.compile(
    r"^[\W\d_]*$"  # No letters.
    r"|^(?:[A-Za-z]|[a-z]{2,4})[_.-]?\d+$|\d{5}"  # Q42, org17, GO_0008150.
    r"|^(?=.*\d)[\da-fA-F-]{12,}$|^[mg]\.0"  # Hashes, UUIDs and Freebase keys.
    r"|[?=]|\.(?:html?|php|jpe?g|png|svg|gif|pdf|rdf)$"  # Documents.
)
_LANGUAGE_CODE = re.compile(r"/(?:lingvo|iso639[^/]*)/\w+$")
_RELATIVE_LINK = re.compile(r"/\S+\.html?")


class Names:
    """
    Attributes:
        language: The one chosen, else English if there is any, else the most used.
    """

    def __init__(self, statements: list[Statement], given: Mapping[str, str], language: str | None) -> None:
        used = Counter(value.language.partition("-")[0] for *_, value in statements if value.language)
        self.language = (language or ("en" if "en" in used or not used else used.most_common(1)[0][0])).lower()
        # `wd:Q5` is looked up as `Q5`.
        self._given = {canonical(re.sub(r"^[\w-]*:(?=[^/:]+$)", "", key)): name for key, name in given.items()}
        self._given.update(given)
        self._labels: dict[Term, Term] = {}
        labels = [s for s in statements if s.predicate in LABEL_PREDICATES and s.object.kind == "literal"]
        labels.sort(key=lambda s: (self.distance(s.object), LABEL_PREDICATES.index(s.predicate)))
        for subject, _, label in labels:
            if label.value.strip():
                self._labels.setdefault(subject, label)

    def distance(self, literal: Term) -> int:
        """0 for the chosen language or none, 1 for a regional form of it, 2 for English, 3 for the rest."""
        if literal.language in (self.language, "", "mul"):
            return 0
        base = literal.language.partition("-")[0]
        return 1 if base == self.language.partition("-")[0] else 2 if base == "en" else 3

    def node(self, term: Term) -> str | None:
        """None for a node that has only an opaque identifier, or none at all."""
        if term.kind == "literal":
            return self._literal(term)
        return self._name(term, _readable_local_name(term.value) if term.kind == "iri" else None)

    def kind(self, term: Term) -> str | None:
        """The name of a class, as a common noun."""
        name = self.node(term)
        return words(name) if name and name == local_name(term.value) else name

    def predicate(self, iri: str, value: Term) -> str | None:
        if given := self._from_map(iri):
            return given
        if iri in _WORDING:
            return _WORDING[iri]
        if iri == terms.DCTERMS + "subject" and "/Category:" in value.value:
            return "category"
        name = local_name(iri)
        if iri.startswith(wikidata.DIRECT):
            known = wikidata.PROPERTY_NAMES.get(name)
            label = self._name(Term("iri", wikidata.ENTITY + name), known)
            return known if known and self.language == "en" else label
        return self._name(Term("iri", iri), None if _OPAQUE_NAME.search(name) else words(name))

    def value(self, term: Term, predicate: str) -> str | None:
        """The name of an object, which for a home page or a mailbox is its address."""
        if term.kind == "iri" and term.value.startswith(("mailto:", "tel:")):
            return term.value.partition(":")[2]
        if term.kind != "blank" and _ADDRESS_PREDICATE.search(predicate):
            return term.value
        return self.node(term)

    def _name(self, term: Term, fallback: str | None) -> str | None:
        label = self._labels.get(term)
        if term.kind == "iri" and (given := self._from_map(term.value)):
            return given
        if label and (self.distance(label) < 2 or not fallback):
            return label.value.strip()
        return fallback

    def _from_map(self, iri: str) -> str | None:
        keys = (iri, "/".join(iri.split("/")[-2:]), local_name(iri))
        return next((self._given[key] for key in keys if key in self._given), None)

    def _literal(self, term: Term) -> str | None:
        # JSON-LD often holds links, and members of schema.org's enumerations, as plain strings.
        if canonical(term.value).startswith(SCHEMA):
            return words(local_name(term.value))
        if _RELATIVE_LINK.fullmatch(term.value):
            return self._from_map(term.value)
        return literal_text(term, self.language) or None


def _readable_local_name(iri: str) -> str | None:
    name = local_name(iri)
    if iri.startswith(SCHEMA):
        return words(name)
    # DBpedia's names are page titles, such as U2 and 1984, apart from its numbered helper nodes.
    if "dbpedia.org/resource/" in iri:
        is_opaque = re.search(r"__\d+$", name)
    else:
        is_opaque = _OPAQUE_NAME.search(name) or _LANGUAGE_CODE.search(iri)
    return None if is_opaque else name.replace("_", " ").strip() or None
