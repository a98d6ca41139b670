"""Names for the parts that users swap."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from graphwriter.errors import unknown_name

Part = TypeVar("Part")


class Registry(Generic[Part]):
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._parts: dict[str, Part] = {}

    def register(self, name: str) -> Callable[[Part], Part]:
        """A decorator. A name can be registered again, as happens when a notebook cell is rerun."""

        def add(part: Part) -> Part:
            self._parts[name] = part
            return part

        return add

    def __getitem__(self, name: str) -> Part:
        if name not in self._parts:
            raise unknown_name(self.kind, name, self._parts)
        return self._parts[name]

    def __contains__(self, name: object) -> bool:
        return name in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)
