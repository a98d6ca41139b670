"""From RDF statements to the triples that describe an entity, with an account of what was left out."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Callable

from graphwriter.data.example import Example
from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.rdf.blank_nodes import name_blank_nodes, with_lists_flattened
from graphwriter.data.readers.rdf.bookkeeping import Bookkeeping
from graphwriter.data.readers.rdf.names import LABEL_PREDICATES, Names
from graphwriter.data.readers.rdf.terms import TYPE, Statement, Term, canonical, local_name
from graphwriter.data.readers.rdf.wikidata import INSTANCE_OF, with_precision_and_units
from graphwriter.data.validation import make_example
from graphwriter.english.nouns import indefinite_article
from graphwriter.errors import DataError

_BOOKKEEPING = "of bookkeeping"
_OTHER_LANGUAGE = "in other languages (choose one with --language)"
_OTHER_ENTITY = "about other entities (choose one with --entity)"
_NAMELESS = "with a bare identifier or an empty value (name identifiers with --labels)"
_TOO_LONG = f"with a value over the limit of {MAX_LABEL_CHARACTERS:,} characters"


def describe(statements: list[Statement], origin: str, options: ReadOptions) -> Example:
    """One graph that starts with the chosen entity, or else with the one that most is said about."""
    names = Names(statements, options.labels, options.language)
    bookkeeping = Bookkeeping(statements)
    topic = _find(options.entity, statements, names, bookkeeping, origin) if options.entity else None
    selection = _Selection(with_lists_flattened(with_precision_and_units(statements, names.node)))
    if not options.keep_all:
        topic = topic or bookkeeping.topic
        selection.drop(_BOOKKEEPING, bookkeeping.__contains__)
        selection.drop(_OTHER_LANGUAGE, _is_in_other_language(selection.statements, names))
    selection.drop(_TOO_LONG, lambda statement: len(statement.object.value) > MAX_LABEL_CHARACTERS)
    selection.focus(topic, names)
    triples = _name_all(selection, names, options.keep_all)
    account = selection.account(options.keep_all)
    # An entity with nothing but a label can still be named.
    entities = [name for statement in selection.statements[:1] if (name := names.node(statement.subject))]
    if not triples and not (entities and selection.statements[0].predicate in LABEL_PREDICATES):
        raise DataError(f"{origin}: there is nothing to describe{account and ': '}{account}")
    if account:
        options.notice(origin, account)
    return make_example(origin, triples, entities=[] if triples else entities)


class _Selection:
    """The statements that are still in, and a count of the others by reason."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.left_out: Counter[str] = Counter()
        self._total = len(statements)

    def drop(self, reason: str, applies: Callable[[Statement], bool]) -> None:
        self._keep([statement for statement in self.statements if not applies(statement)], reason)

    def focus(self, topic: Term | None, names: Names) -> None:
        """Put each node's statements after one that leads to it. With a topic, keep only what concerns it."""
        about: dict[Term, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            about[statement.subject].append(statement)
        values = {statement.object for statement in self.statements}

        def prominence(node: Term) -> tuple[bool, bool, int]:
            is_named = names.node(node) is not None
            is_inner_blank = node.kind == "blank" and node in values and not is_named
            return not is_inner_blank, is_named, len(about[node])

        ordered: list[Statement] = []
        seen: set[Term] = set()
        for root in [topic] if topic else sorted(about, key=prominence, reverse=True):
            queue = [root]
            for node in queue:
                if node not in seen:
                    seen.add(node)
                    # What a thing is comes before the rest.
                    own = sorted(about.get(node, []), key=lambda s: s.predicate not in (TYPE, INSTANCE_OF))
                    ordered += own
                    queue += [s.object for s in own if s.object.kind == "blank" or not topic]
        ordered += [s for s in self.statements if s.object == topic and s.subject not in seen]
        # The labels of neighbours are used as their names, so they are not left out.
        self.statements = [s for s in self.statements if s.subject in seen or s.predicate not in LABEL_PREDICATES]
        self._keep(ordered, _OTHER_ENTITY)

    def account(self, keep_all: bool) -> str:
        reasons = [f"{count:,} {reason}" for reason, count in self.left_out.most_common() if count > 0]
        if not reasons:
            return ""
        advice = "" if keep_all else ". --keep-all keeps bookkeeping, every language and bare identifiers"
        return f"left out {self.left_out.total():,} of {self._total:,} statements: {'; '.join(reasons)}{advice}"

    def _keep(self, statements: list[Statement], reason: str) -> None:
        self.left_out[reason] += max(0, len(self.statements) - len(statements))
        self.statements = statements


def _is_in_other_language(statements: list[Statement], names: Names) -> Callable[[Statement], bool]:
    """A regional form, such as en-GB, counts only where the language itself has no value."""
    exact = {s[:2] for s in statements if s.object.language and names.distance(s.object) == 0}
    return lambda statement: names.distance(statement.object) > (0 if statement[:2] in exact else 1)


def _find(entity: str, statements: list[Statement], names: Names, bookkeeping: Bookkeeping, origin: str) -> Term:
    terms = (term for subject, _, value in statements for term in (subject, value) if term.kind != "literal")
    nodes = {node: names.node(node) or "" for node in dict.fromkeys(terms)}
    subjects = {statement.subject for statement in statements}
    wanted = entity.strip().strip("<>")
    tests: list[Callable[[Term], bool]] = [
        lambda node: node.value == canonical(wanted),
        lambda node: nodes[node].casefold() == wanted.casefold(),
        lambda node: node.kind == "iri" and local_name(node.value) in (wanted, wanted.partition(":")[2]),
    ]
    described = {statement.subject for statement in statements if statement not in bookkeeping}
    for candidates in ([n for n in nodes if n in described], [n for n in nodes if n not in subjects], nodes):
        for test in tests:
            found = [node for node in candidates if test(node)]
            if len(found) > 1:
                choices = ", ".join(node.value for node in found[:5])
                raise DataError(f"{origin}: {entity!r} could be any of {choices}. Give the whole IRI")
            if found:
                return found[0]
    close = difflib.get_close_matches(wanted, set(nodes.values()), n=1)
    raise DataError(f"{origin}: no entity {entity!r}" + (f". Did you mean {close[0]!r}?" if close else ""))


def _name_all(selection: _Selection, names: Names, keep_all: bool) -> list[tuple[str, str, str]]:
    blanks, implied = name_blank_nodes(selection.statements, names)
    triples = []
    for statement in selection.statements:
        subject, iri, value = statement
        if statement in implied:
            continue
        subject_name = blanks.get(subject) or names.node(subject)
        if iri in (TYPE, INSTANCE_OF):
            value_name = names.kind(value)
            predicate: str | None = f"is {indefinite_article(value_name or '')}"
        else:
            predicate = names.predicate(iri, value)
            value_name = blanks.get(value) or names.value(value, predicate or "")
        if iri in LABEL_PREDICATES and value.value.strip() in (subject_name, names.node(subject)):
            continue
        if keep_all:
            subject_name, predicate = subject_name or _identifier(subject), predicate or local_name(iri)
            value_name = value_name or _identifier(value)
        if subject_name and predicate and value_name:
            triples.append((subject_name, predicate, value_name))
        else:
            selection.left_out[_NAMELESS] += 1
    return triples


def _identifier(term: Term) -> str:
    return "something unnamed" if term.kind == "blank" else term.value.strip()
