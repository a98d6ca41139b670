"""Compare T2T with MLE on WebNLG 2017 dev, with the default model, at equal generator updates.

    python benchmarks/t2t_against_mle.py runs/t2t

No arm uses label smoothing. Run it again to continue after a stop.
"""

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

import graphwriter as gw
from graphwriter.metrics.likelihood import forward_perplexity
from graphwriter.training.session import hold_out

ARMS: dict[str, dict[str, Any]] = {
    "mle": {},
    "t2t": {"objective": "t2t", "gradient": "step"},
    "t2t-sequence": {"objective": "t2t", "gradient": "sequence"},
    "t2t-larger-judger": {"objective": "t2t", "judger_scale": 1.5},
    "mle-equal-time": {},
}
TEMPERATURES = (0.9, 0.7, 0.5, 0.3)


def training_seconds(folder: Path) -> float:
    return sum(json.loads(line)["seconds"] for line in (folder / "metrics.jsonl").read_text().splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--pretrain-epochs", type=int, default=2)
    parser.add_argument("--seeds", type=int, nargs="*", default=[0, 1, 2])
    parser.add_argument("--arms", nargs="*", choices=list(ARMS), default=list(ARMS))
    arguments = parser.parse_args()
    out = arguments.out
    train, valid = hold_out(gw.read("webnlg2017"), 300)
    test = gw.read("webnlg2017:dev")
    common = {"valid": valid, "resume": True, "label_smoothing": 0, "patience": 0, "epochs": arguments.epochs}
    common["pretrain_epochs"] = arguments.pretrain_epochs
    evaluator = gw.train(train, out=out / "evaluator", seed=100, **common).model

    def bleu(writer: gw.Writer, examples: list[gw.Example], **search: Any) -> float:
        return writer.evaluate(examples, metrics=["bleu"], raw=True, seed=0, **search)["bleu"]

    print(
        "| Arm | Sampling | Tuned temperature | Greedy | Beam 4 | Forward perplexity | Seconds |\n" + "|---" * 7 + "|"
    )
    for arm in arguments.arms:
        rows = []
        for seed in arguments.seeds:
            folder, settings = out / f"{arm}-{seed}", common | ARMS[arm]
            if arm == "mle-equal-time":
                ratio = training_seconds(out / f"t2t-{seed}") / training_seconds(out / f"mle-{seed}")
                settings["epochs"] = round(arguments.epochs * ratio)
            writer = gw.train(train, out=folder, seed=seed, **settings)
            tuned = max(TEMPERATURES, key=lambda t, writer=writer: bleu(writer, valid, sample=True, temperature=t))
            searches = ({"sample": True}, {"sample": True, "temperature": tuned}, {"beam_size": 1}, {"beam_size": 4})
            samples = writer.generate_many(test, raw=True, sample=True, seed=0)
            scores = [bleu(writer, test, **search) for search in searches]
            rows.append([*scores, forward_perplexity(evaluator, test, samples), training_seconds(folder)])
        cells = [
            f"{statistics.mean(column):.2f}" + (f" ± {statistics.stdev(column):.2f}" if len(column) > 1 else "")
            for column in zip(*rows, strict=True)
        ]
        print(f"| {arm} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
