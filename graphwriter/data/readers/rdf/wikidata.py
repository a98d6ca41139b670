"""Wikidata's claims as plain statements: the rules that its JSON and its RDF share, and the RDF form."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphwriter.data.readers.rdf.dates import wikidata_date
from graphwriter.data.readers.rdf.graph import Details, Graph, Reason
from graphwriter.data.readers.rdf.literals import NUMBER, TOKEN
from graphwriter.data.readers.rdf.terms import TYPE, XSD, Literal, Measure, Statement, Term, is_blank
from graphwriter.data.typed import Date, Period
from graphwriter.english.reading import phrase
from graphwriter.english.wordlists import tagged

ENTITY = "http://www.wikidata.org/entity/"
PROPERTY = "http://www.wikidata.org/prop/"
DIRECT = PROPERTY + "direct/"
WIKIBASE = "http://wikiba.se/ontology#"
INSTANCE_OF = DIRECT + "P31"
DEPRECATED, NORMAL, PREFERRED = range(3)

_NO_VALUE = PROPERTY + "novalue/"
_RANKS: dict[Term, int] = {WIKIBASE + "DeprecatedRank": DEPRECATED, WIKIBASE + "PreferredRank": PREFERRED}
_CLAIM = re.compile(re.escape(PROPERTY) + r"(?:direct/|novalue/)?(P\d+)")
_QUALIFIER = re.compile(re.escape(PROPERTY) + r"qualifier/(?:value/)?(P\d+)")
_POINT = re.compile(rf"(?i)Point\(({NUMBER.pattern}) ({NUMBER.pattern})\)")
_START, _END, _POINT_IN_TIME = "P580", "P582", "P585"


class Claim(NamedTuple):
    """A value is None if it is unknown or cannot be said, or if there is none. Qualifiers are by property id."""

    value: Term | None
    rank: float
    qualifiers: dict[str, list[Term | None]]


def stated(graph: Graph, subject: str, property_id: str, claims: list[Claim]) -> list[Statement]:
    """What the claims of one subject and property state. Their periods, and the count of the rest, go to `graph`."""
    best = max([NORMAL, *(claim.rank for claim in claims)])
    harmless, ending = tagged("rdf")["harmless"], tagged("rdf")["ending"]
    found: dict[Statement, list[Period]] = {}
    for value, rank, qualifiers in claims:
        unsaid = qualifiers.keys() - {_START, _END, _POINT_IN_TIME}
        starts, ends, points = (qualifiers.get(key, []) for key in (_START, _END, _POINT_IN_TIME))
        if rank < best:
            graph.left_out[Reason.OUTRANKED] += 1
        elif value is None:
            graph.left_out[Reason.NO_VALUE] += 1
        elif not all(key in harmless or key in ending for key in unsaid) or len(starts) > 1 or len(ends) > 1:
            graph.left_out[Reason.QUALIFIED] += 1
        else:
            graph.left_out[Reason.ANNOTATION] += len(unsaid)
            start, end = (next((time for time in times if isinstance(time, Date)), None) for times in (starts, ends))
            has_ended = end is None and (bool(ends) or not ending.isdisjoint(unsaid))
            days = [] if start or end else [Period(day, day) for day in points if isinstance(day, Date)]
            periods = found.setdefault((subject, DIRECT + property_id, value), [])
            periods += days or [Period(start, end, has_ended)]
    for statement, periods in found.items():
        if Period() not in periods:  # Otherwise one claim states it with no limit in time.
            graph.periods[statement] = tuple(dict.fromkeys(periods))
    return list(found)


def measure(amount: str, unit: str | None) -> Measure | None:
    """`unit` is an entity's IRI, "1" for a count, or None if it is not known."""
    amount = amount.strip().removeprefix("+")
    return Measure(amount, "" if unit in ("1", ENTITY + "Q199") else unit) if NUMBER.fullmatch(amount) else None


def coordinates(latitude: float, longitude: float) -> Literal:
    """Of a place on Earth."""
    north, east = (f"{abs(degrees):.6f}".rstrip("0").rstrip(".") for degrees in (latitude, longitude))
    halves = phrase("south" if latitude < 0 else "north", north), phrase("west" if longitude < 0 else "east", east)
    return Literal(" ".join(halves), "", TOKEN)


def stubs(graph: Graph) -> set[str]:
    """The entities that are there only to name the values of others' claims."""
    described = {subject for subject, _, _ in graph.having([p for p in graph.predicates if p.startswith(DIRECT)])}
    return {s for s, _, _ in graph.statements if s.startswith(ENTITY)} - described if described else set()


def resolve_claims(graph: Graph) -> None:
    """Replace direct values and statement nodes by what they state together.

    A direct value has no rank, period, precision, calendar or unit, so it counts only where no node covers it.
    """
    ids = {predicate: match[1] for predicate in graph.predicates if (match := _CLAIM.fullmatch(predicate))}
    if not ids:
        return
    nodes = [value for _, predicate, value in graph.having(ids) if not predicate.startswith(DIRECT)]
    nodes += [subject for subject, _, _ in graph.having({WIKIBASE + "timeValue", WIKIBASE + "quantityAmount"})]
    details = graph.take(nodes)
    groups: dict[tuple[str, str], tuple[list[Term], list[Term]]] = {}
    order: list[Statement | tuple[str, str]] = []
    for statement in graph.statements:
        subject, predicate, value = statement
        if predicate == TYPE and isinstance(value, str) and value.startswith(_NO_VALUE):
            graph.left_out[Reason.NO_VALUE] += PROPERTY + value.removeprefix(_NO_VALUE) not in ids
        elif predicate in ids:
            if (key := (subject, ids[predicate])) not in groups:
                groups[key] = [], []
                order.append(key)
            groups[key][not predicate.startswith(DIRECT)].append(value)
        else:
            order.append(statement)
    graph.statements = []
    for entry in order:
        if len(entry) == 2:
            graph.statements += stated(graph, *entry, list(_claims(entry[1], *groups.pop(entry), details)))
        else:
            graph.statements.append(entry)
    graph.predicates.update(DIRECT + property_id for property_id in ids.values())


def _claims(property_id: str, direct: list[Term], nodes: list[Term], details: dict[Term, Details]) -> Iterator[Claim]:
    truthy = {_comparable(value): value for value in direct}
    covered: set[Term] = set()
    best: float = NORMAL
    for own in map(details.__getitem__, nodes):
        plain, values = _values(own, "statement", property_id, details)
        if not plain and _NO_VALUE + property_id not in own[TYPE] and len(nodes) == len(direct) == 1:
            plain, values = direct, [_plain_value(direct[0])]  # A query may give a node's qualifiers alone.
        keys = set(map(_comparable, plain))
        covered |= keys
        rank: float = min((_RANKS.get(rank, NORMAL) for rank in own[WIKIBASE + "rank"]), default=NORMAL)
        # A file without ranks still tells which claims are the best.
        if rank != DEPRECATED and (WIKIBASE + "BestRank" in own[TYPE] or not keys.isdisjoint(truthy)):
            rank += 0.5
        best = max(best, rank)
        qualifiers = {match[1] for predicate in own if (match := _QUALIFIER.fullmatch(predicate))}
        by_id = {key: _values(own, "qualifier", key, details)[1] for key in qualifiers}
        yield from (Claim(value, rank, by_id) for value in values or [None])
    yield from (Claim(_plain_value(value), best, {}) for key, value in truthy.items() if key not in covered)


def _values(own: Details, part: str, key: str, details: dict[Term, Details]) -> tuple[list[Term], list[Term | None]]:
    """A node's values as they are written, and as they are meant: from their value nodes, where they have them."""
    plain = list(own.get(f"{PROPERTY}{part}/{key}", []))
    full: dict[Term, Term | None] = {}
    for node in own.get(f"{PROPERTY}{part}/value/{key}", []):
        fields = {k.removeprefix(WIKIBASE): _text(v[0]) for k, v in details.get(node, {}).items() if v}
        if time := fields.get("timeValue"):
            precision = int(fields["timePrecision"]) if fields.get("timePrecision", "").isdecimal() else None
            date = wikidata_date(time, precision, fields.get("timeCalendarModel", ""), is_rdf=True)
            full[_comparable(time)] = date
        elif amount := fields.get("quantityAmount"):
            full[_comparable(amount)] = measure(amount, fields.get("quantityUnit"))
    rest = [_plain_value(value) for value in plain if _comparable(value) not in full] if len(plain) > len(full) else []
    return [*plain, *full], [*full.values(), *rest]


def _plain_value(term: Term) -> Term | None:
    if not isinstance(term, Literal):
        return None if is_blank(term) else term
    if term.datatype == XSD + "dateTime":
        return wikidata_date(term.value, None, "", is_rdf=True)
    if term.datatype in (XSD + "decimal", XSD + "integer"):
        return measure(term.value, None)
    if term.datatype.endswith("wktLiteral"):  # One on another globe starts with that globe's IRI.
        point = _POINT.fullmatch(term.value)
        return coordinates(float(point[2]), float(point[1])) if point else None
    return term._replace(datatype=term.datatype or TOKEN)


def _text(term: Term) -> str:
    return term.value.strip() if isinstance(term, Literal) else str(term)


def _comparable(term: Term) -> Term:
    """The same for a direct value and for its twin in a statement node or a value node."""
    if isinstance(term, Literal) and term.language:
        return term
    return "" if is_blank(term) else _text(term).removeprefix("+")
