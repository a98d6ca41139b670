"""What Wikidata's RDF needs beyond other RDF: names for its numbered properties, precisions and units."""

import re
from collections.abc import Callable

from graphwriter.data.readers.rdf.terms import XSD, Statement, Term, wordings

ENTITY = "http://www.wikidata.org/entity/"
PROPERTY = "http://www.wikidata.org/prop/"
DIRECT = PROPERTY + "direct/"
WIKIBASE = "http://wikiba.se/ontology#"
INSTANCE_OF = DIRECT + "P31"

PROPERTY_NAMES = wordings("property")
_UNIT_SYMBOLS = wordings("unit")
_PRECISION_TYPES = {"9": XSD + "gYear", "10": XSD + "gYearMonth"}
_VALUE_OF_STATEMENT = re.compile(re.escape(PROPERTY) + r"statement/value/(P\d+)")


def with_precision_and_units(statements: list[Statement], name: Callable[[Term], str | None]) -> list[Statement]:
    """Complete each direct value from its statement node, which is left out later.

    A direct value says 1 January 1979 where only the year is known, and gives a quantity no unit.
    """
    details: dict[Term, dict[str, Term]] = {}
    owners: dict[Term, Term] = {}
    for subject, predicate, value in statements:
        if predicate.startswith(WIKIBASE):
            details.setdefault(subject, {})[predicate.removeprefix(WIKIBASE)] = value
        elif predicate.startswith(PROPERTY + "P"):
            owners[value] = subject
    completed: dict[Statement, Term] = {}
    for node, predicate, value in statements:
        if (match := _VALUE_OF_STATEMENT.fullmatch(predicate)) and node in owners:
            detail = details.get(value, {})
            if plain := detail.get("timeValue") or detail.get("quantityAmount"):
                completed[Statement(owners[node], DIRECT + match[1], plain)] = _complete(plain, detail, name)
    return [statement._replace(object=completed.get(statement, statement.object)) for statement in statements]


def _complete(plain: Term, detail: dict[str, Term], name: Callable[[Term], str | None]) -> Term:
    if unit := detail.get("quantityUnit"):
        symbol = _UNIT_SYMBOLS.get(unit.value.removeprefix(ENTITY))
        text = f"{plain.value.removeprefix('+')} {name(unit) or '' if symbol is None else symbol}"
        return Term("literal", text.strip())
    precision = detail["timePrecision"].value if "timePrecision" in detail else ""
    year = re.match(r"[+-]?\d+", plain.value)
    if year and precision in set("012345678"):  # A decade, a century or longer.
        return Term("literal", f"about {year[0].lstrip('+0')}")
    return plain._replace(datatype=_PRECISION_TYPES.get(precision, plain.datatype))
