"""Change the objective by one argument. T2T's samples stay closer to the data than MLE's."""

from pathlib import Path

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"

for objective in ("mle", "t2t"):
    writer = gw.train(SAMPLE / "train.jsonl", objective=objective, label_smoothing=0, dim=64, epochs=4)
    report = writer.evaluate(SAMPLE / "test.jsonl", raw=True, sample=True, seed=0)
    print(f"{objective}: BLEU of samples {report['bleu']:.1f}")
