"""CPU time of one text for each subject of a large graph.

python benchmarks/per_entity.py 1000000 [--per-subject 8] [--write]
    Reads a made-up table of so many triples and splits it by subject, with the bundled model loaded.
    With --write it then writes the texts.
python benchmarks/per_entity.py yago3-10-test.txt --against OTHER_VERSION_FOLDER
    Times `generate_many` of this version and of another on the same groups of a file's triples, under each one's
    default settings. Each run is a new process, so its time includes loading the word lists and filling the caches.
    It leaves out the imports, `load` and the grouping.
"""

import argparse
import gzip
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measures import peak_memory

import graphwriter as gw

HERE = Path(__file__).resolve().parents[1]
# The built-in table words all of these, so the network does not run.
PREDICATES = ("location", "country", "foundedBy", "supplies", "owner", "hasProduct", "partOf", "parentCompany")
MEASURE = """
import collections, sys, time
import graphwriter as gw
groups = collections.defaultdict(list)
for line in open(sys.argv[1], encoding="utf-8"):
    triple = tuple(line.rstrip("\\n").split("\\t"))
    groups[triple[0]].append(triple)
writer = gw.load(device="cpu")
start = time.process_time()
texts = writer.generate_many(list(groups.values()))
print(time.process_time() - start)
assert len(texts) == len(groups) and all(texts)
"""


def compare(path: Path, other: Path) -> None:
    """The median of three runs of each version, taken in turn."""
    command = [sys.executable, "-c", MEASURE, str(path.resolve())]
    runs = [[float(subprocess.check_output(command, cwd=version)) for version in (HERE, other)] for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    print(f"{ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f} times as fast")


def made_up(size: int, subjects: int, *, write: bool) -> None:
    rng, writer = random.Random(0), gw.load(device="cpu")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph.tsv.gz"
        with gzip.open(path, "wt", compresslevel=1) as file:
            for n in range(size):
                file.write(f"Northern Works {n % subjects}\t{rng.choice(PREDICATES)}\tSouthern Works {n}\n")
        before, start = peak_memory(), time.process_time()
        examples = gw.read(path, per_entity=True)
        seconds = time.process_time() - start
    assert (len(examples), sum(len(example.triples) for example in examples)) == (subjects, size)
    print(f"{size:,} triples, {subjects:,} subjects: {seconds:.1f} s to read")
    if write:
        start = time.process_time()
        assert sum(not description.omitted for description in writer.stream(examples)) == subjects
        print(f"{time.process_time() - start:.1f} s to write")
    print(f"peak memory {peak_memory():.2f} GB, of which {before:.2f} GB before reading")


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("graph", help="a number of triples, or with --against a file of tab-separated triples")
parser.add_argument("--per-subject", type=int, default=8)
parser.add_argument("--write", action="store_true")
parser.add_argument("--against", type=Path, help="the folder that holds the other version's graphwriter/")
arguments = parser.parse_args()
if arguments.against is None:
    made_up(int(arguments.graph), int(arguments.graph) // arguments.per_subject, write=arguments.write)
elif (arguments.against / "graphwriter").is_dir():
    compare(Path(arguments.graph), arguments.against)
else:
    parser.error(f"{arguments.against} has no graphwriter/")
