import ast
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import graphwriter as gw

LAYERS = [
    {"errors"},
    {"_dgl", "_dgl_setup", "english", "torch_private"},
    {"arguments"},
    {"registry", "config", "device", "hub"},
    {"data"},
    {"codec"},
    {"nn", "text_model"},
    {"encoders", "decoders"},
    {"models"},
    {"search"},
    {"metrics", "plots"},
    {"objectives", "verbalize", "explanation"},
    {"training", "writer"},
    {"loading"},
    {"api"},
    {"cli"},
    {"__init__", "__main__"},
]


def imports(node):
    """Imports made only for a type checker do not run."""
    if isinstance(node, ast.If) and getattr(node.test, "id", None) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom) and node.module.startswith("graphwriter."):
        yield node.module.split(".")[1]
    for child in ast.iter_child_nodes(node):
        yield from imports(child)


def test_imports_run_one_way():
    level = {name: index for index, names in enumerate(LAYERS) for name in names}
    root = Path(gw.__file__).parent
    for path in root.rglob("*.py"):
        own = path.relative_to(root).parts[0].removesuffix(".py")
        for other in imports(ast.parse(path.read_text(encoding="utf-8"))):
            assert other == own or level[other] < level[own], f"{path} imports {other}"


def test_importing_and_generating_are_silent_and_leave_the_caller_alone(tmp_path):
    code = """
import logging, random, numpy, torch
def state():
    randomness = random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    settings = torch.get_num_threads(), torch.is_grad_enabled(), torch.get_default_dtype()
    return randomness, settings, logging.root.level, list(logging.root.handlers)
before = state()
import graphwriter as gw
assert "Orbrook" in gw.generate([("Orbrook", "country", "Vardonia")])
gw.load().model, gw.train, gw.score_texts
assert state() == before
"""
    environment = {name: value for name, value in os.environ.items() if name != "DGLBACKEND"} | {"HOME": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert not (tmp_path / ".dgl").exists()


def test_one_model_serves_several_threads(bundled, few):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bundled.generate, few * 2)) == [bundled.generate(example) for example in few * 2]


def test_the_bundled_network_opens_on_first_use_from_several_threads():
    code = """
import pickle, sys
from concurrent.futures import ThreadPoolExecutor
import graphwriter as gw
from graphwriter.loading import BUNDLED

graph = [("Orbrook", "country", "Vardonia"), ("Orbrook", "favouriteFerry", "Gull")]
writer = pickle.loads(pickle.dumps(gw.load()))
assert writer.config.check == "on" and gw.generate(graph[:1]) and "torch" not in sys.modules
calls = [{}, {"raw": True}, {"sample": True, "seed": 1}] * 2
with ThreadPoolExecutor(len(calls)) as pool:
    texts = list(pool.map(lambda options: writer.generate(graph, **options), calls))
at_once = gw.load(str(BUNDLED))
assert texts == [at_once.generate(graph, **options) for options in calls] and writer.config == at_once.config
"""
    subprocess.run([sys.executable, "-c", code], check=True)
