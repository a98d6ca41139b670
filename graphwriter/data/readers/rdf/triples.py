"""The statements that were selected for an example, put into words."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache

from graphwriter.data.example import Example, Triple
from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.rdf import terms
from graphwriter.data.readers.rdf.entities import Keys
from graphwriter.data.readers.rdf.graph import Account, Graph, Reason
from graphwriter.data.readers.rdf.literals import MARKUP, Value
from graphwriter.data.readers.rdf.names import LABEL_PREDICATES, MOST_CACHED, Names
from graphwriter.data.readers.rdf.selection import TYPINGS, Selection
from graphwriter.data.readers.rdf.terms import BASE, BLANK, Literal, Measure, Statement, Term
from graphwriter.data.typed import Period, TypedValue
from graphwriter.english.nouns import indefinite_article
from graphwriter.english.reading import matches, phrase

_SAME_AS = (terms.OWL + "sameAs", terms.SCHEMA + "sameAs", terms.SKOS + "exactMatch", terms.OWL + "equivalentClass")
_SUBJECT = terms.DCTERMS + "subject"
_SPECIAL = {_SUBJECT, *TYPINGS, *LABEL_PREDICATES}
_MAILBOXES = ("mailto:", "tel:")


class Spelling:
    """Gives examples from the statements of one file, and keeps the account of those that it cannot name."""

    def __init__(self, graphs: list[Graph], names: Names, account: Account, options: ReadOptions) -> None:
        self._names = names
        self._account = account
        self._options = options
        self._same: dict[str, str] = {}
        for subject, _, value in (statement for graph in graphs for statement in graph.having(_SAME_AS)):
            if isinstance(value, str) and (one := self._root(subject)) != (other := self._root(value)):
                self._same[other] = one
        self._is_address = cache(lambda iri: not terms.parts(iri)[2] and matches("address", names.predicate(iri)))
        self._typing = cache(lambda kind: phrase("type", indefinite_article(kind)))
        self._node_value: Callable[[str], Value] = lru_cache(maxsize=MOST_CACHED)(names.value)
        # Most predicates need nothing but their names.
        self._ordinary = cache(lambda iri: "" if iri in _SPECIAL or self._is_address(iri) else names.predicate(iri))

    def example(
        self, statements: list[Statement], graph: Graph, selection: Selection, origin: str, label: str
    ) -> Example | None:
        """None if nothing can be said. Its id is its first subject's name if there is one for each, or else `label`."""

        def identity(node: str) -> Hashable:
            """A blank node has no identity beyond what is said of it."""
            is_bare = node.startswith(BLANK) and node not in self._same and node not in selection.unnamed
            return selection.content(node) if is_bare else self._root(node)

        names, account, keys = self._names, self._account, Keys(self._names, identity)
        implied = keys.name_unnamed(statements, selection.unnamed) if selection.unnamed else ()
        triples: list[Triple] = []
        values: dict[Triple, TypedValue] = {}
        periods: dict[Triple, tuple[Period, ...]] = {}
        nameless = too_long = 0
        for statement in statements:
            subject, iri, value = statement
            if implied and statement in implied and statement not in graph.periods:
                # An IRI could be given a label, so the user hears of it.
                nameless += iri not in TYPINGS and not terms.is_blank(value)
                continue
            predicate = self._ordinary(iri)
            if not predicate and iri in LABEL_PREDICATES and self._is_own_name(subject, value):
                continue
            key = keys[subject]
            if not predicate:
                predicate, text, typed = self._predicate_and_object(iri, value, keys, selection)
            elif type(value) is str:
                text, typed = self._node(value, keys)
            else:
                text, typed = names.value(value)
                if key and (type(value) is not Literal or value.datatype):
                    account.unitless += names.lacks_unit(value)
            if self._options.keep_all:
                key, text = key or self._identifier(subject), text or self._identifier(value)
                predicate = predicate or names.one_line(terms.local_name(terms.parts(iri)[0]))
            if not (key and predicate and text):
                nameless += 1
            elif len(text) > MAX_LABEL_CHARACTERS or len(predicate) > MAX_LABEL_CHARACTERS:
                too_long += 1
            else:
                triples.append(triple := Triple(key, predicate, text))
                if typed:
                    values[triple] = typed
                if graph.periods and statement in graph.periods:
                    periods[triple] = tuple(dict.fromkeys(periods.get(triple, ()) + graph.periods[statement]))
        account.left_out[Reason.NAMELESS] += nameless
        account.left_out[Reason.TOO_LONG] += too_long
        account.kept += len(statements) - nameless - too_long
        if not triples:
            return None
        if self._options.per_entity:
            label = keys[statements[0][0]] or triples[0].subject
        return Example(
            tuple(triples), id=label or None, origin=origin, names=keys.spoken, values=values, periods=periods
        )

    def _predicate_and_object(
        self, iri: str, value: Term, keys: Keys, selection: Selection
    ) -> tuple[str, str, TypedValue | None]:
        names = self._names
        if iri in TYPINGS:
            # Classes of one name are told apart only where the file says something about them.
            kind = names.kind(value)
            is_described = kind and value in names.classes and value in selection
            return self._typing(kind), keys[str(value)] if is_described else kind, None
        predicate = names.predicate(iri)
        if self._is_address(iri) and isinstance(value, str | Literal) and not terms.is_blank(value):
            return predicate, self._identifier(value), None
        if iri == _SUBJECT and "/Category:" in str(value) and predicate == terms.local_name(iri):
            predicate = phrase("category")
        return predicate, *(self._node(value, keys) if isinstance(value, str) and predicate else names.value(value))

    def _node(self, node: str, keys: Keys) -> Value:
        if node.startswith(_MAILBOXES):
            return self._identifier(node), None
        return keys[node], self._node_value(node)[1]

    def _is_own_name(self, subject: str, label: Term) -> bool:
        name = self._names.node(subject)
        if not name or not isinstance(label, Literal):
            return False
        text = self._names.value(label)[0] if label.datatype in MARKUP else self._names.one_line(label.value)
        return text == name or (subject in self._names.classes and name in (terms.words(text), text.lower()))

    def _identifier(self, term: Term) -> str:
        if isinstance(term, Literal | Measure):
            return self._names.one_line(term.value if isinstance(term, Literal) else f"{term.amount} {term.unit}")
        if not isinstance(term, str):
            return ""
        if term.startswith(BLANK):
            return phrase("unknown")
        return self._names.one_line(term.partition(":")[2] if term.startswith(_MAILBOXES) else term.removeprefix(BASE))

    def _root(self, node: str) -> str:
        """The node that stands for all that are the same as this one."""
        while (parent := self._same.get(node, node)) != node:
            self._same[node] = self._same.get(parent, parent)
            node = parent
        return node
