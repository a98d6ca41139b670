"""Omitted and added facts, as a pretrained model of natural language inference finds them (Dušek and Kasner 2020).

A fact is omitted if the text does not entail it. A text adds facts if the graph's facts do not entail it.
"""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import torch

from graphwriter.codec.batch import length_buckets
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import ends_sentence, fold, words
from graphwriter.data.example import NEGATION, Example, Triple
from graphwriter.device import has_bf16, pick_device
from graphwriter.english import syntax, verbs
from graphwriter.errors import ModelError
from graphwriter.hub import fetch_network, fetch_tokenizer
from graphwriter.metrics.faithfulness import with_whole_numbers
from graphwriter.metrics.measurement import Measurement, percentages

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_BATCH_TOKENS = 2048
# How many sentences make each premise that is tried. NLI models learn from short premises, and miss facts in long ones.
_SENTENCES_FOR_A_FACT, _FACTS_FOR_A_SENTENCE = (1, 2, 3), (2, 4, 8, 16)
# Beside more facts than this, a model seldom notices that a whole text has one more.
_MOST_FACTS_AT_ONCE = 8

Pair = tuple[str, str]
"""A premise, and the claim that it may entail."""
Attempts = tuple[Pair, ...]
"""One claim with each premise to try. It holds if any of them entails it."""


class Judge:
    """A classifier of sentence pairs with a label "entailment", from a name on the Hugging Face Hub or a folder.

    Attributes:
        room: How many tokens of a premise and a claim it reads at once.
    """

    def __init__(self, name: str, device: str | None = None) -> None:
        self.name, self.device = name, pick_device(device)
        self.model, self.tokenizer = fetch_network(name, "AutoModelForSequenceClassification"), fetch_tokenizer(name)
        labels = {label.lower(): index for index, label in self.model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelError(f"{name!r} is not an NLI model: none of its labels ({', '.join(labels)}) is 'entailment'")
        self.model.to(self.device).eval()
        self.label = labels["entailment"]
        self.in_bf16 = self.device.type == "cpu" and has_bf16(self.device)
        # RoBERTa's first two positions are reserved.
        positions = getattr(self.model.config, "max_position_embeddings", math.inf) - 2
        self.room = min(positions, self.tokenizer.model_max_length) - self.tokenizer.num_special_tokens_to_add(True)

    def size(self, text: str) -> int:
        """In tokens, whether or not other text comes before it."""
        return max(map(len, self.tokenizer([text, " " + text], add_special_tokens=False, verbose=False)["input_ids"]))

    @torch.inference_mode()
    def entailed(self, pairs: Iterable[Pair]) -> set[Pair]:
        """The pairs whose likeliest label is "entailment". An empty premise entails nothing."""
        asked = [pair for pair in dict.fromkeys(pairs) if pair[0]]
        lengths = [(len(self.tokenizer(*pair)["input_ids"]),) for pair in asked]
        found: set[Pair] = set()
        for indices in length_buckets(lengths, max_tokens=_BATCH_TOKENS, max_size=256):
            batch = [asked[index] for index in indices]
            inputs = self.tokenizer(batch, padding=True, return_tensors="pt").to(self.device)
            with torch.autocast("cpu", dtype=torch.bfloat16, enabled=self.in_bf16):
                labels = self.model(**inputs).logits.argmax(-1).tolist()
            found.update(pair for pair, label in zip(batch, labels, strict=True) if label == self.label)
        return found


def entailment(texts: Sequence[str], examples: Sequence[Example], judge: Judge) -> Measurement:
    """The percentages of facts that are omitted, and of texts that add facts."""
    findings = zip(omissions(texts, examples, judge), additions(texts, examples, judge), strict=True)
    by_text = [{"facts_omitted": omitted, "texts_with_added_facts": [adds]} for omitted, adds in findings]
    return Measurement(by_text, percentages, f"entailment|model:{judge.name}|{'bf16' if judge.in_bf16 else 'fp32'}")


def omissions(texts: Sequence[str], examples: Sequence[Example], judge: Judge) -> list[list[bool]]:
    """For each text, whether it omits each triple of its example."""
    questions = []
    for text, example in zip(texts, examples, strict=True):
        facts = [fact_sentence(triple, example) for triple in example.triples]
        questions.append(_with_premises(facts, _sentences(text, example), _SENTENCES_FOR_A_FACT, judge))
    failed = _failed([claim for facts in questions for pieces in facts for claim in pieces], judge)
    return [[not failed.isdisjoint(pieces) for pieces in facts] for facts in questions]


def additions(texts: Sequence[str], examples: Sequence[Example], judge: Judge) -> list[bool]:
    """Whether each text says more than its triples. A long one is judged sentence by sentence."""
    questions: list[list[Attempts]] = []
    for text, example in zip(texts, examples, strict=True):
        facts, sentences = [fact_sentence(triple, example) for triple in example.triples], _sentences(text, example)
        whole = " ".join(facts), " ".join(sentences)
        if sentences and len(facts) <= _MOST_FACTS_AT_ONCE and sum(map(judge.size, whole)) <= judge.room:
            questions.append([(whole,)])
        else:
            questions.append(list(chain(*_with_premises(sentences, facts, _FACTS_FOR_A_SENTENCE, judge))))
    failed = _failed(list(chain(*questions)), judge)
    return [not failed.isdisjoint(claims) for claims in questions]


def _failed(claims: list[Attempts], judge: Judge) -> set[Attempts]:
    """The claims that none of their premises entails. A premise is read only if those before it fail."""
    for turn in range(max(map(len, claims), default=0)):
        entailed = judge.entailed(attempts[turn] for attempts in claims if turn < len(attempts))
        claims = [attempts for attempts in claims if entailed.isdisjoint(attempts)]
    return set(claims)


def fact_sentence(triple: Triple, example: Example) -> str:
    """A triple in its predicate's own words. The wording table is not used, as it would favour checked text."""
    subject, value = (example.name_of(entity) for entity in (triple.subject, triple.object))
    label = label_of(triple._replace(predicate=triple.predicate.removeprefix(NEGATION) or triple.predicate))
    subject, verb = (subject, label.text) if label.is_verb else (syntax.noun_of(label.text, subject), "is")
    verb = verbs.negated(verb) if triple.predicate.startswith(NEGATION) else verb
    return syntax.as_sentence(f"{subject} {verb} {value}", keeps_case=label.is_verb)


def _sentences(text: str, example: Example) -> list[str]:
    """A full stop ends no sentence after an initial or inside one of the graph's names."""
    names = "\n".join(example.entities).lower()
    sentences: list[list[str]] = [[]]
    for word, following in pairwise([*with_whole_numbers(text).split(), ""]):
        sentences[-1].append(word)
        is_initial = len(word) == 2 and word[0].isupper()
        if ends_sentence(word[-1]) and not is_initial and f"{word} {following.rstrip('.,;:')}".lower() not in names:
            sentences.append([])
    return [" ".join(sentence) for sentence in sentences if sentence]


def _with_premises(
    claims: list[str], sentences: list[str], counts: Sequence[int], judge: Judge
) -> list[list[Attempts]]:
    """For each claim, the attempts for each of its pieces.

    Each of `counts` gives a premise: that many sentences, as far as they fit, which share the claim's rarest words.
    """
    pieces = [piece for sentence in sentences for piece in _pieces(sentence, judge)]
    sizes = [judge.size(piece) for piece in pieces]
    contents = [set(map(fold, words(piece))) for piece in pieces]
    spread = Counter(chain(*contents))

    def attempts(claim: str) -> Attempts:
        wanted, room, nearest = set(map(fold, words(claim))), judge.room - judge.size(claim), []
        shared = [math.fsum(1 / spread[word] for word in wanted & content) for content in contents]
        for index in sorted(range(len(pieces)), key=shared.__getitem__, reverse=True)[: max(counts)]:
            if sizes[index] <= room:
                nearest.append(index)
                room -= sizes[index]
        premises = (" ".join(pieces[index] for index in sorted(nearest[:count])) for count in counts)
        return tuple((premise, claim) for premise in dict.fromkeys(premises))

    return [[attempts(piece) for piece in _pieces(claim, judge)] for claim in claims]


def _pieces(sentence: str, judge: Judge) -> Iterator[str]:
    """The sentence, or pieces of it if it would fill over half of the model's input."""
    if len(sentence) == 1 or judge.size(sentence) <= judge.room // 2:
        yield sentence
    else:
        for half in textwrap.wrap(sentence, (len(sentence) + 1) // 2):
            yield from _pieces(half, judge)
