"""From examples and settings to a trained model."""

import contextlib
import dataclasses
import logging
import random
from collections.abc import Sequence
from pathlib import Path

import torch

from graphwriter.codec.codec import Codec
from graphwriter.codec.dataset import Dataset
from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.lengths import states_triples
from graphwriter.codec.mentions import graph_mentions
from graphwriter.codec.tokens import plain
from graphwriter.config import Config
from graphwriter.data.example import Example
from graphwriter.english.clauses import is_english
from graphwriter.errors import DataError
from graphwriter.hub import Backbone
from graphwriter.metrics.likelihood import perplexity
from graphwriter.metrics.overlap import overlap, recipe_for
from graphwriter.models.factory import blank_model, new_codec
from graphwriter.objectives import Objective
from graphwriter.search.decoding import decode
from graphwriter.search.settings import Search
from graphwriter.text_model import TextModel
from graphwriter.training.callbacks import Callback
from graphwriter.training.distributed import join_processes
from graphwriter.training.run import Run, data_digest
from graphwriter.training.trainer import Trainer, Validator, seed_torch
from graphwriter.verbalize.learning import learn_wordings
from graphwriter.verbalize.probing import wordings_of
from graphwriter.verbalize.wording import Entry

logger = logging.getLogger("graphwriter")
_HELD_OUT_SHARE = 0.05
# With fewer graphs than this, every one is needed for training.
_FEWEST_TO_HOLD_OUT = 40
# The language of the texts is judged on this many graphs.
_SAMPLED_GRAPHS = 200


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
    examples: Sequence[Example],
    config: Config,
    start: TextModel | None = None,
    saved: Codec | None = None,
    backbone: Backbone | None = None,
) -> tuple[TextModel, Dataset]:
    """Return a model and the encoded examples.

    Args:
        start: A model to fine-tune. Its weights are copied, and its vocabularies grow to cover the examples.
        saved: The codec of a run that is being resumed. Its vocabularies are used unchanged.
        backbone: That of a new model, if it has been fetched already.
    """
    config = _resolved(config, examples, start.config if start else None)
    codec = dataclasses.replace(saved or (start.codec if start else new_codec(config, backbone)), config=config)
    data = Dataset(examples, codec, grow=saved is None)
    model = blank_model(dataclasses.replace(data.codec, lengths=codec.lengths.grown(data.text_lengths())))
    model.wordings = _wordings(examples, config, start)
    if start is None:
        model.load_pretrained()
    else:
        # The vocabularies of `start` may be shorter. New entries keep their fresh rows.
        weights = model.state_dict()
        for name, tensor in start.state_dict().items():
            weights[name][: len(tensor)] = tensor
    return model, data


def _resolved(config: Config, examples: Sequence[Example], start: Config | None) -> Config:
    """Resolve "auto" in `language` and `check`. When fine-tuning a model with `check` on, it stays on."""
    language, check = config.language, config.check
    if language == "auto":
        words = _running_words(random.Random(0).sample(list(examples), min(len(examples), _SAMPLED_GRAPHS)))
        before = start.language if start else "en"
        language = before if not words else "en" if is_english(words) else "other" if before == "en" else before
    if check == "auto":
        check = "on" if (start and start.check == "on") or states_triples(examples) else "off"
    return config.replace(language=language, check=check)


def _running_words(examples: Sequence[Example]) -> list[str]:
    words = []
    for example in examples:
        tokens = MentionFinder(graph_mentions(example, predicates=False)).segment(example.references[0])
        # A capital marks a name that the graph lacks, which could be of any language.
        words += [plain(token) for token in tokens if isinstance(token, str) and token.strip() == plain(token)]
    return [word for word in words if word.isalpha()]


def _wordings(examples: Sequence[Example], config: Config, start: TextModel | None) -> list[Entry]:
    """Learn wordings from the examples. When fine-tuning in the same language, the earlier ones follow them."""
    if config.check == "off" or not config.learn_wordings:
        return []
    learned = learn_wordings(examples, is_english=config.language == "en")
    earlier = wordings_of(start) if start and start.config.language == config.language else []
    relearned = [(entry["for"], entry.get("value"), entry.get("equals")) for entry in learned]
    return learned + [each for each in earlier if (each["for"], each.get("value"), each.get("equals")) not in relearned]


def validator(examples: Sequence[Example], most: int, objective: Objective, extra: Validator | None) -> Validator:
    chosen = random.Random(0).sample(list(examples), min(most, len(examples)))
    recipe = recipe_for(chosen)

    def validate(model: TextModel) -> dict[str, float]:
        sources = [model.codec.source(example) for example in chosen]
        found = decode(model, sources, Search(beam_size=1))
        texts = [model.codec.text(source, best.ids) for source, (best,) in zip(sources, found, strict=True)]
        bleu = overlap("bleu", texts, chosen, recipe).value
        figures = {"valid_perplexity": perplexity(model, chosen), "valid_bleu": bleu}
        return figures | objective.eval().validate(model, chosen) | (extra(model) if extra else {})

    return validate


def fit(
    examples: Sequence[Example],
    valid: Sequence[Example],
    config: Config,
    objective: Objective,
    *,
    device: torch.device,
    start: TextModel | None = None,
    backbone: Backbone | None = None,
    out: Path | None = None,
    resume: bool = False,
    progress_bar: bool = True,
    monitor: Validator | None = None,
    callbacks: Sequence[Callback] = (),
) -> TextModel:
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
        model, data = prepare(examples, config, start, run.saved_codec() if run and resume else None, backbone)
        objective.setup(model)
        if processes.rank == 0:
            size, words = sum(p.numel() for p in model.parameters()) / 1e6, len(model.codec.words)
            logger.info("%.1fM parameters, %d texts, %d words, on %s", size, len(data), words, device)
            settings = model.config.language, model.config.check, len(model.wordings or ())
            logger.info("language=%s, check=%s, %d learned wordings", *settings)
        return Trainer(
            model.to(device),
            objective.to(device),
            data,
            validate=validator(valid, config.valid_graphs, objective, monitor) if valid else None,
            run=run,
            processes=processes,
            progress_bar=progress_bar,
            callbacks=callbacks,
        ).fit()
