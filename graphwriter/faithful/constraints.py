"""Keep a search to the words that the graph licenses, and make it name every entity."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphwriter.data.batch import Batch
from graphwriter.data.codec import Codec, Source, predicate_symbol
from graphwriter.data.forms import FormKind, is_entity
from graphwriter.data.predicates import Phrase, predicate_words, wording
from graphwriter.data.tokens import GLUE, Form, words
from graphwriter.data.values import may_be_person
from graphwriter.data.view import is_placeholder
from graphwriter.data.vocabulary import END
from graphwriter.faithful.pronouns import REPLACEABLE
from graphwriter.model import take_rows
from graphwriter.nn.attention import by_graph
from graphwriter.text_model import Prediction, TextModel


class Licence:
    """The words that a graph's text may use: neutral ones, its predicates' cues, and its own."""

    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self._ids: dict[str, list[int]] = {}
        for index, entry in enumerate(codec.words.entries):
            if not is_placeholder(entry):
                self._ids.setdefault(entry.strip(GLUE), []).append(index)
        self._replaceable = self._ids_of(" ".join(REPLACEABLE)) if codec.lexicon.is_english else set()
        self._personal = self._ids_of("who they their") | self._replaceable
        self._impersonal = self._ids_of("it its which")
        self._possessive = self._ids_of("'s ’s")

    def word_ids(self, source: Source) -> list[int]:
        lexicon, config = self.codec.lexicon, self.codec.config
        own: list[str] = []
        ids = [END, *lexicon.neutral, *self._replaceable, *self.codec.placeholder_ids.values()]
        for triple in source.view.example.triples:
            # "The airport" may stand for a subject whose name ends in that word.
            noun = triple.subject.rpartition(" ")[2].lower()
            own += [noun] if " " in triple.subject and noun.isalpha() else []
            # "The film" may likewise describe "Jaws (film)".
            qualifier = predicate_words(triple.subject.partition(" (")[2].rstrip(")"))
            own += [form for word in qualifier if word.islower() for form in (word, word.removesuffix("s"))]
            if not isinstance(triple.predicate, Phrase):
                ids += lexicon.cues.get(predicate_symbol(triple.predicate), ())
                own += [form for word in words(wording(triple).text) for form in (word, word + "s")]
        if config.copy != "entities" and not config.delexicalise:
            own += [word for name in source.view.example.entities for word in words(name)]
        ids += [index for word in own for index in self._ids.get(word, ())]
        triples = source.view.example.triples
        # Nothing tells the model whether the subject of an unfamiliar predicate is a person or a thing.
        unsure = {triple.subject for triple in triples if isinstance(triple.predicate, Phrase)}
        if unsure:
            banned = self._personal | (self._impersonal if any(map(may_be_person, unsure)) else set())
            # A possessive on a long or punctuated name is hard to read.
            if not all(name.replace(" ", "").isalnum() and name.count(" ") < 4 for name in unsure):
                banned |= self._possessive
            ids = [index for index in ids if index not in banned]
        return ids

    def _ids_of(self, spellings: str) -> set[int]:
        cased = [form for word in spellings.split() for form in (word, word.title())]
        return {index for word in cased for index in self._ids.get(word, ())}


def mention_limits(source: Source) -> Counter[tuple[bool, str]]:
    """How often each entity and predicate can be named without repeating a fact: once for each of its triples."""
    triples = source.view.example.triples
    limits = Counter((True, name) for subject, _, value in triples for name in (subject, value))
    return limits + Counter((False, wording(triple).text) for triple in triples)


class _Rules(NamedTuple):
    """By graph. penalties: [V + slots]; same_owner: [slots, slots]; limits, required: [slots]."""

    penalties: Tensor
    same_owner: Tensor
    limits: Tensor
    required: Tensor


class Constrained:
    """A `TextModel` for one batch, to be advanced a step at a time."""

    def __init__(self, model: TextModel, sources: Sequence[Source], *, licence: Licence) -> None:
        self.model, self.sources, self.licence = model, sources, licence
        self.replayable = model.replayable
        self.words = len(licence.codec.words)

    def start(self, batch: Batch) -> tuple[Any, _Rules, Tensor]:
        graphs, slots = len(batch), batch.unwritable.shape[1] - self.words
        penalties = np.zeros((graphs, self.words + slots), dtype=np.float32)
        penalties[:, : self.words] = -np.inf
        owners = np.full((graphs, slots), -1)
        limits, required = (
            np.full((graphs, slots), np.inf, dtype=np.float32),
            np.zeros((graphs, slots), dtype=bool),
        )
        for row, source in enumerate(self.sources):
            penalties[row, self.licence.word_ids(source)] = 0.0
            allowed = mention_limits(source)
            numbers = {owner: number for number, owner in enumerate(allowed)}
            verbatim = {wording(t).text for t in source.view.example.triples if isinstance(t.predicate, Phrase)}
            for slot, form in enumerate(source.slots):
                if isinstance(form, Form):
                    owner = (is_entity(form), form.owner)
                    owners[row, slot], limits[row, slot] = numbers[owner], allowed[owner]
                    required[row, slot] = is_entity(form) or form.owner in verbatim
                    if form.kind == FormKind.AFTER_COMMA or (form.kind >= FormKind.SHORT_NOUN and required[row, slot]):
                        penalties[row, self.words + slot] = -np.inf
        same_owner = (owners[:, :, None] == owners[:, None]).astype(np.float32)
        device = batch.roots.device
        rules = _Rules(*(torch.from_numpy(part).to(device) for part in (penalties, same_owner, limits, required)))
        return self.model.start(batch), rules, torch.zeros(graphs, slots, device=device)

    def advance(self, state: tuple[Any, _Rules, Tensor], ids: Tensor) -> tuple[Prediction, Any]:
        inner, rules, mentions = state
        prediction, inner = self.model.advance(inner, ids)
        graphs, slots = rules.limits.shape
        copied = (by_graph(ids, graphs)[..., None] - self.words == torch.arange(slots, device=ids.device)).float()
        mentions = mentions.view_as(copied) + copied @ rules.same_owner
        log_probs = by_graph(prediction.log_probs, graphs).add_(rules.penalties[:, None])
        log_probs[..., self.words :].masked_fill_(mentions >= rules.limits[:, None], -torch.inf)
        log_probs[..., END].masked_fill_((rules.required[:, None] & (mentions == 0)).any(-1), -torch.inf)
        return prediction, (inner, rules, mentions.flatten(0, 1))

    def select(self, state: tuple[Any, _Rules, Tensor], rows: Tensor, graphs: Tensor | None = None) -> Any:
        inner, rules, mentions = state
        rules = rules if graphs is None else take_rows(rules, graphs)
        return self.model.select(inner, rows, graphs), rules, mentions[rows]
