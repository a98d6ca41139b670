"""How often NLI models err on people's texts, given true graphs and graphs that are spoilt on purpose.

python benchmarks/entailment_errors.py webnlg2020:dev cross-encoder/nli-deberta-v3-xsmall cross-encoder/nli-MiniLM2-L6-H768
"""

import argparse
import random
import re
from collections import defaultdict

import graphwriter as gw
from graphwriter.metrics.entailment import Judge, Pair, fact_sentence


def questions(examples: list[gw.Example], count: int) -> dict[str, list[Pair]]:
    """By kind. The premises of a kind that starts with "True" entail their claims, and no others do."""
    rng, about = random.Random(1), defaultdict(set)
    for triple in (triple for example in examples for triple in example.triples):
        about[triple.subject].add(triple)
    pairs = defaultdict(list)
    for example in rng.sample([example for example in examples if len(example.triples) > 1], count):
        text, own = rng.choice(example.references), rng.choice(example.triples)
        unstated = sorted(t for name in example.entities for t in about[name] if t.object not in example.entities)
        changed = [t._replace(object=re.sub(r"\d", next_digit, t.object, count=1)) for t in example.triples]
        for kind, triples in {
            "True fact": [own],
            "Fact that the text lacks": unstated,
            "Fact with subject and object swapped": [own._replace(subject=own.object, object=own.subject)],
            "Fact with a digit changed": [triple for triple in changed if triple not in example.triples],
        }.items():
            pairs[kind] += [(text, fact_sentence(rng.choice(triples), example))] if triples else []
        for kind, left_out in (("True text", None), ("Text with a fact that the graph lacks", own)):
            graph = " ".join(fact_sentence(triple, example) for triple in example.triples if triple != left_out)
            pairs[kind].append((graph, text))
    return pairs


def next_digit(digit: re.Match) -> str:
    return str(int(digit[0]) % 9 + 1)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data")
parser.add_argument("models", nargs="+")
parser.add_argument("--graphs", type=int, default=300)
arguments = parser.parse_args()
asked = questions(gw.read(arguments.data), arguments.graphs)
for model in arguments.models:
    entailed = Judge(model).entailed(pair for pairs in asked.values() for pair in pairs)
    print(model)
    for kind, pairs in asked.items():
        errors = sum((pair in entailed) != kind.startswith("True") for pair in pairs)
        print(f"  {kind}: {errors} errors in {len(pairs)} ({errors / max(1, len(pairs)):.0%})")
