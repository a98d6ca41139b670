"""Names for the parts that users swap."""

from collections.abc import Callable

from graphwriter.errors import unknown_name


class Registry[Part](dict[str, Part]):
    def __init__(self, kind: str) -> None:
        self.kind = kind

    def register(self, name: str) -> Callable[[Part], Part]:
        """A decorator. A name can be registered again, as happens when a notebook cell is rerun."""

        def add(part: Part) -> Part:
            self[name] = part
            return part

        return add

    def __missing__(self, name: str) -> Part:
        raise unknown_name(self.kind, name, self)
