"""Scores from a model's likelihood: perplexity, forward perplexity and predicate accuracy."""

import dataclasses
import math
from collections.abc import Sequence

import torch

from graphwriter.codec.batch import Pair, collate_pairs, length_buckets
from graphwriter.data.example import Example
from graphwriter.errors import DataError
from graphwriter.metrics.measurement import check_references
from graphwriter.text_model import TextModel, chosen_log_probs, teacher_force


@torch.inference_mode()
def log_likelihoods(model: TextModel, pairs: Sequence[Pair]) -> list[float]:
    """The log-probability of each pair's text, given its graph."""
    results = [0.0] * len(pairs)
    lengths = [(len(pair.target), pair.source.structure.size) for pair in pairs]
    for indices in length_buckets(lengths, max_tokens=2048, max_size=256):
        batch = collate_pairs(model.codec, [pairs[index] for index in indices]).to(model.device)
        steps = chosen_log_probs(teacher_force(model, batch).log_probs, batch.targets)
        for index, row in zip(indices, steps.tolist(), strict=True):
            results[index] = sum(row[: len(pairs[index].target)])
    return results


def reference_pairs(model: TextModel, examples: Sequence[Example]) -> list[Pair]:
    codec = model.codec
    return [
        Pair(source, codec.target(source, source.preprocessed.segment(text)))
        for source in map(codec.source, examples)
        for text in source.preprocessed.example.references
    ]


def perplexity(model: TextModel, examples: Sequence[Example]) -> float:
    """The references' perplexity per token. A copied name is one token, so compare only models that copy alike."""
    pairs = reference_pairs(model, examples)
    if not pairs:
        check_references(examples, ["perplexity"])
    return math.exp(-sum(log_likelihoods(model, pairs)) / sum(len(pair.target) for pair in pairs))


def forward_perplexity(evaluator: TextModel, examples: Sequence[Example], texts: Sequence[str]) -> float:
    """The perplexity of another model's texts under an evaluator trained on the references."""
    written = [dataclasses.replace(example, references=(text,)) for example, text in zip(examples, texts, strict=True)]
    return perplexity(evaluator, written)


def predicate_accuracy(model: TextModel, examples: Sequence[Example], predicates: Sequence[str]) -> float:
    """How often a reference is likeliest under its true predicate, with subject and object kept in place."""
    if any(len(example.triples) != 1 for example in examples):
        raise DataError("predicate accuracy needs examples of one triple each")
    examples = [example for example in examples if example.triples[0].predicate in predicates]
    if not examples:
        raise DataError("no example has one of the given predicates")
    check_references(examples, ["predicate accuracy"])
    rivals = [
        dataclasses.replace(
            example,
            triples=(example.triples[0]._replace(predicate=predicate),),
            references=example.references[:1],
        )
        for example in examples
        for predicate in predicates
    ]
    chosen = torch.tensor(log_likelihoods(model, reference_pairs(model, rivals))).view(len(examples), -1).argmax(1)
    hits = [predicates[index] == example.triples[0].predicate for index, example in zip(chosen, examples, strict=True)]
    return sum(hits) / len(hits)
