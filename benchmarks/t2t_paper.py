"""Rerun Tables 3, 4, 5 and 7 of the Triple-to-Text paper, and plot forward perplexity.

    python benchmarks/t2t_paper.py runs/paper

Run it again to continue after a stop. Finished runs are not repeated.
"""

import argparse
import json
import logging
from pathlib import Path
from typing import Any

from runs import one_reference_each, trained_once

import graphwriter as gw
from graphwriter.metrics.likelihood import forward_perplexity, predicate_accuracy
from graphwriter.metrics.overlap import paired_bootstrap
from graphwriter.training.fitting import hold_out

CORPORA = {"webnlg2017": "dev", "semeval2010": "test", "ske": "dev"}
# Two of these pretrain. A smaller corpus gets more, since it has fewer updates in each.
EPOCHS = {"webnlg2017": 4, "semeval2010": 4, "ske": 6}
METHODS: dict[str, dict[str, Any]] = {
    "MLE": {"preset": "seq2seq"},
    "T2T": {"preset": "seq2seq", "objective": "t2t"},
    "PG": {"preset": "pointer-generator"},
    "NW": {"preset": "neural-wikipedian"},
    "SeqGAN": {"preset": "seq2seq", "objective": "seqgan", "rollouts": 1, "rollout_points": 3},
    "CoT": {"preset": "seq2seq", "objective": "cot", "gradient": "step"},
}
# Every method makes the same updates. The rate is above the paper's 0.001 because there are few of them.
BUDGET: dict[str, Any] = {"learning_rate": 5e-3, "warmup": 0.05, "decay": True, "max_vocabulary": 3000}
# The paper's BLEU-3, BLEU-4, TER, METEOR and forward perplexity, with TER and METEOR as percentages.
PAPER = {
    "webnlg2017": "40.8 30.2 49.7 63.6 1.81|42.4 32.2 47.3 64.1 1.59|41.7 30.9 60.7 62.8 2.15|"
    "35.8 24.6 166.4 30.2 2.46|42.0 24.4 53.4 59.7 3.56|9.84 6.40 108.5 34.9 2.42",
    "semeval2010": "4.24 2.73 107 22.2 2.92|4.35 2.83 95.7 24.7 2.07|4.21 2.06 113 19.7 3.18|"
    "2.80 1.87 117 14.3 2.77|4.11 2.63 111 23.1 4.13|1.90 1.41 116 10.2 2.58",
    "ske": "18.6 15.6 101 34.9 7.05|20.3 17.1 94.7 36.7 3.57|17.9 14.1 112 31.0 8.08|"
    "14.6 11.9 192 30.1 6.92|19.0 14.1 110 34.4 7.83|15.7 12.9 108 30.5 6.64",
}
PAPER_ACCURACY = dict(zip(METHODS, (0.240, 0.276, 0.231, 0.155, 0.244, 0.258), strict=True))
TABLE_7 = [
    ("Italy", "capital", "Rome"),
    ("Italy", "leaderName", "Matteo Renzi"),
    ("Amatriciana sauce", "country", "Italy"),
    ("Italy", "leaderName", "Laura Boldrini"),
]
DECODINGS: dict[str, dict[str, Any]] = {"sampling": {"sample": True, "seed": 0}, "greedy": {"beam_size": 1}}
COLUMNS = ("bleu3", "bleu", "ter", "meteor", "fppl")


def test_pairs(corpus: str) -> list[gw.Example]:
    return one_reference_each(gw.read(f"{corpus}:{CORPORA[corpus]}"))


def run_corpus(corpus: str, methods: list[str], out: Path, epochs: int) -> None:
    train, valid = hold_out(gw.read(corpus), 200)
    test = test_pairs(corpus)

    def trained(name: str, **settings: Any) -> gw.Writer:
        return trained_once(out / name, train, valid=valid, **BUDGET | {"epochs": epochs} | settings)

    evaluator = trained(
        "evaluator", preset="seq2seq", dim=300, seed=1, learning_rate=3e-3, epochs=max(2, epochs // 2)
    ).model

    def monitor(model: Any) -> dict[str, float]:
        samples = gw.Writer(model).generate_many(valid, raw=True, **DECODINGS["sampling"])
        return {"forward_perplexity": forward_perplexity(evaluator, valid, samples)}

    for method in methods:
        path = out / method / "result.json"
        if path.exists():
            continue
        writer = trained(method, monitor=monitor, **METHODS[method])
        result: dict[str, Any] = {"sample": writer.generate(TABLE_7, raw=True, beam_size=1)}
        for decoding, options in DECODINGS.items():
            texts = writer.generate_many(test, raw=True, **options)
            result[decoding] = {"texts": texts, "fppl": forward_perplexity(evaluator, test, texts)}
        if corpus == "semeval2010":
            relations = sorted({example.triples[0].predicate for example in train})
            nine = [relation for relation in relations if relation != "Other"]
            result["accuracy"] = [predicate_accuracy(writer.model, test, names) for names in (nine, relations)]
        path.write_text(json.dumps(result))


def scored(path: Path, test: list[gw.Example]) -> dict[str, Any]:
    """A run's result with its overlap scores, which are kept because TER and METEOR are slow."""
    result = json.loads(path.read_text())
    for decoding in DECODINGS:
        if "bleu" not in result[decoding]:
            result[decoding] |= gw.score_texts(result[decoding]["texts"], test, metrics=COLUMNS[:-1]).scores["all"]
            path.write_text(json.dumps(result))
    return result


def has_converged(folder: Path) -> bool:
    """Whether the last epoch lowered the validation perplexity by less than 1%."""
    before, last = (json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()[-2:])
    return last["valid_perplexity"] > 0.99 * before["valid_perplexity"]


def report(out: Path) -> None:
    for corpus in CORPORA:
        paths = {method: path for method in METHODS if (path := out / corpus / method / "result.json").exists()}
        if not paths:
            continue
        test = test_pairs(corpus)
        results = {method: scored(path, test) for method, path in paths.items()}
        paper = dict(zip(METHODS, PAPER[corpus].split("|"), strict=True))
        print(
            f"\n### {corpus}\n\n| Method | BLEU-3 | BLEU-4 | TER | METEOR | Forward perplexity |\n" + "|---" * 6 + "|"
        )
        for method, result in results.items():
            cells = [
                f"{result['sampling'][column]:.1f} / {result['greedy'][column]:.1f} ({published})"
                for column, published in zip(COLUMNS, paper[method].split(), strict=True)
            ]
            print(f"| {method}{'' if has_converged(paths[method].parent) else ' †'} | {' | '.join(cells)} |")
        for decoding in DECODINGS if {"MLE", "T2T"} <= results.keys() else ():
            p_value = paired_bootstrap(results["MLE"][decoding]["texts"], results["T2T"][decoding]["texts"], test)
            print(f"\nT2T against MLE, BLEU-4, {decoding}: p = {p_value:.3f}")
        if corpus == "semeval2010":
            print("\n| Method | Nine relations | With `Other` | Paper |\n|---|---|---|---|")
            for method, result in results.items():
                nine, ten = result["accuracy"]
                print(f"| {method} | {nine:.3f} | {ten:.3f} | {PAPER_ACCURACY[method]:.3f} |")
        if corpus == "webnlg2017":
            print("\n| Method | Greedy text |\n|---|---|")
            print("\n".join(f"| {method} | {result['sample']} |" for method, result in results.items()))
        runs = {method: path.parent for method, path in paths.items()}
        gw.plots.plot_training(runs, metrics=["forward_perplexity"]).savefig(out / f"{corpus}-fppl.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--epochs", type=int, help=f"for every corpus, instead of {EPOCHS}")
    parser.add_argument("--corpora", nargs="*", choices=list(CORPORA), default=list(CORPORA))
    parser.add_argument("--methods", nargs="*", choices=list(METHODS), default=list(METHODS))
    parser.add_argument("--no-report", action="store_true", help="train only, as when sharing the work out")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("graphwriter").setLevel(logging.INFO)
    for corpus in arguments.corpora:
        run_corpus(corpus, arguments.methods, arguments.out / corpus, arguments.epochs or EPOCHS[corpus])
    if not arguments.no_report:
        report(arguments.out)


if __name__ == "__main__":
    main()
