"""Time `read` on RDF beside another version of graphwriter, then reading by entity and long literals as they grow.

python benchmarks/reading_rdf.py OTHER_VERSION_FOLDER [--triples 50000] [--no-scaling]

Each figure is the CPU time of one new process, imports included, so a busy machine changes it little.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyoxigraph

HERE = Path(__file__).resolve().parents[1]
XSD = "http://www.w3.org/2001/XMLSchema#"
READ = "import graphwriter as gw; triples = [triple for example in gw.read(path) for triple in example.triples]"
BY_ENTITY = """
from graphwriter.data.readers.base import ReadOptions, formats, open_source
with open_source(path, ReadOptions(per_entity=True)) as source:
    triples = [len(example.triples) for example in formats["ntriples"].read(source)]
"""
MEASURE = """
import json, logging, pathlib, resource, sys, time, zlib
logging.disable()
path, start = pathlib.Path(sys.argv[1]), time.process_time()
{}
seconds, memory = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
megabytes = memory / (1e6 if sys.platform == "darwin" else 1e3)
print(json.dumps([seconds, megabytes, zlib.crc32(repr(sorted(triples)).encode())]))
"""


def lines(size: int) -> Iterator[str]:
    """N-Triples shaped like an encyclopedia's: ten statements an entity, with labels, links, dates and numbers."""
    rng = random.Random(size)
    for n in range(size // 10):
        works = [f"<http://example.org/resource/Works_{rng.randrange(size // 10):x}_Ltd>" for _ in range(3)]
        date = f"{rng.randrange(1800, 2020)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
        facts = {
            "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": f"<http://example.org/{rng.choice(['Mill', 'Kiln'])}>",
            "http://www.w3.org/2000/01/rdf-schema#label": f'"Works {n}"@en',
            "http://www.w3.org/2000/01/rdf-schema#comment": f'"Werk Nummer {n}"@de',
            "http://www.w3.org/2002/07/owl#sameAs": f"<http://example.com/{n}>",
            "http://example.org/foundingDate": f'"{date}"^^<{XSD}date>',
            "http://example.org/employeeCount": f'"{rng.randrange(100_000)}"^^<{XSD}integer>',
            "http://example.org/motto": f'"We were number {n}"',
            **{f"http://example.org/{name}": works.pop() for name in ("supplies", "partOf", "competitor")},
        }
        for predicate, value in facts.items():
            yield f"<http://example.org/resource/Works_{n:x}_Ltd> <{predicate}> {value} .\n"


def measure(code: str, path: Path, version: Path = HERE) -> tuple[float, float, int]:
    """CPU seconds, peak megabytes, and a checksum of the triples."""
    return tuple(json.loads(subprocess.check_output([sys.executable, "-c", MEASURE.format(code), path], cwd=version)))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("other", type=Path, help="the folder that holds the other version's graphwriter/")
parser.add_argument("--triples", type=int, default=50_000)
parser.add_argument("--no-scaling", action="store_true")
arguments = parser.parse_args()
if not (arguments.other / "graphwriter").is_dir():
    parser.error(f"{arguments.other} has no graphwriter/")

with tempfile.TemporaryDirectory() as folder:
    quads = list(pyoxigraph.parse("".join(lines(arguments.triples)), pyoxigraph.RdfFormat.N_TRIPLES))
    for suffix in ("nt", "ttl", "rdf", "jsonld"):
        path = Path(folder, f"graph.{suffix}")
        pyoxigraph.serialize(quads, path, prefixes={"": "http://example.org/", "r": "http://example.org/resource/"})
        (ours, _, triples), (theirs, _, expected) = measure(READ, path), measure(READ, path, arguments.other)
        assert triples == expected, "the versions give different triples"
        print(f".{suffix}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f} times as fast")
    path = Path(folder, "graph.nt")
    for size in () if arguments.no_scaling else (250_000, 1_000_000):
        with path.open("w") as file:
            file.writelines(lines(size))
        print("{:,} triples by entity: {:.1f} s, peak memory {:.0f} MB".format(size, *measure(BY_ENTITY, path)))
    for megabytes in () if arguments.no_scaling else (2, 8, 32):
        path.write_text('<urn:a> <urn:b> "{}" .\n<urn:a> <urn:b> "c" .\n'.format("word\\n" * (megabytes * 166_000)))
        print(f"a literal of {megabytes} MB: {measure(READ, path)[0]:.2f} s")
