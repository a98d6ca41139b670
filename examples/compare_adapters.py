"""Tune a pretrained model without adapters, and with each graph encoder as its adapters, on one short budget.

python examples/compare_adapters.py [MODEL TRAIN TEST GRAPHS]
"""

import random
import sys

import graphwriter as gw

pretrained, train, test, graphs = sys.argv[1:] or ("google-t5/t5-small", "webnlg2017", "webnlg2017:dev", 1000)
examples = gw.read(train)
examples = random.Random(0).sample(examples, min(int(graphs), len(examples)))

for encoder in ("none", "gcn", "gat", "graph-transformer"):
    writer = gw.train(examples, valid=[], pretrained=pretrained, encoder=encoder, epochs=1, learn_wordings=False)
    report = writer.evaluate(test, raw=True, beam_size=1, metrics=["bleu", "perplexity"])
    print(f"{encoder:18} BLEU {report['bleu']:.1f}  perplexity {report['perplexity']:.2f}", flush=True)
