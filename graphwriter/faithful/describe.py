"""Write checked descriptions: search under constraints, check, and split whatever fails."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

import torch

from graphwriter.codec.codec import EncodedGraph, predicate_symbol, render
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import Token
from graphwriter.codec.vocabulary import END
from graphwriter.data.example import Example
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.faithful.check import accept
from graphwriter.faithful.cohesion import without_repeated_subjects
from graphwriter.faithful.constraints import Constrained, Licence
from graphwriter.faithful.description import Description, Sentence
from graphwriter.faithful.facts import Fact, gather_facts, verbatim
from graphwriter.faithful.literal import is_plain_noun, literal_sentence, loose_entities
from graphwriter.faithful.plan import Group, plan, split
from graphwriter.faithful.reread import reads_back
from graphwriter.faithful.revise import revise
from graphwriter.models.copy_model import GraphWriter
from graphwriter.search.decoding import WIDEST_BEAM, Candidate, Search, decode

# Where a group's sentences belong: its example's index, then its rank at each level of splitting.
Place = tuple[int, ...]
_WIDENING = 4


class Describer:
    def __init__(self, model: GraphWriter) -> None:
        self.model, self.codec = model, model.codec
        self.licence = Licence(model.codec)
        config = model.config
        self.copies_predicates = config.predicate_words and config.copy == "entities" and config.hide_rate > 0

    def describe(
        self,
        examples: Sequence[Example],
        search: Search,
        *,
        phrases: Mapping[str, str],
        generator: torch.Generator | None = None,
    ) -> list[Description]:
        """All groups of all examples are generated together, in one round for each level of splitting."""
        is_english = self.codec.lexicon.is_english
        phrases = {predicate_symbol(predicate): phrase for predicate, phrase in phrases.items()}
        pending: list[tuple[Place, Group]] = [
            ((index, rank), group)
            for index, example in enumerate(examples)
            for rank, group in enumerate(plan(gather_facts(example.triples, self.codec, phrases)))
        ]
        written: dict[Place, list[Sentence]] = {}
        while pending:
            tried = [(place, group) for place, group in pending if all(map(self._suits_model, group))]
            jobs = [(group, examples[place[0]]) for place, group in tried]
            results = self._attempt_twice(jobs, search, generator)
            for (place, _), sentences in zip(tried, results, strict=True):
                if sentences:
                    written[place] = sentences
            failed, pending = [job for job in pending if job[0] not in written], []
            for place, group in failed:
                if len(group) > 1:
                    pending += [((*place, rank), part) for rank, part in enumerate(split(group))]
                elif group[0].is_verbatim:
                    written[place] = [literal_sentence(group[0], is_english=is_english)]
                else:
                    pending.append((place, [verbatim(list(group[0].triples), self.codec)]))
            search = dataclasses.replace(search, sample=False)
        texts: list[list[Sentence]] = [[] for _ in examples]
        for place in sorted(written):
            texts[place[0]] += written[place]
        for example, sentences in zip(examples, texts, strict=True):
            connected = {name for subject, _, value in example.triples for name in (subject, value)}
            if loose := [name for name in example.entities if name not in connected]:
                sentences.append(loose_entities(loose, is_english=is_english, alone=not connected))
        return [Description.of(without_repeated_subjects(each) if is_english else each) for each in texts]

    def _suits_model(self, fact: Fact) -> bool:
        """The frames that verify a verbatim fact are English, and do not fit a flag."""
        if not fact.is_verbatim:
            return True
        (label, is_verb), kind = label_of(fact.shown), value_kind(fact.shown.object)
        if not (self.copies_predicates and self.codec.lexicon.is_english) or kind is ValueKind.BOOLEAN:
            return False
        return is_verb or is_plain_noun(label)

    def _attempt_twice(
        self, jobs: list[tuple[Group, Example]], search: Search, generator: torch.Generator | None
    ) -> list[list[Sentence] | None]:
        """Most groups pass at once. The rest read better whole than split, so they get a wider search first."""
        results = self._attempt(jobs, search, generator)
        wider = dataclasses.replace(search, sample=False, beam_size=min(_WIDENING * search.beam_size, WIDEST_BEAM))
        retried = iter(self._attempt([job for job, text in zip(jobs, results, strict=True) if not text], wider, None))
        return [text or next(retried) for text in results]

    def _attempt(
        self, jobs: list[tuple[Group, Example]], search: Search, generator: torch.Generator | None
    ) -> list[list[Sentence] | None]:
        """For each group, its best text that passes every check."""
        sources = [
            self.codec.source(
                Example(tuple(fact.shown for fact in group), types=example.types, title=example.title),
                force_copy=True,
            )
            for group, example in jobs
        ]
        restrict = partial(Constrained, licence=self.licence, is_beam=search.beam_size > 1 and not search.sample)
        found = decode(self.model, sources, search, generator=generator, restrict=restrict)
        untried = {index: self._accepted(found[index], jobs[index][0], sources[index]) for index in range(len(jobs))}
        results: list[list[Sentence] | None] = [None] * len(jobs)
        while proposals := {index: text for index, texts in untried.items() if (text := next(texts, None))}:
            texts = [(jobs[index][0], pieces) for index, (pieces, _) in proposals.items()]
            verdicts = reads_back(self.model.parser, self.codec.lexicon, texts)
            for (index, (_, sentences)), holds in zip(proposals.items(), verdicts, strict=True):
                results[index] = sentences if holds else None
            untried = {index: untried[index] for index in proposals if results[index] is None}
        return results

    def _accepted(
        self, candidates: list[Candidate], group: Group, source: EncodedGraph
    ) -> Iterator[tuple[list[Token], list[Sentence]]]:
        for ids in (candidate.ids for candidate in candidates if candidate.ids[-1:] == [END]):
            pieces = self.codec.tokens(source, ids)
            if self.codec.config.copy != "entities" and not source.preprocessed.placeholders:
                pieces = source.preprocessed.finder.segment(render(pieces), fuzzy=False)
            if (revised := revise(pieces, group)) and (sentences := accept(revised, group, self.codec)):
                yield list(chain(*revised)), sentences
