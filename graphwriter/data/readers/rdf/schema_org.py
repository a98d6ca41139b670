"""The values that schema.org writes as untyped text or as small nodes: durations, measures and addresses."""

from collections import defaultdict

from graphwriter.data.readers.rdf.graph import Details, Graph
from graphwriter.data.readers.rdf.terms import SCHEMA, TYPE, XSD, Literal, Measure, Term, is_blank
from graphwriter.english.dates import YEAR
from graphwriter.english.reading import wordings

_DURATIONS = {SCHEMA + name for name in "duration cookTime prepTime totalTime performTime timeRequired".split()}
_VALUE_TYPES = {SCHEMA + name for name in ("PropertyValue", "QuantitativeValue", "MonetaryAmount", "PostalAddress")}
_ADDRESS = [SCHEMA + name for name in "streetAddress addressLocality addressRegion postalCode addressCountry".split()]
_UNITS = (SCHEMA + "unitText", SCHEMA + "currency", SCHEMA + "unitCode")


def resolve_schema_values(graph: Graph) -> None:
    if graph.predicates.isdisjoint({SCHEMA + "value", *_ADDRESS, *_DURATIONS}):
        return
    values = {value for _, _, value in graph.statements}
    nodes: dict[Term, Details] = {
        node: defaultdict(list)
        for node, _, kind in graph.having({TYPE})
        if kind in _VALUE_TYPES and is_blank(node) and node in values
    }
    for subject, predicate, value in graph.statements:
        if subject in nodes and predicate != TYPE:
            nodes[subject][predicate].append(value)
    merged = {node: one for node, details in nodes.items() if (one := _as_one_value(details))}
    graph.take(merged)
    for index, (subject, predicate, value) in enumerate(graph.statements):
        if value in merged:
            graph.statements[index] = subject, predicate, merged[value]
        elif predicate in _DURATIONS and isinstance(value, Literal) and value.value.startswith("P"):
            graph.statements[index] = subject, predicate, Literal(value.value, "", XSD + "duration")


def _as_one_value(details: Details) -> Measure | Literal | None:
    """None if the node says more than an address or a named amount, or has a unit code that is not known."""
    texts = {
        key: value.value.strip() for key, [value, *more] in details.items() if isinstance(value, Literal) and not more
    }
    if len(texts) < len(details):
        return None
    if texts and texts.keys() <= set(_ADDRESS):
        return Literal(", ".join(filter(None, map(texts.get, _ADDRESS))))
    if not texts.get(SCHEMA + "value") or texts.keys() - {SCHEMA + "value", SCHEMA + "name", *_UNITS}:
        return None
    if len(texts) == 1 and YEAR.fullmatch(texts[SCHEMA + "value"]):  # It may be no amount.
        return Literal(texts[SCHEMA + "value"])
    text, currency, code = (texts.get(key, "") for key in _UNITS)
    unit = text or currency or (wordings("code").get(code) if code else "")
    return (
        None
        if unit is None
        else Measure(texts[SCHEMA + "value"], unit and Literal(unit), texts.get(SCHEMA + "name", ""))
    )
