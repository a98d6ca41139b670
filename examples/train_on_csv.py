"""Fine-tune the bundled model on a spreadsheet of triples and texts. Leave out `init` to start from nothing."""

import tempfile
from pathlib import Path

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"

with tempfile.TemporaryDirectory() as folder:
    gw.train(SAMPLE / "train.csv", init="bundled", epochs=3, out=folder)
    writer = gw.load(folder)
print(writer.generate([("Ivo Brandt", "birthPlace", "Dunwick"), ("Ivo Brandt", "occupation", "cartographer")]))
