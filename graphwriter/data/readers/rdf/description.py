"""From the graphs of an RDF file to examples, with one warning that counts what was left out."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping

from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.rdf.annotations import resolve_annotations
from graphwriter.data.readers.rdf.bookkeeping import Bookkeeping
from graphwriter.data.readers.rdf.containers import resolve_containers
from graphwriter.data.readers.rdf.graph import Account, Graph, Reason
from graphwriter.data.readers.rdf.names import LABEL_PREDICATES, Names
from graphwriter.data.readers.rdf.owl import resolve_owl
from graphwriter.data.readers.rdf.schema_org import resolve_schema_values
from graphwriter.data.readers.rdf.selection import Selection
from graphwriter.data.readers.rdf.terms import BASE, BLANK, Literal, Statement, canonical, local_name
from graphwriter.data.readers.rdf.triples import Spelling
from graphwriter.data.readers.rdf.wikidata import resolve_claims
from graphwriter.data.readers.selection import loose, unknown_entity
from graphwriter.errors import DataError


def describe(statements: list[Statement], origin: str, options: ReadOptions) -> Example:
    """One graph that starts with the chosen entity, or else with the one that most is said about."""
    account = Account()
    options = dataclasses.replace(options, per_entity=False)
    [example] = examples_of({"": plain_graph(statements, account)}, account, origin, options)
    return example


def plain_graph(statements: list[Statement], account: Account) -> Graph:
    """A graph in which each statement says something by itself, as the parts of a list or an axiom do not."""
    graph = Graph(statements, account)
    for resolve in (resolve_annotations, resolve_containers, resolve_owl, resolve_schema_values, resolve_claims):
        resolve(graph)
    return graph


def examples_of(graphs: Mapping[str, Graph], account: Account, origin: str, options: ReadOptions) -> Iterator[Example]:
    """An example for each graph, or for each entity of each graph. Labels hold across the graphs."""
    # Each waits for the next, so that the warning comes before the last.
    examples = _examples(graphs, account, origin, options)
    last = next(examples, None)
    for example in examples:
        yield last  # type: ignore[misc]
        last = example
    summary = account.summary(options.keep_all)
    if last is None:
        raise DataError(f"{origin}: there is nothing to describe{summary and ': '}{summary}")
    if summary:
        options.notice(origin, summary)
    yield last


def _examples(graphs: Mapping[str, Graph], account: Account, origin: str, options: ReadOptions) -> Iterator[Example]:
    every = list(graphs.values())
    with collector_paused():
        names = Names(every, origin, options)
        bookkeeping = Bookkeeping(every)
        spelling = Spelling(every, names, account, options)
        topic = _find(options.entity, every, names, bookkeeping, origin) if options.entity else None
    if not (topic or options.keep_all or options.per_entity or len(graphs) > 1):
        topic = bookkeeping.topic
    if len(graphs) > 1:
        options.notice(origin, f"holds {len(graphs):,} graphs, which are described apart since they may disagree")
    only_named, is_empty = "", True
    for graph_name, graph in graphs.items():
        with collector_paused():
            selection = _selection(graph, names, bookkeeping, options.keep_all)
        label = graph_name and (names.node(graph_name) or graph_name.removeprefix(BASE))
        label = label if len(graphs) > 1 and not label.startswith(BLANK) else ""
        if topic:
            parts = iter([selection.around(topic, with_incoming=not options.per_entity)])
        else:
            parts = selection.by_entity() if options.per_entity else iter([selection.whole()])
        place = f"{origin}, graph {label}" if label else origin
        label = names.node(topic) if topic and options.entity and len(graphs) == 1 else label
        for statements in parts:
            if example := spelling.example(statements, graph, selection, place, label):
                is_empty = False
                yield example
            elif statements and statements[0][1] in LABEL_PREDICATES:
                only_named = only_named or names.node(statements[0][0])
    # An entity with nothing but a label can still be named.
    if is_empty and only_named:
        yield Example(entities=(only_named,), id=only_named if options.per_entity else None, origin=origin)


def _selection(graph: Graph, names: Names, bookkeeping: Bookkeeping, keep_all: bool) -> Selection:
    if not keep_all:
        graph.keep(bookkeeping.removed_from(graph.statements), Reason.BOOKKEEPING)
        if any(names.distances.values()):
            graph.keep(_in_language(graph.statements, names.distances), Reason.OTHER_LANGUAGE)
    return Selection(graph, names, keep_all)


def _in_language(statements: list[Statement], distances: Mapping[str, int]) -> list[Statement]:
    """A regional form, such as en-GB, counts only where the language itself has no value."""
    near = [s for s in statements if type(s[2]) is not Literal or distances[s[2].language] < 2]
    if 1 not in distances.values():
        return near
    exact = {s[:2] for s in near if type(s[2]) is Literal and s[2].language and not distances[s[2].language]}
    return [s for s in near if type(s[2]) is not Literal or not distances[s[2].language] or s[:2] not in exact]


def _find(entity: str, graphs: list[Graph], names: Names, bookkeeping: Bookkeeping, origin: str) -> str:
    statements = [statement for graph in graphs for statement in graph.statements]
    nodes = dict.fromkeys(
        term for subject, _, value in statements for term in (subject, value) if isinstance(term, str)
    )
    subjects = {subject for subject, _, _ in statements}
    wanted = entity.strip().strip("<>")
    tests: list[Callable[[str], bool]] = [
        lambda node: node == canonical(wanted),
        lambda node: loose(names.node(node)) == loose(wanted),
        lambda node: not node.startswith(BLANK) and local_name(node) in (wanted, wanted.partition(":")[2]),
    ]
    described = {subject for subject, _, _ in bookkeeping.removed_from(statements)}
    for candidates in ([n for n in nodes if n in described], [n for n in nodes if n not in subjects], nodes):
        for test in tests:
            found = [node for node in candidates if test(node)]
            if len(found) > 1:
                raise DataError(f"{origin}: {entity!r} could be any of {', '.join(found[:5])}. Give the whole IRI")
            if found:
                return found[0]
    raise unknown_entity(origin, entity, map(names.node, nodes))
