"""Checked descriptions of graphs, from their triples to their paragraphs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example
from graphwriter.english import syntax
from graphwriter.search.settings import Search
from graphwriter.verbalize.candidates import Proposer
from graphwriter.verbalize.choice import ModelGetter, choose
from graphwriter.verbalize.description import Description, Sentence, running_text
from graphwriter.verbalize.facts import gather_facts, most_telling, read_graph
from graphwriter.verbalize.phrasing import Style
from graphwriter.verbalize.planning import paragraphs, plan
from graphwriter.verbalize.sources import Sources

if TYPE_CHECKING:
    import torch

_LONGEST_LIST = 40
# The tokens that a clause needs beside its list.
_CLAUSE_TOKENS = 8


@collector_paused()
def describe(
    get_model: ModelGetter,
    examples: Sequence[Example],
    sources: Sources,
    style: Style,
    rules: Search,
    max_facts: int | None,
    generator: torch.Generator | None = None,
) -> list[Description]:
    """The passages of all the examples are scored together."""
    plans = [proposers(example, sources, style, max_facts) for example in examples]
    jobs = [(example, proposer) for example, own in zip(examples, plans, strict=True) for proposer in own]
    chosen = (candidate.sentences for candidate in choose(get_model, jobs, rules, generator))
    return [
        _assemble(example, list(islice(chosen, len(own))), style) for example, own in zip(examples, plans, strict=True)
    ]


def proposers(example: Example, sources: Sources, style: Style, max_facts: int | None = None) -> list[Proposer]:
    """One for each passage of the example's text."""
    entities, readings = read_graph(example, sources)
    said = readings if max_facts is None else most_telling(readings, max_facts, example.main_entity)
    longest = _LONGEST_LIST if sources.is_english else 1
    if style.max_length:
        longest = max(1, min(longest, (style.max_length - _CLAUSE_TOKENS) // 2))
    passages = plan(gather_facts(entities, said, readings, longest), longest_list=longest, main=example.main_entity)
    return [Proposer(passage, style) for passage in passages]


def _assemble(example: Example, passages: list[list[Sentence]], style: Style) -> Description:
    connected = {name for subject, _, value in example.triples for name in (subject, value)}
    if loose := [example.name_of(key) for key in example.entities if key not in connected]:
        named = (example.name_of(key) for key in connected)
        clause = syntax.about(loose, named=named, is_alone=not passages) if style.is_english else "; ".join(loose)
        passages.append([Sentence(syntax.as_sentence(clause, keeps_case=not style.is_english), (), literal=True)])
    sentences = tuple(chain.from_iterable(passages))
    stated = {triple for sentence in sentences for triple in sentence.triples}
    omitted = tuple(triple for triple in example.triples if triple not in stated)
    return Description("\n\n".join(map(running_text, paragraphs(passages))), True, sentences, omitted)
