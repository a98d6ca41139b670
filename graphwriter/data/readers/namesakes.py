"""Keys that tell apart the entities of one name: "Paris" and "Paris (2)"."""

from collections.abc import Callable, Container, Hashable


class Namesakes:
    """Gives two nodes one key only if they have one name and one identity. The first keeps the plain name.

    Args:
        identity: Equal for the nodes that are one entity. It is asked only about those that share a name.
        reserved: Names that are still to come, and so are not to be made by numbering.

    Attributes:
        names: The name of each key that stands for a namesake.
    """

    def __init__(self, identity: Callable[[str], Hashable] = str, reserved: Container[str] = ()) -> None:
        self.names: dict[str, str] = {}
        self._identity, self._reserved = identity, reserved
        self._holders: dict[str, str] = {}
        self._keys: dict[str, dict[Hashable, str]] = {}
        self._last_numbers: dict[str, int] = {}

    def key(self, name: str, node: str) -> str:
        first = self._holders.setdefault(name, node)
        if first == node:
            return name
        if name not in self._keys:
            self._keys[name] = {self._identity(first): name}
        keys, identity = self._keys[name], self._identity(node)
        if identity not in keys:
            number = self._last_numbers.get(name, 1) + 1
            while (key := f"{name} ({number})") in self._holders or key in self._reserved:
                number += 1
            keys[identity], self._holders[key], self._last_numbers[name] = key, node, number
            self.names[key] = name
            self.names.setdefault(name, name)
        return keys[identity]
