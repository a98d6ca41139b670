"""Swap the encoder by one argument: the Graph Transformer, GAT, GCN, or any DGL layer.

python examples/compare_encoders.py [TRAIN TEST EPOCHS]
"""

import sys
from pathlib import Path

import graphwriter as gw

# isort: split
import dgl

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"
train, test, epochs = sys.argv[1:] or (SAMPLE / "train.jsonl", SAMPLE / "test.jsonl", 2)


@gw.encoders.register("sage")
def sage(dim):
    return dgl.nn.SAGEConv(dim, dim, "mean")


for encoder in ("graph-transformer", "gat", "gcn", "sage"):
    writer = gw.train(train, encoder=encoder, epochs=int(epochs))
    report = writer.evaluate(test, raw=True, metrics=["bleu", "perplexity"])
    print(f"{encoder:18} BLEU {report['bleu']:.1f}  perplexity {report['perplexity']:.2f}", flush=True)
