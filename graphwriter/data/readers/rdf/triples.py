"""The statements that were selected for an example, put into words."""

from collections.abc import Callable, Hashable
from functools import cache

from graphwriter.data.example import Example, Triple
from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.rdf import terms
from graphwriter.data.readers.rdf.entities import Keys
from graphwriter.data.readers.rdf.graph import Account, Graph, Reason
from graphwriter.data.readers.rdf.literals import MARKUP, Value
from graphwriter.data.readers.rdf.names import LABEL_PREDICATES, Names
from graphwriter.data.readers.rdf.selection import TYPINGS, Selection
from graphwriter.data.readers.rdf.terms import BLANK, Literal, Measure, Statement, Term, phrase
from graphwriter.data.typed import Period, TypedValue
from graphwriter.english.nouns import indefinite_article

SAME_AS = (terms.OWL + "sameAs", terms.SCHEMA + "sameAs", terms.SKOS + "exactMatch", terms.OWL + "equivalentClass")
_SUBJECT = terms.DCTERMS + "subject"
_MAILBOXES = ("mailto:", "tel:")


class Wording:
    """Gives examples from the statements of one file, and keeps the account of those that it cannot name."""

    def __init__(self, graphs: list[Graph], names: Names, account: Account, keep_all: bool) -> None:
        self._names = names
        self._account = account
        self._keep_all = keep_all
        self._same: dict[str, str] = {}
        for subject, _, value in (statement for graph in graphs for statement in graph.having(SAME_AS)):
            if isinstance(value, str) and (one := self._root(subject)) != (other := self._root(value)):
                self._same[other] = one
        self._is_address = cache(lambda predicate: terms.matches("address", predicate))
        self._typing = cache(lambda kind: phrase("type", indefinite_article(kind)))
        self._node_value: Callable[[str], Value] = cache(names.value)

    def example(
        self, statements: list[Statement], graph: Graph, selection: Selection, origin: str
    ) -> tuple[Example | None, str]:
        """The example, or None if nothing can be said, and the name of its first subject."""

        def identity(node: str) -> Hashable:
            """A blank node has no identity beyond what is said of it."""
            is_bare = node.startswith(BLANK) and node not in self._same and node not in selection.unnamed
            return selection.content(node) if is_bare else self._root(node)

        names, keys = self._names, Keys(self._names, identity)
        implied = keys.name_unnamed(statements, selection.unnamed) if selection.unnamed else ()
        triples: list[Triple] = []
        values: dict[Triple, TypedValue] = {}
        periods: dict[Triple, tuple[Period, ...]] = {}
        left_out = self._account.left_out
        counted = left_out.total()
        for statement in statements:
            subject, iri, value = statement
            if implied and statement in implied and statement not in graph.periods:
                # An IRI could be given a label, so the user hears of it.
                left_out[Reason.NAMELESS] += iri not in TYPINGS and not terms.is_blank(value)
                continue
            if iri in LABEL_PREDICATES and self._is_own_name(subject, value):
                continue
            predicate, text, typed = self._predicate_and_object(iri, value, keys, selection)
            key = keys[subject] if predicate and text else ""
            if self._keep_all:
                key, text = keys[subject] or self._identifier(subject), text or self._identifier(value)
                predicate = predicate or names.one_line(terms.local_name(terms.parts(iri)[0]))
            if not (key and predicate and text):
                left_out[Reason.NAMELESS] += 1
            elif len(text) > MAX_LABEL_CHARACTERS or len(predicate) > MAX_LABEL_CHARACTERS:
                left_out[Reason.TOO_LONG] += 1
            else:
                triples.append(triple := Triple(key, predicate, text))
                if typed:
                    values[triple] = typed
                if graph.periods and statement in graph.periods:
                    periods[triple] = tuple(dict.fromkeys(periods.get(triple, ()) + graph.periods[statement]))
                if type(value) is Measure or (type(value) is Literal and value.datatype):
                    self._account.unitless += names.lacks_unit(value)
        self._account.kept += len(statements) - (left_out.total() - counted)
        first = keys[statements[0][0]] if statements else ""
        example = Example(tuple(triples), origin=origin, names=keys.spoken, values=values, periods=periods)
        return example if triples else None, keys.spoken.get(first, first)

    def _predicate_and_object(
        self, iri: str, value: Term, keys: Keys, selection: Selection
    ) -> tuple[str, str, TypedValue | None]:
        if iri in TYPINGS:
            # Classes of one name are told apart only where the file says something about them.
            kind = self._names.kind(value)
            is_described = isinstance(value, str) and value in self._names.classes and value in selection
            return self._typing(kind), keys[str(value)] if is_described and kind else kind, None
        predicate = self._names.predicate(iri)
        if not isinstance(value, str):
            if isinstance(value, Literal) and self._is_address(predicate):
                return predicate, self._names.one_line(value.value), None
            return predicate, *self._names.value(value)
        if value.startswith(_MAILBOXES):
            return predicate, self._names.one_line(value.partition(":")[2]), None
        if self._is_address(predicate) and not value.startswith(BLANK):
            return predicate, self._identifier(value), None
        if iri == _SUBJECT and "/Category:" in value and predicate == terms.local_name(iri):
            predicate = phrase("category")
        return predicate, keys[value] if predicate else self._names.node(value), self._node_value(value)[1]

    def _is_own_name(self, subject: str, label: Term) -> bool:
        if not isinstance(label, Literal):
            return False
        text = self._names.value(label)[0] if label.datatype in MARKUP else self._names.one_line(label.value)
        name = self._names.node(subject)
        return bool(name) and (text == name or (subject in self._names.classes and terms.words(text) == name))

    def _identifier(self, term: Term) -> str:
        if isinstance(term, Measure):
            return f"{term.amount} {term.unit}"
        if not isinstance(term, str):
            return ""
        return phrase("unknown") if term.startswith(BLANK) else self._names.one_line(term.removeprefix(terms.BASE))

    def _root(self, node: str) -> str:
        """The node that stands for all that are the same as this one."""
        while (parent := self._same.get(node, node)) != node:
            self._same[node] = node = self._same.get(parent, parent)
        return node
