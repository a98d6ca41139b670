"""Writers for saved models and for the bundled one. Importing this does not import torch."""

import threading
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from graphwriter.arguments import Graph, Location, Options, checked
from graphwriter.data.collector import collector_paused
from graphwriter.models.folder import read_config, read_wordings
from graphwriter.verbalize.sources import index_learned
from graphwriter.writer import Writer

if TYPE_CHECKING:
    import torch

    from graphwriter.text_model import TextModel

BUNDLED = Path(__file__).with_name("bundled")
# Building a network saves and restores torch's random state, which two threads must not do at once.
_OPENING = threading.Lock()


def load(folder: Location | None = None, *, device: "str | torch.device | None" = None) -> Writer:
    """A saved model; with no folder, or "bundled", the English model inside the package.

    A folder or a device that cannot be used is refused at once. On the CPU or the default device, the bundled
    model's network is opened when it is first needed, which is never for text that the table words alone.
    """
    path = BUNDLED if folder is None or folder == "bundled" else Path(checked("folder", folder, Location))
    if path is BUNDLED and device in (None, "auto", "cpu"):
        return _BundledWriter(device)
    return Writer(_open(path, device))


_bundled = cache(load)


def generate(graph: Graph, **options: Unpack[Options]) -> str:
    """Text for one graph from the bundled model."""
    return _bundled().generate(graph, **options)


class _BundledWriter(Writer):
    def __init__(self, device: "str | torch.device | None") -> None:
        self.config, self._device = read_config(BUNDLED), device
        self._learned = index_learned(read_wordings(BUNDLED), is_english=True)

    @cached_property
    def model(self) -> "TextModel":  # type: ignore[override]
        return _open(BUNDLED, self._device)


def _open(folder: Path, device: "str | torch.device | None") -> "TextModel":
    with _OPENING, collector_paused():
        from graphwriter.device import pick_device
        from graphwriter.models.checkpoint import load_model

        where = pick_device(device)
        return load_model(folder).to(where)
