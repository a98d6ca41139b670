"""Which statements of a graph go into which example, and in what order."""

from collections import Counter
from collections.abc import Hashable, Iterator

from graphwriter.data.readers.rdf.graph import Graph, Reason
from graphwriter.data.readers.rdf.names import LABEL_PREDICATES, Names
from graphwriter.data.readers.rdf.terms import BLANK, TYPE, Statement, Term
from graphwriter.data.readers.rdf.wikidata import ENTITY, INSTANCE_OF, stubs

TYPINGS = (TYPE, INSTANCE_OF)
# How many statements an entity's example may repeat from unnamed nodes that an earlier example has.
_MOST_REPEATED = 100


class Selection:
    """In each order that it gives, a node's statements come after one that leads to it.

    Attributes:
        unnamed: The subjects that are named after their place in the graph.
    """

    def __init__(self, graph: Graph, names: Names, keep_all: bool) -> None:
        self._graph = graph
        self._names = names
        about: dict[str, list[Statement]] = {subject: [] for subject, _, _ in graph.statements}
        # What a thing is comes before the rest.
        for statement in sorted(graph.statements, key=lambda statement: statement[1] not in TYPINGS):
            about[statement[0]].append(statement)
        self._about = about
        nameless = {node for node in about if not names.node(node)}
        self._links: Counter[Term] = Counter(s[2] for s in (graph.statements if nameless else ()) if s[2] in nameless)
        # An opaque IRI that only one statement leads to is a part of something, as DBpedia's terms of office are.
        self.unnamed = {
            node
            for node in nameless
            if node.startswith(BLANK) or (self._links[node] == 1 and not keep_all and not node.startswith(ENTITY))
        }
        self._drop_cut_off()

    def __contains__(self, node: Term) -> bool:
        return node in self._about

    def _drop_cut_off(self) -> None:
        """Leave out the unnamed nodes that nothing leads to any more, since a text could not say whose they are."""
        queue = [node for node in self._graph.cut_off if node in self.unnamed and not self._links[node]]
        for node in queue:
            for _, _, value in (own := self._about.pop(str(node), [])):
                self._links[value] -= 1
                if value in self.unnamed and not self._links[value]:
                    queue.append(value)
            self._graph.left_out[Reason.NAMELESS] += len(own)

    def content(self, node: str) -> Hashable:
        return frozenset(statement[1:] for statement in self._about.get(node, ()))

    def whole(self) -> list[Statement]:
        """Everything, starting with the named entity that most is said about."""
        waiting = dict(self._about)

        def prominence(node: str) -> tuple[bool, bool, int]:
            return not self._is_inner(node), bool(self._names.node(node)), len(waiting[node])

        ordered: list[Statement] = []
        for root in sorted(waiting, key=prominence, reverse=True):
            start = len(ordered)
            ordered += waiting.pop(root, ())
            while start < len(ordered):
                level, start = ordered[start:], len(ordered)
                for _, _, value in level:
                    if value in waiting:
                        ordered += waiting.pop(value)  # type: ignore[arg-type]
        return ordered

    def around(self, topic: str, *, with_incoming: bool) -> list[Statement]:
        """The statements of one node and of its blank nodes, then perhaps those that point to it."""
        seen = {topic}
        ordered = list(self._about.get(topic, ()))
        for _, _, value in ordered:
            if isinstance(value, str) and value not in seen and (value.startswith(BLANK) or value in self.unnamed):
                seen.add(value)
                ordered += self._about.get(value, ())
        others = [s for s in self._graph.statements if s[0] not in seen and s[0] in self._about]
        incoming = [s for s in others if s[2] == topic] if with_incoming else []
        self._count_others(others, len(incoming))
        return ordered + incoming

    def by_entity(self) -> Iterator[list[Statement]]:
        """The statements of each subject with those of its unnamed nodes, in the file's order."""
        unwanted = stubs(self._graph)
        self._count_others([statement for node in unwanted for statement in self._about.get(node, ())])
        described: set[str] = set()
        for root in sorted(self._about, key=self._is_inner):
            if root in described or root in unwanted:
                continue
            seen, repeated = {root}, 0
            ordered = list(self._about[root])
            for _, _, value in ordered if self.unnamed else ():
                if isinstance(value, str) and value in self.unnamed and value not in seen:
                    own = self._about.get(value, [])
                    repeated += len(own) if value in described else 0
                    if value not in described or repeated <= _MOST_REPEATED:
                        seen.add(value)
                        ordered += own
            described |= seen & self.unnamed
            yield ordered

    def _is_inner(self, node: str) -> bool:
        return node in self.unnamed and self._links[node] > 0

    def _count_others(self, statements: list[Statement], kept: int = 0) -> None:
        # The labels of neighbours are used as their names, so they are not left out.
        self._graph.left_out[Reason.OTHER_ENTITY] += sum(s[1] not in LABEL_PREDICATES for s in statements) - kept
