"""How each score agrees with people's ratings: Spearman's correlation over texts, and over systems.

python benchmarks/agreement.py RATINGS.jsonl

Each line is one text: `system`, `triples`, `text`, and the ratings `data_coverage`, `relevance` and `correctness`.
The file has no references, so a text's are the three best-rated texts that other systems wrote for its graph.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

import graphwriter as gw
from graphwriter.metrics.report import Scorer

RATINGS = ("data_coverage", "relevance", "correctness")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("ratings", type=Path)
parser.add_argument("--metrics", default="bleu,chrf++,ter,parent,faithfulness,entailment")
parser.add_argument("--graphs", type=int, help="a fixed sample of this many, in place of all")
arguments = parser.parse_args()

by_graph = defaultdict(list)
for record in map(json.loads, arguments.ratings.read_text(encoding="utf-8").splitlines()):
    by_graph[json.dumps(sorted(record["triples"]))].append(record)
records, examples, by_system = [], [], defaultdict(list)
for rivals in random.Random(0).sample(list(by_graph.values()), arguments.graphs or len(by_graph)):
    rivals.sort(key=lambda record: -sum(record[rating] for rating in RATINGS))
    for record in rivals:
        references = [rival["text"] for rival in rivals if rival["system"] != record["system"]][:3]
        by_system[record["system"]].append(len(records))
        records.append(record)
        examples.append(gw.Example(record["triples"], references=references))
levels = {"text": [[index] for index in range(len(records))], "system": list(by_system.values())}

print(f"{len(records):,} texts by {len(by_system)} systems")
print("| Score |", " | ".join(f"By {level}: {rating}" for level in levels for rating in RATINGS), "|")
for measure in Scorer(examples, arguments.metrics.split(",")).measures.values():
    measurement = measure([record["text"] for record in records])
    rows = defaultdict(list)
    for groups in levels.values():
        scores = [measurement.scores(group) for group in groups]
        for rating in RATINGS:
            rated = [fmean(records[index][rating] for index in group) for group in groups]
            for name in scores[0]:
                rows[name].append(spearmanr([each[name] for each in scores], rated)[0])
    for name, row in rows.items():
        print(f"| `{name}` |", " | ".join(f"{value:.2f}" for value in row), "|", flush=True)
