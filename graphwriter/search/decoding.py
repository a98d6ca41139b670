"""Run a search over many graphs: batched by size, kept to writable ids, returned in input order."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from graphwriter.arguments import LONGEST_TEXT
from graphwriter.codec.batch import Batch, collate, length_buckets
from graphwriter.codec.codec import EncodedGraph
from graphwriter.codec.vocabulary import END, PAD
from graphwriter.device import search_autocast
from graphwriter.nn.attention import by_graph
from graphwriter.search.beam import Hypotheses, beam_search
from graphwriter.search.sampling import sample
from graphwriter.search.settings import Search
from graphwriter.text_model import Decodable, Prediction, TextModel

_BATCH_NODES = 4096
_BATCH_ROWS = 768


class Candidate(NamedTuple):
    """ids: ending in END, unless the text was cut off."""

    ids: list[int]
    score: float


class Writable:
    """A `Decodable`, advanced a step at a time, that writes no `unwritable` id and does not end before `min_length`."""

    def __init__(self, model: Decodable, *, min_length: int) -> None:
        self.model, self.min_length, self.replayable = model, min_length, model.replayable

    def start(self, batch: Batch) -> tuple[Any, Tensor, Tensor]:
        penalties = torch.where(batch.unwritable, -torch.inf, 0.0)[:, None]
        return self.model.start(batch), penalties, batch.roots.new_zeros(())

    def advance(self, state: tuple[Any, Tensor, Tensor], ids: Tensor) -> tuple[Prediction, Any]:
        inner, penalties, length = state
        prediction, inner = self.model.advance(inner, ids)
        log_probs = by_graph(prediction.log_probs, len(penalties)).add_(penalties).view_as(prediction.log_probs)
        log_probs[..., END].masked_fill_(length < self.min_length, -torch.inf)
        return prediction._replace(log_probs=log_probs), (inner, penalties, length + 1)

    def select(self, state: tuple[Any, Tensor, Tensor], rows: Tensor, graphs: Tensor | None = None) -> Any:
        inner, penalties, length = state
        return self.model.select(inner, rows, graphs), penalties if graphs is None else penalties[graphs], length


# Not inference mode, in which autocast would convert the weights again at every step.
@torch.no_grad()
def decode(
    model: TextModel,
    sources: Sequence[EncodedGraph],
    search: Search,
    *,
    generator: torch.Generator | None = None,
) -> list[list[Candidate]]:
    """Each graph's texts, best first."""
    results: list[list[Candidate]] = [[] for _ in sources]
    lengths = model.codec.lengths
    writable: Decodable = Writable(model, min_length=lengths.minimum(is_beam=search.is_beam))
    sizes = [(source.structure.size,) for source in sources]
    most_graphs = _BATCH_ROWS if search.sample else _BATCH_ROWS // search.beam_size
    for indices in length_buckets(sizes, max_tokens=_BATCH_NODES, max_size=most_graphs):
        members = [sources[index] for index in indices]
        batch = collate(model.codec, members).to(model.device)
        limits = [search.max_length or min(lengths.limit(each.preprocessed.example), LONGEST_TEXT) for each in members]
        with search_autocast(model.device, model.config.precision, width=model.width):
            ids, scores = _search(writable, batch, search, limits, generator)
        for index, limit, texts, values in zip(indices, limits, ids.tolist(), scores.tolist(), strict=True):
            results[index] = [
                Candidate([i for i in text[:limit] if i != PAD], score)
                for text, score in zip(texts, values, strict=True)
                if score > -torch.inf
            ]
    return results


def _search(
    model: Decodable, batch: Batch, search: Search, limits: list[int], generator: torch.Generator | None
) -> Hypotheses:
    if not search.is_beam:
        temperature = search.temperature if search.sample else 0.0
        ids = sample(model, batch, max_length=max(limits), temperature=temperature, generator=generator)
        return Hypotheses(ids[:, None], torch.zeros(len(ids), 1))
    return beam_search(
        model, batch, beam_size=search.beam_size, max_length=limits, length_penalty=search.length_penalty
    )
