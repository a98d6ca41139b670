"""How often `entailment` errs on people's texts, given their true graphs and graphs that are spoilt on purpose.

python benchmarks/entailment_errors.py webnlg2020:dev MODEL [MODEL ...] [--graphs 300] [--join 1]
"""

import argparse
import random
import re
from collections import defaultdict

import graphwriter as gw
from graphwriter.metrics.entailment import Judge, additions, omissions


def cases(examples: list[gw.Example], count: int, join: int) -> dict[str, list[tuple[str, gw.Example]]]:
    """Texts with graphs, by kind. A kind is about one "fact" or a whole "text", and is "true" or has a fault."""
    rng, about, found = random.Random(1), defaultdict(set), defaultdict(list)
    for triple in (triple for example in examples for triple in example.triples):
        about[triple.subject].add(triple)
    chosen = rng.sample([example for example in examples if len(example.triples) > 1], count * join)
    for group in (chosen[start::count] for start in range(count)):
        graph = gw.Example([triple for example in group for triple in example.triples])
        text, own = " ".join(rng.choice(example.references) for example in group), rng.choice(graph.triples)
        unstated = sorted(t for name in graph.entities for t in about[name] if t.object not in graph.entities)
        changed = [t._replace(object=re.sub(r"\d", next_digit, t.object, count=1)) for t in graph.triples]
        for kind, triples in {
            "true fact": [own],
            "fact that the text lacks": unstated,
            "fact with subject and object swapped": [own._replace(subject=own.object, object=own.subject)],
            "fact with a digit changed": [triple for triple in changed if triple not in graph.triples],
        }.items():
            found[kind] += [(text, gw.Example([rng.choice(triples)]))] if triples else []
        found["true text"].append((text, graph))
        found["text that adds one triple"].append((text, gw.Example([t for t in graph.triples if t != own])))
    return found


def next_digit(digit: re.Match) -> str:
    return str(int(digit[0]) % 9 + 1)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data")
parser.add_argument("models", nargs="+")
parser.add_argument("--graphs", type=int, default=300)
parser.add_argument("--join", type=int, default=1, help="make each graph and text of this many, to try long ones")
arguments = parser.parse_args()
by_kind = cases(gw.read(arguments.data), arguments.graphs, arguments.join)
for model in arguments.models:
    judge = Judge(model)
    print(model)
    for kind, pairs in by_kind.items():
        given = [text for text, _ in pairs], [graph for _, graph in pairs], judge
        faults = list(map(any, omissions(*given))) if "fact" in kind else additions(*given)
        errors = faults.count("true" in kind)
        print(f"  {kind}: {errors} errors in {len(pairs)} ({errors / max(1, len(pairs)):.0%})", flush=True)
