"""Which column of a table of triples is the subject, which the predicate, and so on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from graphwriter.data.example import Triple
from graphwriter.data.readers.cells import FLAGS
from graphwriter.data.readers.table import COLUMNS, WORDS, Column, Table, columns_of, find_column, listed, plain
from graphwriter.english.labels import predicate_words
from graphwriter.errors import DataError

_FAMILIES = [(own["subject"].split(), own["object"].split(), own.get("loose")) for own in COLUMNS["families"]]
_STRICT_SUBJECTS = [name for subjects, _, is_loose in _FAMILIES if not is_loose for name in subjects]
NAMES: dict[str, list[str]] = {
    "subject": [name for subjects, _, _ in _FAMILIES for name in subjects],
    "object": [name for _, objects, _ in _FAMILIES for name in objects],
    **{role: names.split() for role, names in COLUMNS["roles"].items()},
}
"""The column names of each role, best first."""
CLEAR_PREDICATES = frozenset(NAMES["predicate"]) - frozenset(WORDS["vague predicate"])
"""Unlike `type` and `label`, these name nothing but a column of predicates."""
KNOWN = frozenset([*WORDS["edge"], *WORDS["bookkeeping"], *(name for names in NAMES.values() for name in names)])
STATUS_EFFECTS = {word: effect for effect in ("negated", "ended", "unasserted") for word in WORDS[f"status {effect}"]}

Roles = dict[str, int]


class UnclearTable(DataError):
    """A table whose header says neither where its triples are nor what its rows are named."""


def unclear(origin: str, header: Sequence[Column]) -> UnclearTable:
    return UnclearTable(
        f"{origin}: cannot tell what the columns {listed(header)} hold. For a triple in each row, give "
        "--columns subject=NAME,predicate=NAME,object=NAME, or subject=1,predicate=2,object=3 if there is no header. "
        "For an entity in each row, give --name-column NAME"
    )


def positions(header: Sequence[Column], names: Iterable[str]) -> list[int]:
    """Of the columns that have these names, in the order of the names."""
    keys = [column.key for column in header]
    return [keys.index(name) for name in names if name in keys]


@lru_cache(maxsize=1 << 10)
def triple_columns(header: tuple[Column, ...]) -> Roles:
    """The subject, object and predicate, as the whole header names them, or nothing. Bare edges have no predicate."""
    predicates = positions(header, NAMES["predicate"])
    is_vague = not positions(header, CLEAR_PREDICATES)
    unknown = [n for n, column in enumerate(header) if column.key and column.key not in KNOWN]
    names = positions(header, WORDS["name"])

    def ends(subjects: Iterable[str], objects: Iterable[str]) -> list[tuple[int, int]]:
        return [(s, o) for s in positions(header, subjects) for o in positions(header, objects)]

    def is_plausible(subject: int, object_: int) -> bool:
        """In `person,relation,company,from,to` the last two are dates, and `name,type,from,to` lists entities."""
        if is_vague and names and names[0] <= subject:
            return names[0] == subject and bool(predicates) and header[predicates[0]].key not in ("type", "label")
        return sum(n < subject for n in unknown) + (subject > object_) < 2

    strict, loose = (
        [
            pair
            for subjects, objects, is_loose in _FAMILIES
            if bool(is_loose) == kind
            for pair in ends(subjects, objects)
        ]
        for kind in (False, True)
    )
    loose = [pair for pair in loose if is_plausible(*pair)]
    if not predicates:
        edges = [(s, o) for s, o in strict + loose if not unknown and header[o].key not in WORDS["edge"]]
        return dict(zip(("subject", "object"), edges[0], strict=True)) if edges else {}
    objects = [name for name in NAMES["object"] if name not in WORDS["place or time"]]
    mixed = [(s, o) for s, o in ends(_STRICT_SUBJECTS, objects) if s < o]
    rest = [] if unknown else [pair for pair in ends(NAMES["subject"], NAMES["object"]) if is_plausible(*pair)]
    found = strict + mixed + loose + rest
    return {"subject": found[0][0], "object": found[0][1], "predicate": predicates[0]} if found else {}


def names_a_triple(names: Iterable[object]) -> bool:
    return "predicate" in triple_columns(columns_of(names))


def column_roles(table: Table, chosen: Mapping[str, str]) -> Roles:
    """The column of each role: as chosen, else by its name and values. No column has a role chosen as ""."""
    given = {role: _chosen_column(table, name) for role, name in chosen.items() if name}
    roles = dict(given)
    # The chosen columns go by their roles' names, so that the others are matched beside them.
    by_position = {n: Column(role, role if role in Triple._fields else "") for role, n in given.items()}
    header = [by_position.get(n, column) for n, column in enumerate(table.header)]
    found = triple_columns(tuple(header))
    for role in ("subject", "object"):
        if role not in roles and found.get(role) not in (None, *roles.values()):
            roles[role] = found[role]
    if not roles.keys() >= {"subject", "object"}:
        raise unclear(table.name, table.header)
    for role, names in NAMES.items():
        if role not in roles and role not in chosen:
            candidates = [*positions(header, names), *_by_word(header, role)]
            fitting = (n for n in candidates if n not in roles.values() and _fits(table, n, role))
            if (column := next(fitting, None)) is not None:
                roles[role] = column
    for role, column in roles.items():
        if role != "text" and [each.label for each in table.header].count(table.header[column].label) > 1:
            raise DataError(f"{table.name}: more than one column is named {table.header[column].label!r}")
    if "predicate" not in roles and "predicate" not in chosen and any(c.key not in KNOWN for c in header if c.key):
        raise DataError(
            f"{table.name}: no predicate column among {listed(table.header)}. "
            "Name it with --columns predicate=NAME, or give --columns predicate= if the edges have none"
        )
    return roles


def _chosen_column(table: Table, name: str) -> int:
    position = find_column(table.header, name)
    if position is None:
        raise UnclearTable(f"{table.name}: no column {name!r} among {listed(table.header)}")
    return position


def _by_word(header: Sequence[Column], role: str) -> list[int]:
    """Columns such as `date_ended`, and the `label` that marks a triple as true or false."""
    if role == "holds":
        return positions(header, ["label"])
    words = [{word.lower() for word in predicate_words(column.label)} for column in header]
    own = WORDS[role] if role in ("start", "end") else ()
    return [n for n, each in enumerate(words) if each.intersection(own) and each.isdisjoint(WORDS["position"])]


def _fits(table: Table, column: int, role: str) -> bool:
    """Whether its values allow a column the role that its name suggests."""
    key = table.header[column].key
    if role == "predicate" and key in WORDS["vague predicate"]:
        return not {text.lower() for text in table.texts(column)} <= {*WORDS["direction"], *FLAGS, "-1"}
    if (role, key) in (("holds", "label"), ("ended", "ended")):
        return {text.lower() for text in table.texts(column)} <= {*FLAGS, "-1"}
    if role == "status":
        return any(plain(text) in STATUS_EFFECTS for text in table.texts(column))
    if role == "when":
        return any(re.search(r"\d{4}", text) for text in table.texts(column))
    if role in ("start", "end") and not re.search("year|date", key):
        texts = table.texts(column)
        are_places = key in WORDS["place or time"] and not re.search(r"\d", "".join(texts))
        are_offsets = any(text.isdigit() and len(text) < 3 for text in texts)
        return not (are_places or are_offsets)
    return True
