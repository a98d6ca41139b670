"""A corpus whose true distribution is known, for `t2t_arm.py synthetic`.

A text states each fact once, in any order and in one of three wordings. It then goes on with asides that the graph
does not predict, each followed by another with chance 0.6.
"""

import random
import re

import graphwriter as gw
from graphwriter.data.objects import as_example

PREDICATES = ("owns", "funds", "leads", "hosts", "trains", "serves")
WORDINGS = {"{s} {p} {o}.": 0.6, "It is {o} that {s} {p}.": 0.3, "As for {o}, {s} {p} it.": 0.1}
ASIDES = [f"We saw {number} {things}." for number in ("two", "six", "ten") for things in ("cats", "dogs", "owls")]
NAMES = [first + second for first in ("Ka", "Lo", "Mi", "Nu", "Pe", "Ro") for second in ("bar", "dek", "fin", "gol")]


def corpus(size: int, seed: int) -> list[gw.Example]:
    rng, examples = random.Random(seed), []
    for _ in range(size):
        subject, *objects = rng.sample(NAMES, rng.randint(2, 3))
        triples = [(subject, p, o) for p, o in zip(rng.sample(PREDICATES, len(objects)), objects, strict=True)]
        wordings = rng.choices(list(WORDINGS), list(WORDINGS.values()), k=len(triples))
        sentences = [wording.format(s=s, p=p, o=o) for wording, (s, p, o) in zip(wordings, triples, strict=True)]
        while rng.random() < 0.6:
            sentences.append(rng.choice(ASIDES))
        examples.append(as_example({"triples": triples, "text": " ".join(sentences)}))
    return examples


def is_possible(example: gw.Example, text: str) -> bool:
    """Whether the true distribution gives this text any probability."""
    sentences, count = re.split(r"(?<=\.) ", text), len(example.triples)
    facts = [{wording.format(s=s, p=p, o=o) for wording in WORDINGS} for s, p, o in example.triples]
    return all(fact & set(sentences[:count]) for fact in facts) and set(sentences[count:]) <= set(ASIDES)
