"""Time the bundled model's checked text beside T5-small on CTranslate2 in int8, with a beam of 4.

    python benchmarks/against_t5.py T5_FOLDER

T5_FOLDER holds the converted model and its tokenizer.json. T5 is made to write as many tokens as each
graph's first reference has, so its weights need no fine-tuning for the timing to be fair.
"""

import argparse
import random
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ctranslate2
import tokenizers
import torch
from measures import median_seconds, timed

import graphwriter as gw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("t5", type=Path)
    parser.add_argument("--graphs", type=int, default=400)
    arguments = parser.parse_args()
    examples = random.Random(0).sample(gw.read("webnlg2020:dev"), arguments.graphs)
    tokenizer = tokenizers.Tokenizer.from_file(str(arguments.t5 / "tokenizer.json"))
    t5 = ctranslate2.Translator(str(arguments.t5), compute_type="int8", intra_threads=torch.get_num_threads())
    writer = gw.load(device="cpu")

    def with_t5(graphs: list[gw.Example]) -> None:
        jobs = sorted(
            (
                len(tokenizer.encode(graph.references[0])),
                tokenizer.encode(" ".join(f"<H> {s} <R> {p} <T> {o}" for s, p, o in graph.triples)).tokens,
            )
            for graph in graphs
        )
        for start in range(0, len(jobs), 16):
            lengths, sources = zip(*jobs[start : start + 16], strict=True)
            length = round(statistics.mean(lengths))
            t5.translate_batch(list(sources), beam_size=4, min_decoding_length=length, max_decoding_length=length)

    def one_by_one(generate: Callable[[list[gw.Example]], object]) -> float:
        return statistics.median(timed(lambda graph=graph: generate([graph]))[0] for graph in examples[:30])

    def command(*words: str) -> float:
        run = partial(subprocess.run, words, input=b"a | country | b", check=True, capture_output=True)
        return median_seconds(run, within=15)

    systems = (writer.generate_many, with_t5)
    ours, theirs = (1000 * one_by_one(system) for system in systems)
    print("| Work | graphwriter | T5-small | Ratio |\n|---|---|---|---|")
    print(f"| one graph, ms | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} |")
    ours, theirs = (len(examples) / median_seconds(partial(system, examples), within=10) for system in systems)
    print(f"| many graphs, graphs/s | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |")
    ours = len(examples) / median_seconds(partial(writer.generate_many, examples, beam_size=1))
    print(f"| many graphs with beam_size=1, graphs/s | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |")
    whole = command(sys.executable, "-m", "graphwriter", "generate", "-")
    imports = command(sys.executable, "-c", "import graphwriter, torch, dgl")
    print(f"\nCommand line on one graph: {whole:.2f} s, of which importing torch and dgl is {imports:.2f} s")


if __name__ == "__main__":
    main()
