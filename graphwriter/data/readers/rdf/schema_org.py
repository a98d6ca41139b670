"""The values that schema.org writes as untyped text or as small nodes: durations and measures."""

from collections import defaultdict

from graphwriter.data.readers.rdf.graph import Details, Graph
from graphwriter.data.readers.rdf.terms import SCHEMA, TYPE, XSD, Literal, Measure, Term, is_blank, wordings

_DURATIONS = {SCHEMA + name for name in "duration cookTime prepTime totalTime performTime timeRequired".split()}
_MEASURES = {SCHEMA + name for name in ("PropertyValue", "QuantitativeValue", "MonetaryAmount")}
_UNITS = (SCHEMA + "unitText", SCHEMA + "currency", SCHEMA + "unitCode")


def resolve_schema_values(graph: Graph) -> None:
    if graph.predicates.isdisjoint({SCHEMA + "value", *_DURATIONS}):
        return
    values = {value for _, _, value in graph.statements}
    nodes: dict[Term, Details] = {
        node: defaultdict(list)
        for node, _, kind in graph.having({TYPE})
        if kind in _MEASURES and is_blank(node) and node in values
    }
    for subject, predicate, value in graph.statements:
        if subject in nodes and predicate != TYPE:
            nodes[subject][predicate].append(value)
    measures = {node: measure for node, details in nodes.items() if (measure := _measure(details))}
    graph.take(measures)
    for index, (subject, predicate, value) in enumerate(graph.statements):
        if value in measures:
            graph.statements[index] = subject, predicate, measures[value]
        elif predicate in _DURATIONS and isinstance(value, Literal) and value.value.startswith("P"):
            graph.statements[index] = subject, predicate, Literal(value.value, "", XSD + "duration")


def _measure(details: Details) -> Measure | None:
    """None if the node says more than a value, its unit and its name, or has a unit code that is not known."""
    texts = {
        key: value.value.strip() for key, [value, *more] in details.items() if isinstance(value, Literal) and not more
    }
    if len(texts) < len(details) or not texts.get(SCHEMA + "value"):
        return None
    if texts.keys() - {SCHEMA + "value", SCHEMA + "name", *_UNITS}:
        return None
    text, currency, code = (texts.get(key, "") for key in _UNITS)
    unit = text or currency or (wordings("code").get(code) if code else "")
    return (
        None
        if unit is None
        else Measure(texts[SCHEMA + "value"], unit and Literal(unit), texts.get(SCHEMA + "name", ""))
    )
