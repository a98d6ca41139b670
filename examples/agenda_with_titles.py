"""Train the published GraphWriter on abstracts, with and without their graphs.

python examples/agenda_with_titles.py [TRAIN TEST]
"""

import dataclasses
import sys
from pathlib import Path

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"
train, test = map(gw.read, sys.argv[1:] or [SAMPLE / "agenda.json"] * 2)
# The published size takes minutes even on the sample.
size = {} if sys.argv[1:] else {"dim": 32, "encoder_layers": 2}


def title_alone(example):
    return dataclasses.replace(example, triples=(), entities=(), types={})


for name, view in (("graph and title", lambda example: example), ("title alone", title_alone)):
    writer = gw.train(list(map(view, train)), preset="graphwriter", epochs=4, batch_size=16, **size)
    print(name, writer.evaluate(list(map(view, test)), metrics=["bleu"], beam_size=1)["bleu"])
    print(writer.generate(view(test[0])))
