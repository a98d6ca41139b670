"""Run a search over many graphs: batched by size, kept to writable ids, returned in input order."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from graphwriter.arguments import LONGEST_TEXT
from graphwriter.codec.batch import Batch, collate, length_buckets
from graphwriter.codec.codec import EncodedGraph
from graphwriter.codec.vocabulary import PAD
from graphwriter.device import search_autocast
from graphwriter.search.beam import Hypotheses, beam_search
from graphwriter.search.constraints import WithoutRepeats, Writable
from graphwriter.search.sampling import sample
from graphwriter.search.settings import Search
from graphwriter.text_model import Decodable, TextModel

_BATCH_NODES = 4096
_BATCH_ROWS = 768


class Candidate(NamedTuple):
    """ids: ending in END, unless the text was cut off."""

    ids: list[int]
    score: float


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
    sizes = [(source.structure.size,) for source in sources]
    most_graphs = _BATCH_ROWS if search.sample else _BATCH_ROWS // search.beam_size
    for indices in length_buckets(sizes, max_tokens=_BATCH_NODES, max_size=most_graphs):
        members = [sources[index] for index in indices]
        batch = collate(model.codec, members).to(model.device)
        limits = [search.max_length or min(lengths.limit(each.preprocessed.example), LONGEST_TEXT) for each in members]
        with search_autocast(model.device, model.config.precision, width=model.width):
            ids, scores = _search(model, batch, search, limits, generator)
        for index, limit, texts, values in zip(indices, limits, ids.tolist(), scores.tolist(), strict=True):
            results[index] = [
                Candidate([i for i in text[:limit] if i != PAD], score)
                for text, score in zip(texts, values, strict=True)
                if score > -torch.inf
            ]
    return results


def _search(
    model: TextModel, batch: Batch, search: Search, limits: list[int], generator: torch.Generator | None
) -> Hypotheses:
    lengths = model.codec.lengths
    writable: Decodable = Writable(model, min_length=lengths.minimum(is_beam=search.is_beam))
    if lengths.erratic_minimum and not search.sample:
        # On such data the likeliest way to go on is a loop.
        writable = WithoutRepeats(writable, max_length=max(limits))
    if not search.is_beam:
        temperature = search.temperature if search.sample else 0.0
        ids = sample(writable, batch, max_length=max(limits), temperature=temperature, generator=generator)
        return Hypotheses(ids[:, None], torch.zeros(len(ids), 1))
    return beam_search(
        writable, batch, beam_size=search.beam_size, max_length=limits, length_penalty=search.length_penalty
    )
