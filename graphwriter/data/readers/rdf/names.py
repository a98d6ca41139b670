"""Readable names for RDF nodes, predicates and values."""

import re
from collections import Counter
from functools import cache, lru_cache

from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.rdf import terms, wikidata
from graphwriter.data.readers.rdf.dates import date_text
from graphwriter.data.readers.rdf.graph import Graph
from graphwriter.data.readers.rdf.literals import MARKUP, NUMBER, Value, as_name, literal_value
from graphwriter.data.readers.rdf.terms import (
    BLANK,
    SCHEMA,
    Group,
    Literal,
    Measure,
    Term,
    canonical,
    local_name,
    words,
)
from graphwriter.data.typed import Alternatives, Date, Quantity
from graphwriter.data.validation import as_text
from graphwriter.english.nouns import as_common_noun, plural, singular
from graphwriter.english.reading import is_unit, phrase, wikidata_labels, wordings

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
MOST_CACHED = 1 << 17
_OPAQUE_NAME = re.compile(
    r"[\W\d_]*$"  # No letters.
    r"|(?:[A-Za-z]|[a-z]{2,4})[_.-]?\d+$|.*\d{5}"  # Q42, org17, GO_0008150.
    r"|(?=.*\d)[\da-fA-F-]{12,}$|[mg]\.0"  # Hashes, UUIDs and Freebase keys.
    r"|.*(?:[?=]|\.(?:html?|php|jpe?g|png|svg|gif|pdf|rdf)$)"  # Documents.
)
_LANGUAGE_CODE = re.compile(r"/(?:lingvo|iso639[^/]*)/\w+$")
_RELATIVE_LINK = re.compile(r"/\S+\.html?")
_UNIT_VOCABULARY = re.compile(r"dbpedia\.org/datatype/|/units?[/#]|units-of-measure")
_STANDARD_TYPES = (terms.XSD, terms.RDF, SCHEMA)
_NO_VALUE: Value = "", None


class Names:
    """Each name is one line of text, or empty for what has only an opaque identifier or none.

    Attributes:
        language: The one chosen, else English if there is any, else the most used.
        distances: For each language of the file: 0 for `language` or none, 1 for a regional form of it,
            2 for English and 3 for the rest.
        classes: The nodes that are named by common nouns.
    """

    def __init__(self, graphs: list[Graph], origin: str, options: ReadOptions) -> None:
        self._origin = origin
        tags = Counter(value.language for graph in graphs for _, _, value in graph.statements if type(value) is Literal)
        used: Counter[str] = Counter()
        for tag in tags.keys() - {"", "mul", "x-default"}:
            used[tag.partition("-")[0]] += tags[tag]
        commonest = "en" if "en" in used else max(sorted(used), key=used.__getitem__, default="en")
        self.language = (options.language or commonest).lower()
        self._is_english = self.language.partition("-")[0] == "en"
        self.distances = {tag: self._distance(tag) for tag in tags}
        self.classes = {node for graph in graphs for node in graph.classes}
        # `wd:Q5` is looked up as `Q5`.
        self._given = {canonical(re.sub(r"^[\w-]*:(?=[^/:]+$)", "", key)): name for key, name in options.labels.items()}
        self._given.update(options.labels)
        labels = [
            ((self.distances[label.language], label.language == "mul", LABEL_PREDICATES.index(predicate)), node, label)
            for graph in graphs
            for node, predicate, label in graph.having(LABEL_PREDICATES)
            if type(label) is Literal and 0 < len(label.value.strip()) <= MAX_LABEL_CHARACTERS
        ]
        labels.sort(key=lambda entry: entry[0])
        self._labels = {node: label for _, node, label in reversed(labels)}
        # A file names the same few nodes and predicates again and again.
        self.node = lru_cache(maxsize=MOST_CACHED)(self._node)
        self.kind, self.predicate, self.unit = cache(self._kind), cache(self._predicate), cache(self._unit)

    def value(self, term: Term) -> Value:
        """The string and type of an object. The string is empty if any part of it has no name."""
        if type(term) is Literal:
            text, typed = self._literal(term)
        elif isinstance(term, str):
            # A label is a name even if it is "1984" or "Yes". An IRI such as :unknown or :true means what it says.
            name = self.node(term)
            return as_name(name) if term in self._labels and not name.islower() else (name, None)
        elif isinstance(term, Date):
            return date_text(term, self._is_english), term
        elif isinstance(term, Measure):
            text, typed = self._measure(term)
        else:
            return self._group(term) if isinstance(term, Group) else _NO_VALUE
        return self.one_line(text), typed

    def one_line(self, text: str) -> str:
        return text.strip() if text.isprintable() else as_text(text, "value", self._origin)

    def lacks_unit(self, term: Term) -> bool:
        """Whether it is a measure without its unit, or a number whose datatype is not known to be a unit or not."""
        if not isinstance(term, Literal):
            return isinstance(term, Measure) and term.unit is None
        is_unknown = not term.datatype.startswith(_STANDARD_TYPES) and not self.unit(term.datatype)
        return is_unknown and NUMBER.fullmatch(term.value.strip()) is not None

    def _distance(self, tag: str) -> int:
        if tag in (self.language, "", "mul", "x-default"):
            return 0
        base = tag.partition("-")[0]
        return 1 if base == self.language.partition("-")[0] else 2 if base == "en" else 3

    def _node(self, node: str) -> str:
        name = self._label(node)
        if not name and not node.startswith(BLANK):
            name = _readable_local_name(node)
        name = name or self._label(node, in_any_language=True)
        if node in self.classes:
            name = words(name) if name == local_name(node) else as_common_noun(name) if self._is_english else name
        return self.one_line(name)

    def _kind(self, term: Term) -> str:
        """The name of a class, as a common noun."""
        name = self.value(term)[0]
        return words(name) if isinstance(term, str) and name == local_name(term) else name

    def _predicate(self, predicate: str) -> str:
        iri, before, after = terms.parts(predicate)
        node, local = iri, local_name(iri)
        preferred, fallback = wordings("predicate").get(iri), "" if _OPAQUE_NAME.match(local) else words(local)
        if iri.startswith(wikidata.DIRECT):
            node, known = wikidata.ENTITY + local, wordings("property").get(local)
            preferred = known if self.language == "en" else None
            fallback = known or wikidata_labels().get(local, "")
        name = self._from_map(iri) or preferred or self._label(node) or fallback
        name = name or self._label(node, in_any_language=True)
        return name and self.one_line(before + name + after)

    def _label(self, node: str, *, in_any_language: bool = False) -> str:
        if self._given and not node.startswith(BLANK) and (given := self._from_map(node)):
            return given
        label = self._labels.get(node)
        if not label or not (in_any_language or self.distances[label.language] < 2):
            return ""
        return literal_value(label, False)[0] if label.datatype in MARKUP else label.value

    def _from_map(self, iri: str) -> str:
        keys = (iri, "/".join(iri.split("/")[-2:]), local_name(iri))
        return next((self._given[key] for key in keys if key in self._given), "")

    def _literal(self, literal: Literal) -> Value:
        text, _, datatype = literal
        if len(text) > MAX_LABEL_CHARACTERS:
            return text, None
        # JSON-LD often holds links, and members of schema.org's enumerations, as plain strings.
        if "/" in text and canonical(text).startswith(SCHEMA):
            return words(local_name(text)), None
        if "/" in text and _RELATIVE_LINK.fullmatch(text):
            return self._from_map(text), None
        if not datatype:
            return text, None
        text, typed = literal_value(literal, self._is_english)
        if (unit := self.unit(datatype)) and NUMBER.fullmatch(text):
            amount = text.removeprefix("+")
            return f"{amount} ({unit})", Quantity(amount, singular(unit)) if is_unit(unit) else None
        return text, typed

    def _unit(self, datatype: str) -> str:
        """The unit that a datatype stands for, if it is known to be one."""
        if datatype.startswith(_STANDARD_TYPES):
            return ""
        name = self._label(datatype) or ("" if _OPAQUE_NAME.match(local := local_name(datatype)) else words(local))
        return name if self._from_map(datatype) or _UNIT_VOCABULARY.search(datatype) or is_unit(name) else ""

    def _measure(self, measure: Measure) -> Value:
        amount, unit = measure.amount, measure.unit or ""
        if isinstance(unit, Literal):
            unit = unit.value
        elif unit:
            key = local_name(unit)
            unit = wordings("unit").get(key) or self._label(unit) or wikidata_labels().get(key) or self.node(unit)
            if not unit:
                return _NO_VALUE
        is_noun = self._is_english and len(unit) > 2 and unit not in wordings("unit").values()
        is_noun = is_noun and (isinstance(measure.unit, str) or unit in wordings("code").values())
        is_number = NUMBER.fullmatch(amount)
        text = f"{amount} {plural(unit) if is_noun and is_number and amount != '1' else unit}".strip()
        if measure.of:
            return f"{measure.of} ({text})", None
        return text, Quantity(amount, self.one_line(unit)) if is_number else None

    def _group(self, group: Group) -> Value:
        texts = [self.value(member)[0] for member in group.members]
        if not all(texts):
            return _NO_VALUE
        items = tuple(f"({t})" if isinstance(m, Group) else t for m, t in zip(group.members, texts, strict=True))
        separator = f" {phrase('or')} " if group.kind is Alternatives else "; " if ", " in "".join(items) else ", "
        return separator.join(items), group.kind(items)


def _readable_local_name(iri: str) -> str:
    name = local_name(iri)
    if iri.startswith(SCHEMA):
        return words(name)
    # DBpedia's names are page titles, such as U2 and 1984, apart from its numbered helper nodes.
    if "dbpedia.org/resource/" in iri:
        is_opaque = re.search(r"__\d+$", name)
    else:
        is_opaque = _OPAQUE_NAME.match(name) or _LANGUAGE_CODE.search(iri)
    return "" if is_opaque or len(name) > MAX_LABEL_CHARACTERS else name.replace("_", " ").strip()
