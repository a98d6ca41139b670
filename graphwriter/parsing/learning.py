"""Learn a parser from the training texts, before the model itself is trained."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from tqdm import tqdm

from graphwriter.codec.alignment import Texts
from graphwriter.codec.batch import length_buckets
from graphwriter.codec.dataset import batch_size_for
from graphwriter.codec.vocabulary import END, UNKNOWN, Vocabulary
from graphwriter.config import Config
from graphwriter.nn.blocks import adopt_rows
from graphwriter.parsing.parser import Parser
from graphwriter.parsing.sketch import BLANKS, Sketch, sketch

_WIDEST = 64
_BATCH_SIZE, _BATCH_WORDS = 64, 4096
_MOST_UPDATES = 4000
_RATE, _TUNING_RATE = 1e-2, 3e-3
# A checked text has far fewer, and the cost of a text grows with their square.
_MOST_MENTIONS = 32
# An unfamiliar predicate brings unknown words, around which the familiar facts must still be read.
_UNKNOWN_RATE = 0.03


def learn_parser(texts: Texts, config: Config, start: Parser | None, *, progress_bar: bool = False) -> Parser | None:
    """It passes over the texts as often as the model will, up to a limit. The caller's random state is left alone."""
    sketches = [sketch(pieces, preprocessed.example.triples) for preprocessed, pieces in texts]
    sketches = [each for each in sketches if each.claims and len(each.mentions) <= _MOST_MENTIONS]
    if not sketches:
        return start
    rng, lengths = random.Random(config.seed), [(len(each.words),) for each in sketches]
    size = batch_size_for(len(sketches), most=_BATCH_SIZE)
    passes = (length_buckets(lengths, max_tokens=_BATCH_WORDS, max_size=size, rng=rng) for _ in range(config.epochs))
    plan = list(itertools.islice(itertools.chain.from_iterable(passes), _MOST_UPDATES))
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.default_generator.manual_seed(config.seed)
        parser = _grown(start, sketches, config)
        network, rate = parser.network.train(), _TUNING_RATE if start else _RATE
        optimiser = torch.optim.AdamW(network.parameters(), fused=True)
        for step, batch in enumerate(tqdm(plan, desc="parser", leave=False, disable=None if progress_bar else True)):
            optimiser.param_groups[0]["lr"] = rate * min(1, 50 * (step + 1) / len(plan), 2 * (1 - step / len(plan)))
            _loss(parser, [sketches[index] for index in batch]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
    network.eval()
    return parser


def _grown(start: Parser | None, sketches: Sequence[Sketch], config: Config) -> Parser:
    """A parser that also knows these words and predicates, with the weights of `start`."""
    words = start.words if start else Vocabulary([*Vocabulary().entries, *BLANKS])
    counts = Counter(word for each in sketches for word in each.words)
    uses = Counter(symbol for each in sketches for _, _, symbol in each.claims)
    parser = Parser(
        words.grown(counts, min_count=config.min_count, max_size=config.max_vocabulary),
        (start.predicates if start else Vocabulary()).grown(uses),
        dim=start.dim if start else max(1, min(_WIDEST, config.dim // 2)),
    )
    if start:
        adopt_rows(parser.network, start.network.state_dict())
    parser.network.uses += torch.tensor([uses[symbol] for symbol in parser.predicates.entries])
    return parser


def _loss(parser: Parser, sketches: Sequence[Sketch]) -> Tensor:
    ids = parser.ids(sketches)
    is_word = ids > END + len(BLANKS)
    odds, states = parser.pairs(sketches, ids.masked_fill(is_word & (torch.rand(ids.shape) < _UNKNOWN_RATE), UNKNOWN))
    texts, subjects, objects, predicates = parser.claims(sketches)
    # Binary cross-entropy, from odds. A text's pairs with itself and with padding add nothing.
    others = 1 - torch.eye(odds.shape[1])
    is_linked = torch.zeros_like(odds, dtype=torch.bool).index_put_((texts, subjects, objects), torch.tensor(True))
    links = (odds.log1p() * others).sum() - odds[is_linked].log().sum()
    logits = parser.network.predicates(states[texts, subjects, objects], parser.spellings, prior=1.0)
    return links / len(texts) + nn.functional.cross_entropy(logits, predicates)
