"""States that are nested tuples, lists and dicts. Whatever else they hold is a leaf."""

from collections.abc import Callable, Iterable
from typing import Any


def map_leaves(function: Callable[[Any], Any], nested: Any) -> Any:
    """The same nesting, with `function` of each leaf."""
    if isinstance(nested, tuple | list):
        # A named tuple is built from a list by its `_make`.
        return getattr(nested, "_make", type(nested))([map_leaves(function, part) for part in nested])
    if isinstance(nested, dict):
        return {key: map_leaves(function, part) for key, part in nested.items()}
    return function(nested)


def leaves_of(nested: Any) -> list[Any]:
    leaves: list[Any] = []
    map_leaves(leaves.append, nested)
    return leaves


def with_leaves(nested: Any, leaves: Iterable[Any]) -> Any:
    """The same nesting with other leaves, in the order of `leaves_of`."""
    remaining = iter(leaves)
    return map_leaves(lambda _: next(remaining), nested)
