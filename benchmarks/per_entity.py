"""CPU time and peak memory of reading a large table and splitting it by subject, with the bundled model loaded.

python benchmarks/per_entity.py 1000000 [TRIPLES_PER_SUBJECT]
"""

import gzip
import random
import sys
import tempfile
import time
from pathlib import Path

from measures import peak_memory

import graphwriter as gw

PREDICATES = ("location", "country", "foundedBy", "supplies", "employeeCount", "hasProduct", "partOf", "rating")

size, per_subject = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 8
rng, subjects = random.Random(0), size // per_subject
writer = gw.load(device="cpu")
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "graph.tsv.gz"
    with gzip.open(path, "wt", compresslevel=1) as file:
        for n in range(size):
            file.write(f"Northern Works {n % subjects}\t{rng.choice(PREDICATES)}\tSouthern Works {n}\n")
    before, start = peak_memory(), time.process_time()
    examples = gw.read(path, per_entity=True)
    seconds = time.process_time() - start
assert (len(examples), sum(len(example.triples) for example in examples)) == (subjects, size)
print(f"{size:,} triples, {subjects:,} subjects: {seconds:.1f} s of CPU")
print(f"peak memory {peak_memory():.2f} GB, of which {before:.2f} GB before reading")
