"""Blank nodes resolved: lists into their members, and the rest into names such as "the address of Ada"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from graphwriter.data.readers.rdf.names import Names
from graphwriter.data.readers.rdf.terms import RDF, TYPE, Statement, Term

_MEMBERSHIP = re.compile(re.escape(RDF) + r"(?:first|rest|_\d+)")
_COLLECTION_TYPES = {RDF + name for name in ("List", "Bag", "Seq", "Alt")}
_NIL = Term("iri", RDF + "nil")
_VERB_PHRASE = re.compile(r"^(?:is|was|made|\w+[^sui]s|\w+ed)\b|\b(?:of|by|in|at|to|for|with|on|from|as)$")
_LONGEST_OWNER = 80  # Names would otherwise grow with each level of nesting.


def with_lists_flattened(statements: list[Statement]) -> list[Statement]:
    """A statement about a list or a container becomes one statement for each member."""
    members: dict[Term, list[Term]] = defaultdict(list, {_NIL: []})
    values = {statement.object for statement in statements}
    others = []
    for statement in statements:
        subject, predicate, value = statement
        if _MEMBERSHIP.fullmatch(predicate) and subject in values:
            members[subject].insert(0 if predicate == RDF + "first" else len(members[subject]), value)
        elif not (predicate == TYPE and value.value in _COLLECTION_TYPES):
            others.append(statement)
    return [statement._replace(object=item) for statement in others for item in _items(statement.object, members)]


def _items(start: Term, members: dict[Term, list[Term]]) -> Iterator[Term]:
    pending, opened = [start], set()
    while pending:
        term = pending.pop()
        if term not in members:
            yield term
        elif term not in opened:
            opened.add(term)
            pending += reversed(members[term])


def name_blank_nodes(statements: list[Statement], names: Names) -> tuple[dict[Term, str], set[Statement]]:
    """A distinct name for each blank subject, and the statements that those names make redundant.

    A statement that leads to a node must come before the node's own.
    """
    links: dict[Term, Statement] = {}
    typings: dict[Term, Statement] = {}
    has_facts = set()
    for statement in statements:
        links.setdefault(statement.object, statement)
        if statement.predicate != TYPE:
            has_facts.add(statement.subject)
        elif names.kind(statement.object):
            typings.setdefault(statement.subject, statement)
    named: dict[Term, str] = {}
    implied: set[Statement | None] = set()
    uses: Counter[str] = Counter()
    for node in dict.fromkeys(statement.subject for statement in statements if statement.subject.kind == "blank"):
        link, typing = links.get(node), typings.get(node)
        kind = names.kind(typing.object) if typing else None
        owner = link and (named.get(link.subject) or names.node(link.subject))
        role = link and _role(names.predicate(link.predicate, node), kind)
        if label := names.node(node):
            first, later = label, (f"{label} (", ")")
        elif owner and role and node in has_facts and len(owner) <= _LONGEST_OWNER:
            first, later = f"the {role} of {owner}", (f"{role} ", f" of {owner}")
            implied |= {link, typing if kind == role else None}
        else:
            noun = kind or "item"
            first, later = f"{'an unnamed' if link else 'the'} {noun}", (f"unnamed {noun} ", "")
            implied.add(typing)
        uses[first] += 1
        named[node] = first if uses[first] == 1 else str(uses[first]).join(later)
    return named, set(filter(None, implied))


def _role(predicate: str | None, kind: str | None) -> str | None:
    """The noun for what a node is to its owner, if the predicate gives one."""
    if not predicate:
        return None
    noun = predicate.removeprefix("has ")
    if kind and (noun == f"{kind}s" or noun.endswith(kind) or kind.endswith(noun)):
        return kind
    return None if _VERB_PHRASE.search(noun) else noun
