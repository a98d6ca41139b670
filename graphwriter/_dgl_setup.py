"""Make DGL, whose last builds are for Python 3.12 and an old torch, install and import beside current ones."""

import importlib.util
import os
import re
import sys
import types
import warnings
from pathlib import Path

from graphwriter.errors import GraphWriterError

_LAST_PYTHON_OF_DGL = "3.12"


def install_dgl() -> None:
    """Install DGL in this environment, unless it is there.

    pip finds no build for a later Python, so it is asked for the last one. That works, because DGL's core is a C
    library, which DGL calls through ctypes when its Cython module does not load.
    """
    import subprocess
    import sysconfig

    if importlib.util.find_spec("dgl"):
        return
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--python-version", _LAST_PYTHON_OF_DGL]
    if subprocess.run([*pip, "--target", sysconfig.get_path("platlib"), "dgl>=2.1"]).returncode:
        raise GraphWriterError("pip could not install DGL; its message is above")


def prepare_dgl() -> None:
    """Prepare the process so that a later `import dgl` works, and is silent."""
    # Unless told its backend, DGL prints a notice and writes ~/.dgl on its first import.
    os.environ.setdefault("DGLBACKEND", "pytorch")
    spec = importlib.util.find_spec("dgl") if "dgl" not in sys.modules else None
    if spec is None or spec.origin is None:
        return
    folder = Path(spec.origin).parent
    # Where the installer has not compiled DGL, Python warns of the backslashes in its docstrings.
    warnings.filterwarnings("ignore", category=SyntaxWarning, module=re.escape(str(folder)))
    graphbolt = folder / "graphbolt"
    if any(graphbolt.glob("*graphbolt_pytorch_*")) and not _built_for_this_torch(graphbolt):
        # DGL imports GraphBolt, its sampling library, which loads only beside the exact torch
        # versions that it was compiled for. Graphs, dgl.ops and dgl.nn do not use it.
        sys.modules["dgl.graphbolt"] = types.ModuleType("dgl.graphbolt")


def _built_for_this_torch(graphbolt: Path) -> bool:
    from importlib.metadata import version

    torch_version = version("torch").partition("+")[0]
    return any(graphbolt.glob(f"*graphbolt_pytorch_{torch_version}.*"))
