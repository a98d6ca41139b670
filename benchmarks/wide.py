"""Time every part at a usual size and at ten times it, on made-up graphs. A ratio near 10 is linear.

python benchmarks/wide.py
"""

import csv
import gc
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measures import timed

import graphwriter as gw
from graphwriter.objectives import OBJECTIVES
from graphwriter.training.trainer import Trainer

PREDICATES = ("location", "country", "foundedBy", "supplies", "employeeCount", "hasProduct", "partOf", "rating")
FOLDER = tempfile.TemporaryDirectory()
Work = Callable[[], Any]


def graphs(count: int, *, triples: int = 4, length: int = 20, words: int = 500) -> list[gw.Example]:
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghijklmnop", k=7)) for _ in range(words)]

    def graph() -> gw.Example:
        names = [f"{rng.choice(vocabulary).title()} {number}" for number in range(triples + 1)]
        facts = [(names[rng.randrange(n // 4 + 1)], rng.choice(PREDICATES), names[n + 1]) for n in range(triples)]
        return gw.Example(tuple(facts), references=(" ".join([*names[:3], *rng.choices(vocabulary, k=length)]),))

    return [graph() for _ in range(count)]


def training_step(size: dict[str, int], **settings: Any) -> Work:
    model, data = gw.build(graphs(16 if "words" not in size else 2000, **size), epochs=1, **settings)
    objective = OBJECTIVES[model.config.objective]()
    objective.setup(model)
    trainer, batch = Trainer(model, objective, data), data.batch(range(16))

    def step() -> None:
        for phase in objective.phases(model, epoch=model.config.pretrain_epochs, step=0):
            trainer.update(phase, batch, rate=1e-5)

    step()
    return step


def written(suffix: str, count: int) -> Path:
    path, examples = Path(FOLDER.name, f"{count}{suffix}"), graphs(count)
    rows = [(index, *triple) for index, example in enumerate(examples) for triple in example.triples]
    with path.open("w", newline="") as file:
        if suffix == ".jsonl":
            file.writelines(json.dumps({"triples": example.triples}) + "\n" for example in examples)
        elif suffix == ".csv":
            csv.writer(file).writerows([("id", "subject", "predicate", "object"), *rows])
        elif suffix == ".nt":
            file.writelines(f'<urn:x:{s.replace(" ", "_")}> <urn:x:{p}> "{o}" .\n' for _, s, p, o in rows)
        else:
            entries = ("".join(f"<mtriple>{' | '.join(t)}</mtriple>" for t in each.triples) for each in examples)
            body = "".join(f"<entry><modifiedtripleset>{entry}</modifiedtripleset></entry>" for entry in entries)
            file.write(f"<benchmark><entries>{body}</entries></benchmark>")
    return path


def scoring(metric: str, examples: list[gw.Example]) -> Work:
    texts = [" ".join(reversed(example.references[0].split())) for example in examples]
    return partial(gw.score_texts, texts, examples, metrics=[metric])


def command(*words: Any) -> Work:
    return partial(subprocess.run, [sys.executable, "-m", "graphwriter", *words], check=True, capture_output=True)


def jobs(scale: int, writer: gw.Writer) -> dict[str, Callable[[], Work]]:
    """By name, what prepares each piece of work."""
    nodes, length = {"triples": 4 * scale}, {"length": 20 * scale}
    found: dict[str, Callable[[], Work]] = {}
    for name in ("graph-transformer", "gat", "gcn", "transformer", "lstm"):
        found[f"encoder {name}: step, 4 triples"] = partial(training_step, nodes, encoder=name)
    for name in ("lstm", "transformer"):
        found[f"decoder {name}: step, 20 words"] = partial(training_step, length, decoder=name)
    for name in ("seq2seq", "pointer-generator", "neural-wikipedian"):
        found[f"preset {name}: step, 20 words"] = partial(training_step, length, preset=name)
    for name in ("t2t", "cot", "seqgan"):
        found[f"objective {name}: step, 20 words"] = partial(training_step, length, objective=name)
    found["vocabulary: step, 500 words"] = partial(training_step, {"words": 500 * scale})
    searches = {"greedy": {"beam_size": 1}, "sampling": {"sample": True}, "beam": {}, "checked": {"raw": False}}
    for name, options in searches.items():
        generate = partial(writer.generate_many, graphs(50 * scale), **{"raw": True} | options)
        found[f"{name}: 50 graphs"] = lambda generate=generate: generate
    large = graphs(1, triples=1000 * scale)[0]
    found["grammar alone: 1,000 triples"] = lambda: partial(writer.generate, large, beam_size=1)
    found["wordings: 500 graphs"] = lambda: partial(writer.wordings, graphs(500 * scale))
    for suffix in (".jsonl", ".csv", ".xml", ".nt"):
        found[f"reading {suffix}: 500 graphs"] = lambda suffix=suffix: partial(gw.read, written(suffix, 500 * scale))
    for name in ("bleu", "chrf++", "ter", "faithfulness"):
        found[f"{name}: 20 texts"] = lambda name=name: scoring(name, graphs(20 * scale))
    found["command `generate`: 50 graphs"] = lambda: command("generate", written(".jsonl", 50 * scale))
    found["command `inspect`: 500 graphs"] = lambda: command("inspect", written(".csv", 500 * scale))
    return found


def milliseconds(work: Work) -> float:
    # A full collection walks all of torch's objects, and would land on some jobs but not others.
    gc.freeze()
    return 1000 * timed(work)[0]


def main() -> None:
    writer = gw.load()
    usual, large = jobs(1, writer), jobs(10, writer)
    print("| Work, at the usual size | ms | ms at ten times it | Ratio |\n|---|---|---|---|")
    for name in usual:
        work = usual[name]()
        first, second = min(milliseconds(work), milliseconds(work)), milliseconds(large[name]())
        print(f"| {name} | {first:,.0f} | {second:,.0f} | {second / first:.1f} |", flush=True)


if __name__ == "__main__":
    main()
