"""Prepare the process so that a later `import dgl` works, and is silent, beside a current torch."""

import importlib.util
import os
import re
import sys
import types
import warnings
from pathlib import Path


def prepare_dgl() -> None:
    # Unless told its backend, DGL prints a notice and writes ~/.dgl on its first import.
    os.environ.setdefault("DGLBACKEND", "pytorch")
    spec = importlib.util.find_spec("dgl") if "dgl" not in sys.modules else None
    if spec is None or spec.origin is None:
        return
    folder = Path(spec.origin).parent
    # Where the installer has not compiled DGL, Python 3.12 warns of the backslashes in its docstrings.
    warnings.filterwarnings("ignore", category=SyntaxWarning, module=re.escape(str(folder)))
    graphbolt = folder / "graphbolt"
    if any(graphbolt.glob("*graphbolt_pytorch_*")) and not _built_for_this_torch(graphbolt):
        # DGL 2 imports GraphBolt, its sampling library, which loads only beside the exact torch
        # versions that it was compiled for. Graphs, dgl.ops and dgl.nn do not use it.
        sys.modules["dgl.graphbolt"] = types.ModuleType("dgl.graphbolt")


def _built_for_this_torch(graphbolt: Path) -> bool:
    from importlib.metadata import version

    torch_version = version("torch").partition("+")[0]
    return any(graphbolt.glob(f"*graphbolt_pytorch_{torch_version}.*"))
