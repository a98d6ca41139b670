"""Train the bundled model on the Almanac corpus and Rel2Text's train split, and put it in the package.

python scripts/train_bundled.py runs/bundled
"""

import logging
import sys
from pathlib import Path

import torch

import graphwriter as gw
from graphwriter.loading import BUNDLED
from graphwriter.models.checkpoint import save_model

ALMANAC = Path(__file__).parent.parent / "datasets" / "almanac"

logging.basicConfig(format="%(message)s")
logging.getLogger("graphwriter").setLevel(logging.INFO)
data = gw.read(ALMANAC / "train") + gw.read("rel2text:train")
settings = {"dim": 192, "decoder_layers": 3, "english_hints": False, "dropout": 0.3, "weight_decay": 0.05}
settings |= {"learning_rate": 3e-3, "batch_size": 32, "batch_tokens": 1500}
# It ships no learned wordings, so the built-in table decides what is said.
writer = gw.train(data, valid=ALMANAC / "dev", learn_wordings=False, out=sys.argv[1], resume=True, **settings)
# Half precision halves the file. Loading widens the weights again.
save_model(writer.model, BUNDLED, dtype=torch.float16)
