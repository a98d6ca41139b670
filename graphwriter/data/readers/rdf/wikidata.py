"""What Wikidata's RDF needs beyond other RDF: names for its numbered properties, precisions and units."""

import re
from collections.abc import Callable

from graphwriter.data.readers.rdf.terms import XSD, Statement, Term

ENTITY = "http://www.wikidata.org/entity/"
PROPERTY = "http://www.wikidata.org/prop/"
DIRECT = PROPERTY + "direct/"
WIKIBASE = "http://wikiba.se/ontology#"
INSTANCE_OF = DIRECT + "P31"

# An entity's dump need not hold the labels of its properties. These are the most used ones.
PROPERTY_NAMES = {
    "P17": "country",
    "P19": "birth place",
    "P20": "death place",
    "P21": "gender",
    "P22": "father",
    "P25": "mother",
    "P26": "spouse",
    "P27": "country of citizenship",
    "P30": "continent",
    "P36": "capital",
    "P37": "official language",
    "P38": "currency",
    "P40": "child",
    "P50": "author",
    "P57": "director",
    "P69": "was educated at",
    "P86": "composer",
    "P103": "native language",
    "P106": "occupation",
    "P108": "employer",
    "P112": "founder",
    "P119": "burial place",
    "P123": "publisher",
    "P131": "is located in",
    "P136": "genre",
    "P159": "headquarters",
    "P161": "cast member",
    "P166": "award",
    "P170": "creator",
    "P279": "is a kind of",
    "P361": "is part of",
    "P463": "is a member of",
    "P495": "country of origin",
    "P509": "cause of death",
    "P551": "residence",
    "P569": "birth date",
    "P570": "death date",
    "P571": "inception date",
    "P577": "publication date",
    "P734": "family name",
    "P735": "given name",
    "P742": "pseudonym",
    "P800": "notable work",
    "P856": "website",
    "P1082": "population",
    "P1448": "official name",
    "P1477": "birth name",
    "P2044": "elevation",
    "P2046": "area",
    "P2047": "duration",
    "P2048": "height",
    "P2067": "mass",
    "P3373": "sibling",
}
_UNIT_SYMBOLS = {
    "Q199": "",  # A plain count.
    "Q7727": "min",
    "Q11570": "kg",
    "Q11573": "m",
    "Q174728": "cm",
    "Q712226": "km²",
    "Q828224": "km",
}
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
