"""Score given texts, several to a graph, with each graph encoded once."""

from collections.abc import Sequence

import torch

from graphwriter.codec.batch import collate, length_buckets, pad
from graphwriter.data.example import Example
from graphwriter.device import search_autocast, send
from graphwriter.text_model import TextModel, chosen_log_probs, shift_right

_BATCH_TOKENS = 4096


@torch.no_grad()
def score_candidates(
    model: TextModel, graphs: Sequence[Example], texts: Sequence[Sequence[Sequence[str]]]
) -> list[list[tuple[float, int]]]:
    """The log-probability and the length in ids of each text of each graph. A text is given as its sentences."""
    codec, device = model.codec, model.device
    sources = [codec.source(graph) for graph in graphs]
    targets = []
    for source, own in zip(sources, texts, strict=True):
        # A graph's texts have many sentences in common.
        tokens = {each: source.preprocessed.segment(each, fuzzy=False) for each in set().union(*own)}
        targets.append([codec.target(source, [token for each in text for token in tokens[each]]) for text in own])
    results: list[list[tuple[float, int]]] = [[] for _ in graphs]
    for count in sorted(set(map(len, texts))):
        members = [index for index, own in enumerate(texts) if len(own) == count]
        lengths = [(min(_BATCH_TOKENS, count * max(map(len, targets[index]))),) for index in members]
        for bucket in length_buckets(lengths, max_tokens=_BATCH_TOKENS, max_size=_BATCH_TOKENS):
            indices = [members[position] for position in bucket]
            batch = collate(codec, [sources[index] for index in indices]).to(device)
            ids = send(pad([target for index in indices for target in targets[index]]), device)
            rows = torch.arange(len(indices), device=device).repeat_interleave(count)
            with search_autocast(device, model.config.precision, width=model.width):
                prediction, _ = model.advance(model.select(model.start(batch), rows), shift_right(ids))
            totals = chosen_log_probs(prediction.log_probs, ids).sum(1).view(-1, count).tolist()
            for index, own in zip(indices, totals, strict=True):
                results[index] = list(zip(own, map(len, targets[index]), strict=True))
    return results
