"""Pictures of a graph, of what a model did with it, and of a run. Each is a matplotlib figure."""

import io
import json
import os
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import networkx
import numpy as np

from graphwriter.arguments import Graph
from graphwriter.codec.graph import EdgeRole, build_structure, node_labels
from graphwriter.data.objects import as_example
from graphwriter.errors import DataError, ModelError, import_extra, unknown_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from graphwriter.explanation import Explanation

_MOST_NODES = 200


@cache
def _figure_class() -> type["Figure"]:
    class InlineFigure(import_extra("matplotlib.figure", "plot").Figure):  # type: ignore[misc]
        """Shows in a notebook without pyplot, whose global state a library should leave alone."""

        def _repr_png_(self) -> bytes:
            image = io.BytesIO()
            self.savefig(image, format="png")
            return image.getvalue()

    return InlineFigure


def _figure(width: float, height: float) -> "Figure":
    return _figure_class()(figsize=(width, height), layout="constrained")


@cache
def _text_style() -> dict[str, Any]:
    """Labels are never read as mathematics, and fall back to an installed font for Chinese."""
    installed = {font.name for font in import_extra("matplotlib.font_manager", "plot").fontManager.ttflist}
    hints = ("CJK", "WenQuanYi", "PingFang", "YaHei", "SimHei", "Source Han", "Arial Unicode")
    fallbacks = sorted(name for name in installed if any(hint in name for hint in hints))
    return {"parse_math": False, "usetex": False, "fontfamily": ["DejaVu Sans", *fallbacks[:1]]}


def _short(label: str, longest: int = 36) -> str:
    return label if len(label) <= longest else label[: longest - 1] + "…"


def _heat_map(axes: "Axes", values: np.ndarray, rows: Sequence[str], columns: Sequence[str], name: str) -> None:
    image = axes.imshow(values, cmap="Blues", vmin=0, vmax=max(values.max(), 1e-6), aspect="auto")
    axes.set_yticks(range(len(rows)), list(map(_short, rows)), **_text_style())
    slanted: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(columns)), list(map(_short, columns)), **slanted, **_text_style())
    axes.figure.colorbar(image, ax=axes, label=name)


def plot_explanation(explanation: "Explanation", kind: str) -> "Figure":
    """Attention over the entities, or the copy gate above the copy distribution."""
    if kind not in ("attention", "copy"):
        raise unknown_name("plot", kind, ("attention", "copy"))
    tokens = explanation.tokens
    rows = explanation.attended if kind == "attention" else explanation.copyable
    if not rows:
        raise DataError(f"there is nothing to plot: the model had nothing to {kind.replace('attention', 'attend to')}")
    width, height = 4.5 + 0.3 * len(tokens), 2.4 + 0.3 * len(rows)
    if kind == "attention":
        figure = _figure(width, height)
        _heat_map(figure.subplots(), explanation.attention, rows, tokens, "attention")
        return figure
    figure = _figure(width, height + 1.2)
    gate, distribution = figure.subplots(2, sharex=True, height_ratios=[1.2, height - 1.8])
    gate.bar(range(len(tokens)), explanation.copy_probability)
    gate.set(ylim=(0, 1), ylabel="P(copy)")
    _heat_map(distribution, explanation.copy_distribution, rows, tokens, "share, if copying")
    return figure


def plot_graph(graph: Graph) -> "Figure":
    """The graph that the encoder sees, without its self-loops and shortcut edges."""
    example = as_example(graph)
    structure = build_structure(example, shortcut_edges=False)
    if structure.size > _MOST_NODES:
        raise DataError(f"{example.origin}: {structure.size:,} nodes, and a plot holds at most {_MOST_NODES}")
    root = structure.size - 1
    edges = [(sender, receiver) for sender, receiver, role in structure.edges.T.tolist() if role != EdgeRole.SELF]
    layout = networkx.Graph()
    layout.add_nodes_from(range(structure.size))
    layout.add_weighted_edges_from((a, b, 1.6 if root in (a, b) else 1.0) for a, b in edges)
    # A triple's two relation nodes have the same neighbours, and would otherwise drift far apart.
    layout.add_weighted_edges_from((node, node + 1, 0.55) for node in range(len(example.entities), root, 2))
    places = networkx.kamada_kawai_layout(layout)
    side = 2.5 + 1.5 * structure.size**0.5
    figure = _figure(1.3 * side, side)
    axes = figure.subplots()
    boxes = []
    for node, label in enumerate(node_labels(example)):
        colour = "#cfe2f3" if node < len(example.entities) else "#e6e6e6" if node == root else "#fce5cd"
        box = {"boxstyle": "round", "facecolor": colour, "edgecolor": "#666666"}
        text = textwrap.fill(_short(label, 72), 18)
        x, y = places[node]
        boxes.append(axes.text(x, y, text, ha="center", va="center", bbox=box, size=9, **_text_style()))
    for sender, receiver in edges:
        ends = {"patchA": boxes[sender].get_bbox_patch(), "patchB": boxes[receiver].get_bbox_patch()}
        arrow = {"arrowstyle": "->", "color": "#c8c8c8" if root in (sender, receiver) else "#333333", **ends}
        axes.annotate("", places[receiver], places[sender], arrowprops=arrow, zorder=1)
    axes.update_datalim(list(places.values()))
    axes.margins(0.12)
    axes.autoscale_view()
    axes.set_axis_off()
    return figure


def plot_training(
    runs: str | os.PathLike | Mapping[str, str | os.PathLike], *, metrics: Sequence[str] | None = None
) -> "Figure":
    """Curves from one run's folder, or from several by name."""
    logs = {}
    for name, folder in (runs if isinstance(runs, Mapping) else {"": runs}).items():
        path = Path(folder, "metrics.jsonl")
        if not path.is_file() or not path.stat().st_size:
            raise ModelError(f"no epoch is logged in {path}: give the folder that training wrote (its --out)")
        logs[name] = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    logged = dict.fromkeys(key for log in logs.values() for record in log for key in record)
    metrics = metrics or [key for key in logged if key not in ("epoch", "seconds")]
    figure = _figure(3.8 * len(metrics) + 0.6, 3.3)
    for metric, axes in zip(metrics, figure.subplots(1, len(metrics), squeeze=False)[0], strict=True):
        if metric not in logged:
            raise unknown_name("logged metric", metric, logged)
        for name, log in logs.items():
            records = [record for record in log if metric in record]
            axes.plot([r["epoch"] for r in records], [r[metric] for r in records], marker=".", label=name)
        axes.set(xlabel="epoch", ylabel=metric.replace("_", " "))
        axes.locator_params(axis="x", integer=True)
    if len(logs) > 1:
        for text in figure.axes[0].legend().get_texts():
            text.set(**_text_style())
    return figure
