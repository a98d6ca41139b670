"""The one way from a user's values to an Example, shared by every file format and Python object."""

import datetime
import numbers
import re
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice, repeat
from typing import Any

from graphwriter.data.example import Example, Triple
from graphwriter.data.limits import MAX_LABEL_CHARACTERS, check_label
from graphwriter.data.typed import Period, TypedValue
from graphwriter.errors import DataError

# Output is one line a graph, and a no-break space would make two entities of one name.
_SPACE_LIKE = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\xa0\u2028\u2029]")
# NUL, the escape that starts a terminal's colour codes, and half of a surrogate pair.
_NOT_TEXT = re.compile(r"[\0\x1b\ud800-\udfff]")


def is_scalar(value: object) -> bool:
    """Whether this is one value, as opposed to a collection of them."""
    return isinstance(value, str | bytes) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


def is_triple(value: object) -> bool:
    """Whether this is meant as one triple: a flat sequence, even one of the wrong length."""
    return isinstance(value, list | tuple) and len(value) > 0 and all(map(is_scalar, value))


def as_text(value: object, role: str, origin: str) -> str:
    """A value as it is printed, on one line. A missing value gives the empty string."""
    if value is None:
        return ""
    if not isinstance(value, str):
        value = _spell(value, role, origin)
    if value.isprintable():
        return value.strip()
    if stray := _NOT_TEXT.search(value):
        raise DataError(f"{origin}: the {role} {reprlib.repr(value)} holds {stray[0]!r}, which is not text")
    return " ".join(filter(None, map(str.strip, _SPACE_LIKE.split(value))))


def _spell(value: object, role: str, origin: str) -> str:
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        # At its usual precision of nanoseconds, a NumPy date would come out as a number.
        scalar: Any = value
        scalar = scalar.astype("datetime64[us]") if type(value).__name__ == "datetime64" else scalar
        # A NumPy number prints in its own precision: float32 0.1 is "0.1".
        value = scalar if isinstance(scalar, numbers.Number) else scalar.item()
    if isinstance(value, bool):
        return str(value).lower()
    if not (value is None or isinstance(value, str | numbers.Number | datetime.date | datetime.time)):
        raise DataError(f"{origin}: the {role} must be text, a number or a date, not {reprlib.repr(value)}")
    if value is None or value != value:
        return ""
    return str(value).removesuffix(" 00:00:00")


def as_label(value: object, role: str, origin: str) -> str:
    return as_labels([value], [role], origin)[0]


def as_labels(values: Collection[Any], roles: Iterable[str], origin: str) -> list[str]:
    """Checked together, since nearly all are plain text and there are a great many."""
    if not values:
        return []
    is_plain = set(map(type, values)) <= {str} and "".join(values).isprintable()
    roles = list(islice(roles, len(values)))
    labels = list(map(str.strip, values) if is_plain else map(as_text, values, roles, repeat(origin)))
    if not all(labels):
        raise DataError(f"{origin}: the {roles[labels.index('')]} is empty")
    check_label(max(labels, key=len), origin)
    return labels


def _is_clean(triple: Iterable[Any]) -> bool:
    """Whether a triple can be kept as it is. A large graph is then checked again without being copied."""
    for part in triple:
        if not (type(part) is str and 0 < len(part) <= MAX_LABEL_CHARACTERS and part.isprintable()):
            return False
        if part[0] == " " or part[-1] == " ":
            return False
    return True


def as_list(value: Any, role: str, origin: str) -> list[Any]:
    if value is None or type(value) is list:
        return value or []
    if is_scalar(value) or isinstance(value, Mapping):
        raise DataError(f"{origin}: {role} must be a list, not {reprlib.repr(value)}")
    return list(value)


def numbered(items: Iterable[Any], noun: str, origin: str) -> Iterator[tuple[str, Any]]:
    """Each item after an origin of its own, such as "a.json, triple 3"."""
    return ((f"{origin}, {noun} {n}", item) for n, item in enumerate(items, 1))


def as_triple(value: Any, origin: str) -> Triple:
    if type(value) in (Triple, tuple, list) and len(value) == 3 and _is_clean(value):
        return value if type(value) is Triple else Triple(*value)
    is_ordered = isinstance(value, list | tuple) or not (is_scalar(value) or isinstance(value, Mapping | Set))
    parts = list(value) if is_ordered else []
    if len(parts) != 3:
        raise DataError(f"{origin}: expected [subject, predicate, object], not {reprlib.repr(value)}")
    return Triple._make(as_labels(parts, Triple._fields, origin))


def make_example(
    origin: str,
    triples: Iterable[Any] = (),
    *,
    entities: Iterable[Any] = (),
    types: Mapping[Any, Any] | None = None,
    title: object = None,
    references: Iterable[Any] = (),
    id: object = None,
    category: object = None,
    part: str | None = None,
    benchmark: str | None = None,
    names: Mapping[str, str] | None = None,
    values: Mapping[Triple, TypedValue] | None = None,
    periods: Mapping[Triple, tuple[Period, ...]] | None = None,
    features: Mapping[str | Triple, Sequence[float]] | None = None,
    node_ids: Mapping[str, str] | None = None,
) -> Example:
    """Check and trim every value. Blank references and types count as absent."""
    kinds = {}
    if types:
        spelt = [as_text(kind, "type", origin) for kind in types.values()]
        kinds = dict(zip(as_labels(types, repeat("entity"), origin), spelt, strict=True))
    example = Example(
        triples=tuple(as_triple(triple, f"{origin}, triple {n}") for n, triple in enumerate(triples, 1)),
        entities=tuple(as_labels(list(entities), repeat("entity"), origin)),
        types={name: kind for name, kind in kinds.items() if kind},
        title=as_text(title, "title", origin) or None,
        references=tuple(filter(None, (as_text(text, "text", origin) for text in references))),
        id=as_text(id, "id", origin) or None,
        category=as_text(category, "category", origin) or None,
        part=part,
        benchmark=benchmark,
        origin=origin,
        features=features or {},
        names=names or {},
        values={as_triple(triple, origin): value for triple, value in (values or {}).items()},
        periods={as_triple(triple, origin): own for triple, own in (periods or {}).items()},
        node_ids=node_ids or {},
    )
    check_label(max([example.title or "", *kinds.values()], key=len), origin)
    if not example.entities and not example.title:
        raise DataError(f"{origin}: there is nothing to describe: no triples, entities or title")
    if strangers := kinds.keys() - set(example.entities):
        raise DataError(f"{origin}: {min(strangers)!r} is given a type but is not an entity of the graph")
    return example
