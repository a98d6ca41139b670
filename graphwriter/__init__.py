"""Knowledge-graph triples to text, on DGL and PyTorch.

Names are imported when first used, so that only work that runs a network waits for torch.
"""

import importlib
from typing import TYPE_CHECKING, Any

from graphwriter._dgl_setup import prepare_dgl

if TYPE_CHECKING:
    from graphwriter import decoders as decoders
    from graphwriter import encoders as encoders
    from graphwriter import objectives as objectives
    from graphwriter import plots as plots
    from graphwriter.api import build as build
    from graphwriter.api import to_dgl as to_dgl
    from graphwriter.api import train as train
    from graphwriter.config import Config as Config
    from graphwriter.data.example import Example as Example
    from graphwriter.data.objects import as_example as as_example
    from graphwriter.data.objects import to_networkx as to_networkx
    from graphwriter.data.readers import read as read
    from graphwriter.errors import GraphWriterError as GraphWriterError
    from graphwriter.loading import generate as generate
    from graphwriter.loading import load as load
    from graphwriter.metrics.report import score_texts as score_texts
    from graphwriter.training.callbacks import Callback as Callback
    from graphwriter.writer import Writer as Writer

prepare_dgl()

__version__ = "0.4.0"

_SUBMODULES = ("decoders", "encoders", "objectives", "plots")
_HOMES = {
    **dict.fromkeys(("build", "to_dgl", "train"), "api"),
    **dict.fromkeys(("generate", "load"), "loading"),
    "Callback": "training.callbacks",
    "Config": "config",
    "Example": "data.example",
    "GraphWriterError": "errors",
    "Writer": "writer",
    "as_example": "data.objects",
    "read": "data.readers",
    "score_texts": "metrics.report",
    "to_networkx": "data.objects",
}


# A type checker that saw this function would accept any name, however misspelt.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return importlib.import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_SUBMODULES, *_HOMES]
