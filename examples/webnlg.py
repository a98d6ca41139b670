"""Train on WebNLG and score the result.

python examples/webnlg.py [webnlg2017 webnlg2017:test]
"""

import sys
from pathlib import Path

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"
train, test = sys.argv[1:] or [SAMPLE / "webnlg.xml"] * 2

writer = gw.train(train, epochs=10)
print(writer.evaluate(test, raw=True))
