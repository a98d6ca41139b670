"""Train one arm of a comparison, score it on dev data, and print one line of JSON.

    python benchmarks/t2t_arm.py ske t2t --set judger_cutoff=0.1

`webnlg` is the default model as in t2t_against_mle.py. `webnlg-seq2seq` and `ske` are as in t2t_paper.py. `synthetic`
takes seconds, and also gives the share of texts that its true distribution allows. The last epoch's model is scored.
Lengths are in characters, over the references' mean. Nothing is saved, and no test split is read.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import Any

import t2t_against_mle
import t2t_paper
import t2t_synthetic

import graphwriter as gw

SEQ2SEQ = t2t_paper.BUDGET | {"preset": "seq2seq"}
SMALL = {"dim": 32, "heads": 2, "encoder_layers": 1, "decoder_layers": 1, "learning_rate": 1e-2, "epochs": 6}
SETUPS: dict[str, tuple[str | None, dict[str, Any]]] = {
    "webnlg": ("webnlg2017", t2t_against_mle.COMMON),
    "webnlg-seq2seq": ("webnlg2017", SEQ2SEQ | {"epochs": t2t_paper.EPOCHS["webnlg2017"]}),
    "ske": ("ske", SEQ2SEQ | {"epochs": t2t_paper.EPOCHS["ske"]}),
    "synthetic": (None, SMALL | {"label_smoothing": 0, "hide_rate": 0}),
}
ARMS = t2t_against_mle.ARMS | {"seqgan": {"objective": "seqgan", "rollouts": 1, "rollout_points": 3}}
DECODINGS = t2t_paper.DECODINGS | {"beam": {"beam_size": 4}}


def splits(corpus: str | None, most: int | None) -> list[list[gw.Example]]:
    if corpus is None:
        parts = [t2t_synthetic.corpus(1280, seed=0), t2t_synthetic.corpus(500, seed=1)]
    else:
        parts = [gw.read(corpus), gw.read(f"{corpus}:dev")]
    return [random.Random(0).sample(part, most) if most and most < len(part) else part for part in parts]


def run(setup: str, settings: dict[str, Any], most: int | None) -> dict[str, Any]:
    corpus, common = SETUPS[setup]
    train, dev = splits(corpus, most)
    # Only raw text is scored, so no wordings are learned.
    settings = common | {"check": "off", "patience": 0, "valid_graphs": 300} | settings
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        writer = gw.train(train, valid=dev, out=folder, progress_bar=False, **settings)
        log = [json.loads(line) for line in Path(folder, "metrics.jsonl").read_text().splitlines()]
    result: dict[str, Any] = {"seconds": round(time.perf_counter() - started)}
    result |= {key: [round(record[key], 3) for record in log] for key in log[-1] if key.startswith("valid_")}
    length = mean(mean(map(len, example.references)) for example in dev)
    for decoding, options in DECODINGS.items():
        texts = writer.generate_many(dev, raw=True, **options)
        figures = {
            "bleu": gw.score_texts(texts, dev, metrics=["bleu"])["bleu"],
            "length": mean(map(len, texts)) / length,
        }
        if corpus is None:
            figures["possible"] = mean(map(t2t_synthetic.is_possible, dev, texts))
        result[decoding] = {name: round(value, 2) for name, value in figures.items()}
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("setup", choices=list(SETUPS))
    parser.add_argument("arms", nargs="+", choices=list(ARMS), help="each prints its own line")
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=VALUE", help="other settings, such as seed=1")
    parser.add_argument("--graphs", type=int, help="use at most this many graphs of each split")
    arguments = parser.parse_args()
    changes = dict(setting.split("=", 1) for setting in arguments.set)
    for arm in arguments.arms:
        result = run(arguments.setup, ARMS[arm] | changes, arguments.graphs)
        print(json.dumps({"setup": arguments.setup, "arm": arm, "set": changes, **result}), flush=True)


if __name__ == "__main__":
    main()
