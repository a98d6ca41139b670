"""Train the bundled model on WebNLG 2020 train, and put it in the package.

python scripts/train_bundled.py runs/bundled
"""

import logging
import sys

import torch

import graphwriter as gw
from graphwriter.api import BUNDLED
from graphwriter.models.checkpoint import save_model

logging.basicConfig(format="%(message)s")
logging.getLogger("graphwriter").setLevel(logging.INFO)
writer = gw.train("webnlg2020", epochs=12, out=sys.argv[1], resume=True)
# Half precision halves the file. Loading widens the weights again.
save_model(writer.model, BUNDLED, dtype=torch.float16)
