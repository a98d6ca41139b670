"""OWL's class expressions as plain statements, each of which follows from its axiom. The rest is left out."""

from collections import defaultdict
from collections.abc import Iterator

from graphwriter.data.example import NEGATION
from graphwriter.data.readers.rdf.graph import Details, Graph, Reason
from graphwriter.data.readers.rdf.terms import (
    OWL,
    RDF,
    RDFS,
    SUBCLASS,
    TYPE,
    XSD,
    Group,
    Literal,
    Statement,
    Term,
    is_blank,
    modified,
)
from graphwriter.data.typed import Alternatives
from graphwriter.english.reading import wordings

_ON_PROPERTY, _INTERSECTION, _UNION = OWL + "onProperty", OWL + "intersectionOf", OWL + "unionOf"
_UNSAID = {OWL + name for name in ("complementOf", "oneOf", "disjointWith", "disjointUnionOf", "members", "hasKey")}
_OF_DATA_RANGES = {OWL + name for name in ("onDatatype", "withRestrictions", "datatypeComplementOf")}
_OF_EXPRESSIONS = {_ON_PROPERTY, _INTERSECTION, _UNION, OWL + "inverseOf", *_UNSAID, *_OF_DATA_RANGES}
_AXIOMS = {SUBCLASS, OWL + "equivalentClass", TYPE}


def resolve_owl(graph: Graph) -> None:
    for denial in graph.take([subject for subject, _, _ in graph.having({OWL + "sourceIndividual"})]).values():
        targets = denial[OWL + "targetIndividual"] + denial[OWL + "targetValue"]
        match denial[OWL + "sourceIndividual"], denial[OWL + "assertionProperty"], targets:
            case [str(source)], [str(predicate)], [target] if not is_blank(predicate):
                graph.statements.append((source, modified(predicate, before=NEGATION), target))
            case _:
                graph.left_out[Reason.AXIOM] += 1
    declared = [subject for subject, _, value in graph.having({TYPE}) if value == OWL + "Class"]
    if declared or not graph.predicates.isdisjoint(_OF_EXPRESSIONS):
        _Ontology(graph).rewrite()
        graph.classes += [*declared, *(end for s in graph.statements if s[1] == SUBCLASS for end in (s[0], s[2]))]


class _Ontology:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._ranges = {subject: value for subject, _, value in graph.having({RDFS + "range"}) if not is_blank(value)}
        self._ranges |= {s: RDFS + "Literal" for s, _, kind in graph.having({TYPE}) if kind == OWL + "DatatypeProperty"}
        nodes = [s for s, predicate, _ in graph.having(_OF_EXPRESSIONS) if is_blank(s) or predicate == _ON_PROPERTY]
        facets = graph.having([predicate for predicate in graph.predicates if predicate.startswith(XSD)])
        self._expressions = graph.take([*nodes, *(subject for subject, _, _ in facets)])

    def rewrite(self) -> None:
        said: list[Statement | None] = []
        for subject, predicate, value in self._graph.statements:
            if predicate in _AXIOMS and value in self._expressions:
                said += self._consequences(subject, TYPE if predicate == TYPE else SUBCLASS, self._expressions[value])
            elif predicate in (_INTERSECTION, _UNION):
                said += self._consequences(subject, SUBCLASS, defaultdict(list, {predicate: [value]}))
            else:
                said.append(None if predicate in _UNSAID or value in self._expressions else (subject, predicate, value))
        # An axiom whose subject is an expression, or that lists classes as disjoint, is about no one class.
        general = (SUBCLASS, OWL + "equivalentClass", OWL + "disjointWith", OWL + "members")
        unowned = sum(len(expression[key]) for expression in self._expressions.values() for key in general)
        self._graph.left_out[Reason.AXIOM] += said.count(None) + unowned
        self._graph.statements = list(filter(None, said))

    def _consequences(self, subject: str, link: str, whole: Details) -> Iterator[Statement | None]:
        """A statement for each part of an intersection, or None for a part that cannot be said."""
        pending, seen = [whole], set()
        for expression in pending:
            match expression[_INTERSECTION]:
                case [Group(members=members)]:
                    yield from ((subject, link, member) for member in members if self._is_named(member))
                    unseen = [member for member in members if not self._is_named(member) and member not in seen]
                    seen.update(unseen)
                    pending += [self._expressions.get(member, defaultdict(list)) for member in unseen]
                case _ if expression[_ON_PROPERTY]:
                    yield from list(self._restrictions(subject, expression)) or [None]
                case _:
                    union = self._union(expression[_UNION])
                    yield (subject, link, union) if union else None

    def _restrictions(self, subject: str, restriction: Details) -> Iterator[Statement | None]:
        predicate, *others = restriction[_ON_PROPERTY]
        if others or not isinstance(predicate, str) or is_blank(predicate) or restriction[OWL + "onDataRange"]:
            return
        yield from ((subject, predicate, value) for value in restriction[OWL + "hasValue"])
        for name, quantifier in sorted(wordings("restriction").items()):
            for value in restriction[OWL + name]:
                after = f" {quantifier}"
                if isinstance(value, Literal):
                    count = value.value.strip()
                    if not count.isdecimal() or (name.startswith("min") and not count.strip("0")):
                        continue
                    after += f" {count}"
                    [value, *_] = restriction[OWL + "onClass"] or [self._ranges.get(predicate, OWL + "Thing")]
                filler = self._filler(value)
                yield (subject, modified(predicate, after=after), filler) if filler else None

    def _filler(self, term: Term) -> Term | None:
        if term in self._expressions:
            return self._union(self._expressions[term][_UNION])
        self._graph.classes.append(term)
        return term if self._is_named(term) else None

    def _union(self, lists: list[Term]) -> Term | None:
        match lists:
            case [Group(members=members)] if all(map(self._is_named, members)):
                self._graph.classes += members
                return Group(Alternatives, members) if len(members) > 1 else members[0]
        return None

    def _is_named(self, term: Term) -> bool:
        """Whether it is a class by name, as opposed to an expression, a datatype or the empty class."""
        if not isinstance(term, str) or is_blank(term) or term in self._expressions:
            return False
        return not term.startswith((XSD, RDF, RDFS + "Literal", OWL + "Nothing"))
