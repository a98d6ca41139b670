"""The string that stands for each node in one example: "Paris (2)" for a namesake, "the address of Ada" if unnamed."""

from collections import Counter
from collections.abc import Callable, Container, Hashable

from graphwriter.data.readers.namesakes import Namesakes
from graphwriter.data.readers.rdf.names import Names
from graphwriter.data.readers.rdf.terms import TYPE, Statement, Term, is_blank, parts
from graphwriter.english.reading import phrase, role_noun

_LONGEST_OWNER = 80  # Names would otherwise grow with each level of nesting.


class Keys(dict[str, str]):
    """The key of each node, as `Namesakes` gives it. A node without a name has the empty key.

    Attributes:
        spoken: The name of each key that stands for a namesake.
    """

    def __init__(self, names: Names, identity: Callable[[str], Hashable]) -> None:
        self._names = names
        self._namesakes = Namesakes(identity)
        self.spoken = self._namesakes.names

    def __missing__(self, node: str) -> str:
        return self._add(node, self._names.node(node))

    def _add(self, node: str, name: str) -> str:
        self[node] = key = name and self._namesakes.key(name, node)
        return key

    def name_unnamed(self, statements: list[Statement], unnamed: Container[str]) -> set[Statement]:
        """Name these subjects after their places in the graph, and return the statements that the names repeat.

        A statement that leads to a node must come before the node's own.
        """
        nodes = dict.fromkeys(subject for subject, _, _ in statements if subject in unnamed)
        if not nodes:
            return set()
        links: dict[Term, Statement] = {}
        typings: dict[str, Statement] = {}
        has_facts = set()
        for statement in statements:
            subject, predicate, value = statement
            if value in nodes:
                links.setdefault(value, statement)
            if predicate != TYPE:
                if is_blank(subject) or subject not in links or value != links[subject][0]:  # More than a link back.
                    has_facts.add(subject)
            elif subject in nodes and self._names.kind(value):
                typings.setdefault(subject, statement)
        if (main := statements[0][0]) not in nodes:
            self._add(main, self._names.node(main))  # It keeps its plain name.
        implied: set[Statement | None] = set()
        uses: Counter[str] = Counter()
        for node in nodes:
            link, typing = links.get(node), typings.get(node)
            kind = self._names.kind(typing[2]) if typing else ""
            owner = self[link[0]] if link and (link[0] in self or link[0] not in nodes) else ""
            role = role_noun(self._names.predicate(link[1]), kind) if link and not any(parts(link[1])[1:]) else ""
            if owner and role and node in has_facts and len(owner) <= _LONGEST_OWNER:
                form, noun = "part", role
                implied |= {link, typing if kind == role else None}
            elif is_blank(node):
                form, noun, owner = "unnamed" if link else "root", kind or phrase("item"), ""
                implied.add(typing)
            else:
                continue
            first = phrase(form, noun, owner)
            uses[first] += 1
            form = form if uses[first] == 1 else "later-part" if owner else "later-unnamed"
            key = self._add(node, phrase(form, noun, owner, uses[first]))
            if self.spoken.get(owner, owner) != owner:
                self.spoken[key] = phrase(form, noun, self.spoken[owner], uses[first])
        return set(filter(None, implied))
