"""Compare T2T with MLE on the seen part of WebNLG 2017's test set, with the default model.

    python benchmarks/t2t_against_mle.py runs/t2t

No arm uses label smoothing. Run it again to continue after a stop.
"""

import argparse
import json
import logging
import statistics
from pathlib import Path
from typing import Any

from runs import MLEByTokens, one_reference_each, trained_once

import graphwriter as gw
from graphwriter.metrics.likelihood import forward_perplexity

COMMON: dict[str, Any] = {"epochs": 5, "label_smoothing": 0, "patience": 0, "valid_graphs": 100}
# So few epochs need less regularisation than the default twenty.
COMMON |= {"dropout": 0.15, "weight_decay": 0.05}
PAPER: dict[str, Any] = {"objective": "t2t", "likelihood_weight": 0, "repeat_penalty": 0, "judger_cutoff": 0}
PAPER |= {"judger_temperature": 1, "greedy_share": 0, "keep_length": False, "pretrain_epochs": 2}
ARMS: dict[str, dict[str, Any]] = {
    "mle": {},
    "t2t": {"objective": "t2t"},
    "mle-by-tokens": {"objective": MLEByTokens},
    # An epoch of pretraining both models costs two of MLE, and an epoch of T2T about four.
    "mle-equal-time": {"epochs": 12},
    "t2t-early": {"objective": "t2t", "pretrain_epochs": 2},
    "t2t-paper": PAPER,
    "t2t-discounted": PAPER | {"discount": 0.95},
    "t2t-no-repeat-penalty": {"objective": "t2t", "repeat_penalty": 0},
    "t2t-larger-judger": {"objective": "t2t", "judger_scale": 1.5},
}
TEMPERATURES = (0.9, 0.7, 0.5, 0.3)


def run(out: Path, arm: str, seed: int) -> None:
    train, dev = gw.read("webnlg2017"), gw.read("webnlg2017:dev")
    test = [example for example in gw.read("webnlg2017:test") if example.part == "seen"]
    writer = trained_once(out / f"{arm}-{seed}", train, valid=dev, seed=seed, **COMMON | ARMS[arm])
    evaluator = trained_once(out / "evaluator", train, valid=dev, seed=100, **COMMON).model

    def bleu(examples: list[gw.Example], **search: Any) -> float:
        return writer.evaluate(examples, metrics=["bleu"], raw=True, seed=0, **search)["bleu"]

    tuned = max(TEMPERATURES, key=lambda temperature: bleu(dev, sample=True, temperature=temperature))
    samples = writer.generate_many(test, raw=True, sample=True, seed=0)
    result = {
        "Sampling": gw.score_texts(samples, test, metrics=["bleu"])["bleu"],
        "Tuned temperature": bleu(test, sample=True, temperature=tuned),
        "Greedy": bleu(test, beam_size=1),
        "Beam 4": bleu(test, beam_size=4),
        "Forward perplexity": forward_perplexity(evaluator, test, samples),
        "Temperature": tuned,
        "Dev pairs, greedy": bleu(one_reference_each(dev), beam_size=1),
    }
    (out / f"{arm}-{seed}" / "result.json").write_text(json.dumps(result))


def report(out: Path) -> None:
    arms = {arm: [json.loads(path.read_text()) for path in out.glob(f"{arm}-[0-9]*/result.json")] for arm in ARMS}
    columns = list(next(filter(None, arms.values()))[0])
    print(f"| Arm | Seeds | {' | '.join(columns)} |\n" + "|---" * (2 + len(columns)) + "|")
    for arm, results in arms.items():
        if results:
            print(f"| {arm} | {len(results)} | {' | '.join(spread([each[c] for each in results]) for c in columns)} |")


def spread(values: list[float]) -> str:
    return f"{statistics.mean(values):.2f}" + (f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seeds", type=int, nargs="*", default=[0, 1, 2])
    parser.add_argument("--arms", nargs="*", choices=list(ARMS), default=list(ARMS))
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("graphwriter").setLevel(logging.INFO)
    for arm in arguments.arms:
        for seed in arguments.seeds:
            if not (arguments.out / f"{arm}-{seed}" / "result.json").exists():
                run(arguments.out, arm, seed)
    report(arguments.out)


if __name__ == "__main__":
    main()
