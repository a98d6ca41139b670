"""From examples and settings to a trained model."""

import contextlib
import dataclasses
import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from graphwriter.codec.alignment import learn_lexicon
from graphwriter.codec.dataset import Dataset
from graphwriter.config import Config
from graphwriter.data.example import Example
from graphwriter.errors import DataError
from graphwriter.metrics.likelihood import perplexity
from graphwriter.metrics.overlap import overlap, recipe_for
from graphwriter.models.copy_model import GraphWriter, new_codec
from graphwriter.nn.blocks import adopt_rows
from graphwriter.objectives import Objective
from graphwriter.parsing.learning import learn_parser
from graphwriter.parsing.parser import Parser
from graphwriter.search.decoding import Search, decode
from graphwriter.training.distributed import join_processes
from graphwriter.training.run import Run, data_digest
from graphwriter.training.trainer import Trainer, Validator, seed_torch

logger = logging.getLogger("graphwriter")
_HELD_OUT_SHARE = 0.05
# With fewer graphs than this, every one is needed for training.
_FEWEST_TO_HOLD_OUT = 40


def hold_out(examples: Sequence[Example], most: int) -> tuple[list[Example], list[Example]]:
    """Training and validation examples. All records of one graph fall on the same side."""
    keys = [(frozenset(example.triples), frozenset(example.entities), example.title) for example in examples]
    graphs = list(dict.fromkeys(keys))
    if len(graphs) < _FEWEST_TO_HOLD_OUT:
        return list(examples), []
    held = set(random.Random(0).sample(graphs, min(most, max(8, round(_HELD_OUT_SHARE * len(graphs))))))
    sides = list(zip(examples, keys, strict=True))
    return [example for example, key in sides if key not in held], [example for example, key in sides if key in held]


def prepare(
    examples: Sequence[Example], config: Config, start: GraphWriter | None = None
) -> tuple[GraphWriter, Dataset]:
    """A model for these examples, fresh or grown from `start`, and the examples in its ids."""
    codec = new_codec(config) if start is None else dataclasses.replace(start.codec, config=config)
    data = Dataset(examples, codec)
    model = GraphWriter(dataclasses.replace(data.codec, lexicon=learn_lexicon(data.codec, data.texts)))
    if start is not None:
        adopt_rows(model, start.state_dict())
    return model, data


def parser_for(
    model: GraphWriter, data: Dataset, start: GraphWriter | None = None, *, progress_bar: bool = False
) -> Parser | None:
    """Only a model that checks its text has use for one."""
    if not model.codec.lexicon.states_triples:
        return None
    return learn_parser(data.texts, model.config, start.parser if start else None, progress_bar=progress_bar)


def validator(examples: Sequence[Example], most: int, extra: Validator | None) -> Validator:
    chosen = random.Random(0).sample(list(examples), min(most, len(examples)))
    recipe = recipe_for(chosen)

    def validate(model: GraphWriter) -> dict[str, float]:
        sources = [model.codec.source(example) for example in chosen]
        found = decode(model, sources, Search(beam_size=1))
        texts = [model.codec.text(source, best.ids) for source, (best,) in zip(sources, found, strict=True)]
        bleu = overlap("bleu", texts, chosen, recipe).value
        return {
            "valid_perplexity": perplexity(model, chosen),
            "valid_bleu": bleu,
            **(extra(model) if extra else {}),
        }

    return validate


def fit(
    examples: Sequence[Example],
    valid: Sequence[Example],
    config: Config,
    objective: Objective,
    *,
    device: torch.device,
    start: GraphWriter | None = None,
    out: Path | None = None,
    resume: bool = False,
    progress_bar: bool = True,
    monitor: Callable[[GraphWriter], dict[str, float]] | None = None,
) -> GraphWriter:
    if not examples:
        raise DataError("there is nothing to train on")
    run = None if out is None else Run(out, config, data_digest(examples, valid))
    with contextlib.ExitStack() as stack:
        processes = stack.enter_context(join_processes(device))
        device = processes.device
        if run is not None and processes.rank == 0:
            stack.enter_context(run.claim(resume=resume))
        stack.enter_context(torch.random.fork_rng(devices=[device] if device.type == "cuda" else []))
        seed_torch(config.seed, device)
        model, data = prepare(examples, config, start)
        objective.setup(model)
        if processes.rank == 0:
            size, words = sum(p.numel() for p in model.parameters()) / 1e6, len(model.codec.words)
            logger.info("%.1fM parameters, %d texts, %d words, on %s", size, len(data), words, device)
        saved = run.saved_parser() if run else None
        model.parser = saved or parser_for(model, data, start, progress_bar=progress_bar and processes.rank == 0)
        return Trainer(
            model.to(device),
            objective.to(device),
            data,
            validate=validator(valid, config.valid_graphs, monitor) if valid else None,
            run=run,
            processes=processes,
            progress_bar=progress_bar,
        ).fit()
