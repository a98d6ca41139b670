"""Print the last resort's clauses alone, one line a graph: a baseline for `graphwriter evaluate --predictions`.

python benchmarks/literal_clauses.py webnlg2017:test > literal.txt
"""

import sys

import graphwriter as gw
from graphwriter.codec.codec import Codec
from graphwriter.codec.lexicon import Lexicon
from graphwriter.config import Config
from graphwriter.faithful.facts import verbatim
from graphwriter.faithful.literal import literal_sentence

codec = Codec(Config(), lexicon=Lexicon(is_english=True))
for example in gw.read(sys.argv[1]):
    print(*(literal_sentence(verbatim([triple], codec), is_english=True).text for triple in example.triples))
