"""CPU time of whole processes that run one small command, beside one that only imports torch and DGL.

python benchmarks/start_up.py [RUNS]
"""

import compileall
import json
import resource
import subprocess
import sys
from pathlib import Path

import graphwriter

KNOWN = [("Ada Lovelace", "birthPlace", "London"), ("Ada Lovelace", "birthDate", "1815-12-10")]
KNOWN += [("Ada Lovelace", "occupation", "mathematician"), ("London", "country", "England")]
UNKNOWN = [*KNOWN, ("Ada Lovelace", "favouriteEngine", "Analytical Engine")]
FROM_PYTHON = ["-c", "import graphwriter as gw, json; gw.generate(json.loads(input()))"]
# Python's arguments, and the graph on standard input.
WORK = {
    "Python alone": (["-c", "pass"], []),
    "import torch and DGL": (["-c", "import graphwriter, torch, dgl"], []),
    "--help": (["-m", "graphwriter", "--help"], []),
    "wordings": (["-m", "graphwriter", "wordings", "-"], UNKNOWN),
    "generate, table alone": (["-m", "graphwriter", "generate", "-"], KNOWN),
    "generate, with the network": (["-m", "graphwriter", "generate", "-"], UNKNOWN),
    "gw.generate, table alone": (FROM_PYTHON, KNOWN),
    "gw.generate, with the network": (FROM_PYTHON, UNKNOWN),
}


def cpu_seconds(arguments: list[str], triples: list[tuple[str, str, str]]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    graph = json.dumps({"triples": triples})
    subprocess.run([sys.executable, *arguments], input=graph, text=True, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


# As pip does on installing. A checkout with PYTHONDONTWRITEBYTECODE set would be compiled in every run.
compileall.compile_dir(Path(graphwriter.__file__).parent, quiet=1)
# The commands take turns, so that a slow spell of the machine falls on all of them.
runs = [[cpu_seconds(*work) for work in WORK.values()] for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 5)]
for name, seconds in zip(WORK, zip(*runs, strict=True), strict=True):
    print(f"{name:30} {min(seconds):.2f} s, at most {max(seconds):.2f} s")
