"""Omitted and added facts, as a pretrained model of natural language inference finds them (Dušek and Kasner 2020).

A fact is omitted if the text does not entail it. A text adds facts if the graph's facts do not entail it.
"""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import torch

from graphwriter.codec.batch import length_buckets
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import ends_sentence, fold, words
from graphwriter.data.example import NEGATION, Example, Triple
from graphwriter.device import has_bf16, pick_device
from graphwriter.english import syntax, verbs
from graphwriter.errors import ModelError, import_extra
from graphwriter.metrics.faithfulness import with_whole_numbers
from graphwriter.metrics.measurement import Measurement, percentages

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_BATCH_TOKENS = 2048
_EVIDENCE = 8

Pair = tuple[str, str]
"""A premise, and the claim that it may entail."""


class Judge:
    """A classifier of sentence pairs with a label "entailment", from a name on the Hugging Face Hub or a folder.

    Attributes:
        room: How many tokens of a premise and a claim it reads at once.
    """

    def __init__(self, name: str, device: str | None = None) -> None:
        transformers = import_extra("transformers", "pretrained")
        self.name, self.device = name, pick_device(device)
        try:
            source = str(Path(name).expanduser())
            self.model = transformers.AutoModelForSequenceClassification.from_pretrained(
                source, trust_remote_code=False, dtype=torch.float32
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        except Exception as error:  # Each library that reads a part of the model has errors of its own.
            raise ModelError(f"cannot open the entailment model {name!r}: {error}") from error
        labels = {label.lower(): index for index, label in self.model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelError(f"{name!r} is not an NLI model: none of its labels ({', '.join(labels)}) is 'entailment'")
        if len(self.tokenizer) <= len(self.tokenizer.all_special_tokens):
            raise ModelError(f"the entailment model {name!r} lacks its tokenizer's files")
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
    questions, too_long = [], 0
    for text, example in zip(texts, examples, strict=True):
        facts = [fact_sentence(triple, example) for triple in example.triples]
        text, graph = with_whole_numbers(text).strip(), " ".join(facts)
        if judge.size(text) + judge.size(graph) <= judge.room:
            of_facts, of_text = [[(text, fact)] for fact in facts], [(graph, text)] if text else []
        else:
            too_long += 1
            sentences = _sentences(text, example)
            of_facts = _with_evidence(facts, sentences, judge)
            of_text = [pair for pairs in _with_evidence(sentences, facts, judge) for pair in pairs]
        questions.append({"facts_omitted": of_facts, "texts_with_added_facts": [of_text]})
    entailed = judge.entailed(pair for own in questions for claims in own.values() for pairs in claims for pair in pairs)
    by_text = [
        {name: [not entailed.issuperset(pairs) for pairs in claims] for name, claims in own.items()}
        for own in questions
    ]
    precision = "bf16" if judge.in_bf16 else "fp32"
    return Measurement(by_text, percentages, f"entailment|model:{judge.name}|{precision}|by-sentence:{too_long}")


def fact_sentence(triple: Triple, example: Example) -> str:
    """A triple in its predicate's own words. The wording table is not used, as it would favour checked text."""
    subject, value = (example.names.get(entity, entity) for entity in (triple.subject, triple.object))
    label = label_of(triple._replace(predicate=triple.predicate.removeprefix(NEGATION) or triple.predicate))
    subject, verb = (subject, label.text) if label.is_verb else (syntax.noun_of(label.text, subject), "is")
    verb = verbs.negated(verb) if triple.predicate.startswith(NEGATION) else verb
    return syntax.as_sentence(f"{subject} {verb} {value}", keeps_case=label.is_verb)


def _sentences(text: str, example: Example) -> list[str]:
    """A full stop ends no sentence after an initial or inside one of the graph's names."""
    names = "\n".join(example.entities).lower()
    sentences: list[list[str]] = [[]]
    for word, following in pairwise([*text.split(), ""]):
        sentences[-1].append(word)
        is_initial = len(word) == 2 and word[0].isupper()
        if ends_sentence(word[-1]) and not is_initial and f"{word} {following.rstrip('.,;:')}".lower() not in names:
            sentences.append([])
    return [" ".join(sentence) for sentence in sentences if sentence]


def _with_evidence(claims: list[str], sentences: list[str], judge: Judge) -> list[list[Pair]]:
    """For each claim, a pair for each of its pieces. The premise is the sentences that share its rarest words."""
    premises = [piece for sentence in sentences for piece in _pieces(sentence, judge)]
    sizes = [judge.size(premise) for premise in premises]
    contents = [set(map(fold, words(premise))) for premise in premises]
    spread = Counter(word for content in contents for word in content)

    def pair(claim: str) -> Pair:
        wanted, room, kept = set(map(fold, words(claim))), judge.room - judge.size(claim), []
        shared = [math.fsum(1 / spread[word] for word in wanted & content) for content in contents]
        for index in sorted(range(len(premises)), key=shared.__getitem__, reverse=True)[:_EVIDENCE]:
            if sizes[index] <= room:
                kept.append(index)
                room -= sizes[index]
        return " ".join(premises[index] for index in sorted(kept)), claim

    return [[pair(piece) for piece in _pieces(claim, judge)] for claim in claims]


def _pieces(sentence: str, judge: Judge) -> Iterator[str]:
    """The sentence, or pieces of it if it would fill over half of the model's input."""
    if len(sentence) == 1 or judge.size(sentence) <= judge.room // 2:
        yield sentence
    else:
        for half in textwrap.wrap(sentence, (len(sentence) + 1) // 2):
            yield from _pieces(half, judge)
