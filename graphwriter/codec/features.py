"""The user's own node and edge features, as rows of the graph that the encoder sees."""

from collections.abc import Sequence

import numpy as np

from graphwriter.config import Config
from graphwriter.data.example import Example
from graphwriter.errors import DataError


def feature_widths(examples: Sequence[Example]) -> dict[str, int]:
    """The settings `node_features` and `edge_features` for this training data."""
    widths: dict[str, int] = {}
    for example in examples:
        for key, vector in example.features.items():
            widths.setdefault("node_features" if isinstance(key, str) else "edge_features", len(vector))
    return widths


def feature_rows(example: Example, config: Config) -> np.ndarray:
    """[nodes, node features + edge features]. A kind of feature that the model was trained without is ignored."""
    entities, split = len(example.entities), config.node_features
    rows = np.zeros((entities + 2 * len(example.triples) + 1, split + config.edge_features), dtype=np.float32)
    if config.node_features:
        rows[:entities, :split] = _vectors(example, example.entities, config.node_features, "node")
    if config.edge_features:
        rows[entities:-1, split:] = _vectors(example, example.triples, config.edge_features, "edge").repeat(2, axis=0)
    return rows


def _vectors(example: Example, keys: Sequence, width: int, kind: str) -> np.ndarray:
    vectors = [example.features.get(key, ()) for key in keys]
    for key, vector in zip(keys, vectors, strict=True):
        if len(vector) != width:
            raise DataError(
                f"{example.origin}: this model takes {width} features for each {kind}, and {key!r} has {len(vector)}. "
                f"Give a DGL graph with {kind[0]}data['feat'], or train with {kind}_features=0"
            )
    rows = np.array(vectors, dtype=np.float32).reshape(-1, width)
    if not np.isfinite(rows).all():
        raise DataError(f"{example.origin}: the {kind} features hold NaN or infinity")
    return rows
