"""Lists and containers as values: one statement for each member where that loses nothing, else one for them all."""

import re
from collections import Counter, defaultdict

from graphwriter.data.limits import MAX_NESTING
from graphwriter.data.readers.rdf.graph import Graph, Reason
from graphwriter.data.readers.rdf.literals import NUMBER
from graphwriter.data.readers.rdf.terms import OWL, RDF, TYPE, Group, Literal, Term, is_blank
from graphwriter.data.typed import Alternatives, Series

_MEMBERSHIP = re.compile(re.escape(RDF) + r"(?:first|rest|_\d{1,9})")
_CLASSES = {RDF + name for name in ("List", "Bag", "Seq", "Alt")}
_NIL = RDF + "nil"


class _Containers:
    def __init__(self, graph: Graph) -> None:
        membership = set(filter(_MEMBERSHIP.fullmatch, graph.predicates))
        self._places: dict[Term, list[tuple[int, Term]]] = defaultdict(list, {_NIL: []})
        self._rests: dict[Term, Term] = {}
        self._alternatives = set()
        own = [s for s in graph.having({TYPE, *membership}) if s[1] != TYPE or s[2] in _CLASSES]
        for subject, predicate, value in own:
            places = self._places[subject]
            if predicate == RDF + "rest":
                self._rests[subject] = value
            elif predicate != TYPE:
                places.append((int(predicate.partition("#_")[2] or 0), value))
            elif value == RDF + "Alt":
                self._alternatives.add(subject)
        if removed := set(own):
            graph.statements = [statement for statement in graph.statements if statement not in removed]
        self.nodes = self._places.keys()
        self.used: set[Term] = {_NIL}

    def group(self, node: Term, opened: set[Term], depth: int = 0) -> Group | None:
        """None if it is empty, or is nested too deeply or within itself."""
        kind = Alternatives if node in self._alternatives else Series
        members: list[Term] = []
        while node in self.nodes and node != _NIL:
            if node in opened or depth > MAX_NESTING:
                return None
            opened.add(node)
            self.used.add(node)
            for _, member in sorted(self._places[node], key=lambda place: place[0]):
                inner = self.group(member, opened, depth + 1) if member in self.nodes else member
                if inner is None:
                    return None
                members.append(inner)
            node = self._rests.get(node, _NIL)
        return Group(kind, tuple(members)) if members else None


def resolve_containers(graph: Graph) -> None:
    containers = _Containers(graph)
    nodes = containers.nodes
    lists = Counter(statement[:2] for statement in graph.statements if statement[2] in nodes)
    if not lists and len(nodes) == 1:
        return
    statements = []
    for subject, predicate, value in graph.statements:
        group = containers.group(value, set()) if value in nodes else None
        if (subject in nodes and is_blank(subject)) or (value in nodes and group is None):
            graph.left_out[Reason.LIST] += 1
        elif group and not predicate.startswith(OWL) and _is_separable(group, lists[subject, predicate] == 1):
            statements += [(subject, predicate, member) for member in group.members]
        else:
            statements.append((subject, predicate, group or value))
            graph.cut_off += group.members if group else ()
    graph.left_out[Reason.LIST] += sum(not is_blank(node) for node in nodes - containers.used)
    graph.statements = statements


def _is_separable(group: Group, is_only_list: bool) -> bool:
    """Whether a statement for each member, in their order, says the same."""
    members = group.members
    if group.kind is Alternatives:
        # Translations of one text, as XMP has them, are told apart by their languages.
        languages = {member.language for member in members if isinstance(member, Literal)} - {""}
        return len(members) in (1, len(languages))
    if any(map(is_blank, members)):  # These are named after their own statements.
        return True
    has_order = any(isinstance(m, Group) or (isinstance(m, Literal) and NUMBER.fullmatch(m.value)) for m in members)
    return is_only_list and (len(members) == 1 or (not has_order and len(set(members)) == len(members)))
