"""Time the bundled model on one graph of 1,000 and of 10,000 triples, and check that it states them all.

python benchmarks/scaling.py
"""

import random
from functools import partial

from measures import peak_memory, timed

import graphwriter as gw

PREDICATES = ("location", "country", "foundedBy", "supplies", "employeeCount", "hasProduct", "partOf", "rating")

writer = gw.load()
writer.generate([("Warm", "country", "Up")])
for size in (1_000, 10_000):
    rng = random.Random(size)
    triples = [(f"Works {rng.randrange(n // 4 + 1)}", rng.choice(PREDICATES), f"Works {n + 1}") for n in range(size)]
    seconds, description = timed(partial(writer.describe, triples))
    assert sorted(triple for sentence in description.sentences for triple in sentence.triples) == sorted(triples)
    print(f"{size:,} triples: {seconds:.1f} s, peak memory {1000 * peak_memory():.0f} MB")
