"""The network's choice among the candidates of each passage."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from graphwriter.data.example import Example
from graphwriter.search.settings import Search
from graphwriter.verbalize.candidates import Candidate, Proposer

if TYPE_CHECKING:
    import torch

    from graphwriter.text_model import TextModel

# It is called only if there is a choice to make, so that other text waits for neither torch nor the weights.
type ModelGetter = Callable[[], TextModel]

# The log-probability that the network must gain for each unit of a candidate's cost, by the source of a wording.
# It knows the style of the texts that it learned wordings from, and does not improve on the table's. So a passage
# that the table words alone gets the grammar's first text, unless it is sampled.
_WEIGHTS = {"learned": 2.0, "phrases": 4.0, "label": 4.0, "last resort": 4.0, "table": 10.0}
# Each candidate states all its facts, so these defaults are not those of the model's search.
DEFAULT_CHOICE = Search(beam_size=8, length_penalty=0.0)


def choose(
    get_model: ModelGetter,
    jobs: Sequence[tuple[Example, Proposer]],
    rules: Search,
    generator: "torch.Generator | None",
) -> list[Candidate]:
    """For each passage of a graph, its best text, or with `rules.sample` a draw. A lone candidate is not scored."""
    weights = [_weight(proposer) for _, proposer in jobs]
    options = [
        proposer.candidates(rules.beam_size if rules.sample or weight < _WEIGHTS["table"] else 1)
        for (_, proposer), weight in zip(jobs, weights, strict=True)
    ]
    chosen = [own[0] for own in options]
    open_jobs = [index for index, own in enumerate(options) if len(own) > 1]
    if not open_jobs:
        return chosen
    model = get_model()
    import torch

    from graphwriter.search.scoring import score_candidates

    graphs = [_subgraph(jobs[index][0], chosen[index]) for index in open_jobs]
    texts = [[[each.text for each in option.sentences] for option in options[index]] for index in open_jobs]
    for index, scored in zip(open_jobs, score_candidates(model, graphs, texts), strict=True):
        scores = [
            log_prob * (scored[0][1] / length) ** rules.length_penalty - weights[index] * option.cost
            for option, (log_prob, length) in zip(options[index], scored, strict=True)
        ]
        if rules.sample:
            odds = ((torch.tensor(scores, dtype=torch.float64) - max(scores)) / rules.temperature).exp()
            chosen[index] = options[index][int(torch.multinomial(odds, 1, generator=generator))]
        else:
            chosen[index] = _best(jobs[index][1], options[index], scores)
    return chosen


def _weight(proposer: Proposer) -> float:
    return min(_WEIGHTS[fact.wording.source] for own in proposer.passage.facts.values() for fact in own)


def _best(proposer: Proposer, options: list[Candidate], scores: list[float]) -> Candidate:
    """The text that takes every departure which scores above the grammar's preference."""
    ranked = sorted(zip(scores, options, strict=True), key=lambda pair: pair[0])
    gains = [option for score, option in ranked if score > scores[0]]
    if len(gains) < 2:
        return (options[:1] + gains)[-1]
    return proposer.write({choice: taken for option in gains for choice, taken in option.departures.items()})


def _subgraph(example: Example, candidate: Candidate) -> Example:
    triples = tuple(triple for sentence in candidate.sentences for triple in sentence.triples)
    return Example(triples, types=example.types, title=example.title, origin=example.origin, features=example.features)
