"""Keep a search to the words that the graph licenses, and make it name every entity."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphwriter import english
from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec, EncodedGraph
from graphwriter.codec.mentions import MentionKind, is_entity
from graphwriter.codec.predicates import Phrase, label_of, predicate_words
from graphwriter.codec.preprocess import is_placeholder
from graphwriter.codec.tokens import GLUE, Mention, words
from graphwriter.codec.vocabulary import END, START
from graphwriter.data.example import Triple
from graphwriter.data.values import may_be_person
from graphwriter.faithful.pronouns import REPLACEABLE
from graphwriter.faithful.revise import first_mention
from graphwriter.faithful.wordings import cue_ids
from graphwriter.models.copy_model import take_rows
from graphwriter.nn.attention import by_graph
from graphwriter.text_model import Prediction, TextModel

# In nats. Where the word that the model wants is barred, what it settles for is nonsense: "is a Chrysler" for an
# employer. So the search takes no step that the model finds less likely than this.
_FORCED = -5.0
# It never expects an unfamiliar predicate much, and frames vouch for what it then writes.
_FORCED_IN_FRAMES = -30.0
# A text with no step left ends at this cost, and the check refuses it. Sampling needs something to draw.
_DEAD_END = -1e4
# A beam fills with texts that put off the names that are hard to place. So each text starts in debt by this much for
# each name, and repays it there, which leaves the score of a finished text as it was.
_DEBT = 1.5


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
        # A saved lexicon may hold cues that the list of such words has gained since.
        self._asserting = {i for word, ids in self._ids.items() if english.asserts(word.lower()) for i in ids}
        self._possessive = self._ids_of("'s ’s")

    def word_ids(self, source: EncodedGraph) -> list[int]:
        lexicon, config = self.codec.lexicon, self.codec.config
        own: list[str] = []
        ids = [END, *lexicon.neutral, *self._replaceable, *self.codec.placeholder_ids.values()]
        for triple in source.preprocessed.example.triples:
            # "The airport" may stand for a subject whose name ends in that word.
            noun = triple.subject.rpartition(" ")[2].lower()
            own += [noun] if " " in triple.subject and noun.isalpha() else []
            # "The film" may likewise describe "Jaws (film)".
            qualifier = predicate_words(triple.subject.partition(" (")[2].rstrip(")"))
            own += [form for word in qualifier if word.islower() for form in (word, word.removesuffix("s"))]
            if not isinstance(triple.predicate, Phrase):
                cues = cue_ids(triple, lexicon)
                ids += [index for index in cues if index not in self._asserting]
                own += [form for word in words(label_of(triple).text) for form in (word, word + "s", word.title())]
        if config.copy != "entities" and not config.delexicalise:
            own += [word for name in source.preprocessed.example.entities for word in words(name)]
        ids += [index for word in own for index in self._ids.get(word, ())]
        triples = source.preprocessed.example.triples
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


def mention_limits(triples: Sequence[Triple]) -> Counter[tuple[bool, str]]:
    """How often each entity and predicate can be named without repeating a fact: once for each of its triples."""
    limits = Counter((True, name) for subject, _, value in triples for name in (subject, value))
    return limits + Counter((False, label_of(triple).text) for triple in triples)


class _Rules(NamedTuple):
    """By graph. penalties: [V + slots]; floor, debts: [1]; the rest: [slots].

    Attributes:
        penalties: Minus infinity for a barred id, and minus the floor for the rest.
        owners: The first slot of the entity or predicate that a slot writes.
        shifts: Lead from a slot to the one that the finished text will show in its place, at a first mention.
    """

    penalties: Tensor
    floor: Tensor
    debts: Tensor
    referents: Tensor
    shifts: Tensor
    limits: Tensor
    required: Tensor


class Constrained:
    """A `TextModel` for one batch, to be advanced a step at a time."""

    def __init__(self, model: TextModel, sources: Sequence[EncodedGraph], *, licence: Licence, is_beam: bool) -> None:
        self.model, self.sources, self.licence, self.is_beam = model, sources, licence, is_beam
        self.replayable = model.replayable
        self.words = len(licence.codec.words)

    def start(self, batch: Batch) -> tuple[Any, _Rules, Tensor]:
        slots, device = batch.unwritable.shape[1] - self.words, batch.roots.device
        parts = zip(*(self._rules(source, slots) for source in self.sources), strict=True)
        rules = _Rules(*(torch.from_numpy(np.stack(part)).to(device) for part in parts))
        return self.model.start(batch), rules, torch.zeros(len(batch), slots, device=device)

    def _rules(self, source: EncodedGraph, slots: int) -> tuple[np.ndarray, ...]:
        penalties = np.zeros(self.words + slots, dtype=np.float32)
        penalties[: self.words] = -np.inf
        penalties[self.licence.word_ids(source)] = 0.0
        referents, shifts = np.arange(slots), np.zeros(slots, dtype=np.int64)
        limits, required = np.full(slots, np.inf, dtype=np.float32), np.zeros(slots, dtype=bool)
        allowed, firsts = mention_limits(source.preprocessed.example.triples), dict[tuple[bool, str], int]()
        subjects = {triple.subject for triple in source.preprocessed.example.triples}
        verbatim = {label_of(t).text for t in source.preprocessed.example.triples if isinstance(t.predicate, Phrase)}
        for slot, form in enumerate(source.slots):
            if not isinstance(form, Mention):
                continue
            referent = (is_entity(form), form.referent)
            referents[slot], limits[slot] = firsts.setdefault(referent, slot), allowed[referent]
            required[slot] = is_entity(form) or form.referent in verbatim
            if is_entity(form) and (whole := first_mention(form, subjects)) in source.slots:
                shifts[slot] = source.slots.index(whole) - slot
            if form.kind == MentionKind.AFTER_COMMA or (form.kind >= MentionKind.SHORT_NOUN and required[slot]):
                penalties[self.words + slot] = -np.inf
        floor = np.array([_FORCED_IN_FRAMES if verbatim else _FORCED], dtype=np.float32)
        debts = np.array([_DEBT if self.is_beam and not verbatim else 0], dtype=np.float32)
        return penalties - floor, floor, debts, referents, shifts, limits, required

    def advance(self, state: tuple[Any, _Rules, Tensor], ids: Tensor) -> tuple[Prediction, Any]:
        """The state's last part, [rows, slots], counts the mentions of each slot's owner so far."""
        inner, rules, mentions = state
        graphs, slots = rules.limits.shape
        copied = by_graph(ids, graphs)[..., None] - self.words == torch.arange(slots, device=ids.device)
        # The model reads a name as the text will show it, or it would go on to spell out the rest.
        shifts = (copied * (mentions.view_as(copied) == 0) * rules.shifts[:, None]).sum(-1)
        prediction, inner = self.model.advance(inner, ids + shifts.view_as(ids))
        referent = (copied * (rules.referents[:, None] + 1)).sum(-1, keepdim=True) - 1
        mentions = mentions.view_as(copied) + (referent == rules.referents[:, None])
        unsaid = rules.required[:, None] & (mentions == 0)
        debts = rules.debts[:, None] * unsaid
        is_first = rules.referents == torch.arange(slots, device=ids.device)
        borrowed = (debts * is_first[:, None]).sum(-1) * (by_graph(ids, graphs) == START)
        # Measured from the floor, every graph has the same threshold, which is far quicker than a mask.
        log_probs = by_graph(prediction.log_probs, graphs).add_(rules.penalties[:, None])
        torch.threshold_(log_probs, 0.0, -torch.inf).add_((rules.floor - borrowed)[..., None])
        log_probs[..., self.words :].add_(debts).masked_fill_(mentions >= rules.limits[:, None], -torch.inf)
        log_probs[..., END].masked_fill_(unsaid.any(-1), -torch.inf).clamp_(min=_DEAD_END)
        return prediction, (inner, rules, mentions.flatten(0, 1))

    def select(self, state: tuple[Any, _Rules, Tensor], rows: Tensor, graphs: Tensor | None = None) -> Any:
        inner, rules, mentions = state
        rules = rules if graphs is None else take_rows(rules, graphs)
        return self.model.select(inner, rows, graphs), rules, mentions[rows]
