"""What each command does."""

import itertools
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import graphwriter as gw
from graphwriter import _dgl_setup
from graphwriter.config import preset_config
from graphwriter.data.corpora import validation_split
from graphwriter.data.example import Example
from graphwriter.data.readers import read, stream
from graphwriter.english.labels import predicate_words
from graphwriter.errors import ConfigError, DataError

_TABLES = ("columns", "name_column", "nodes")
_READING = (*_TABLES, "format", "encoding", "labels", "language", "entity", "per_entity", "keep_all")
_WORDING = ("phrases", "builtin_wordings", "date_format")
_SEARCH = (*_WORDING, "raw", "max_facts", "beam_size", "length_penalty", "sample", "temperature", "seed")
_SETTINGS = ("pretrained", "encoder", "decoder", "objective", "epochs", "seed")
_WIDEST_COLUMN = 40


def _given(arguments: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def install_dgl(arguments: Namespace) -> None:
    _dgl_setup.install_dgl()


def train(arguments: Namespace) -> None:
    settings = dict(arguments.set) | _given(arguments, _SETTINGS)
    # A misspelt setting is reported before any data is read.
    preset_config(arguments.preset, **settings)
    reading = _given(arguments, _READING)
    valid = arguments.valid or validation_split(arguments.data)
    gw.train(
        stream(arguments.data, **reading),
        valid=None if valid is None else stream(valid, **reading),
        **_given(arguments, ("out", "preset", "init", "resume", "device", "tensorboard")),
        **settings,
    )


def generate(arguments: Namespace) -> None:
    writer = gw.load(arguments.model, device=arguments.device)
    reading = _given(arguments, _READING)
    # A graph is in memory before it is split, so its parts can be counted for the progress bar.
    examples: Iterable[Example] = (read if arguments.per_entity else stream)(arguments.data, **reading)
    descriptions = writer.stream(examples, **_given(arguments, _SEARCH))
    entities = [example.id for example in examples] if arguments.per_entity else []
    if arguments.per_entity or (sys.stderr.isatty() and not sys.stdout.isatty()):
        descriptions = _with_bar(descriptions, total=len(entities) or None)
    for number, description in enumerate(descriptions):
        record = description.to_json() if arguments.json else {"text": description.text}
        record = {"entity": entities[number], **record} if entities else record
        line = json.dumps(record, ensure_ascii=False) if arguments.json or entities else description.text
        print(" ".join(filter(None, line.splitlines())), flush=True)


def _with_bar[Text](texts: Iterable[Text], *, total: int | None) -> Iterator[Text]:
    from tqdm import tqdm

    with tqdm(texts, total=total, unit=" texts", mininterval=1) as bar:
        for text in bar:
            # On a terminal the bar makes way for each line.
            with bar.external_write_mode() if sys.stdout.isatty() else nullcontext():
                yield text


def evaluate(arguments: Namespace) -> None:
    examples = read(arguments.data, **_given(arguments, _READING))
    metrics = _given(arguments, ("metrics",))
    if arguments.predictions is None:
        writer = gw.load(arguments.model, device=arguments.device)
        report = writer.evaluate(examples, **metrics, **_given(arguments, _SEARCH))
    else:
        texts = _read_predictions(Path(arguments.predictions))
        is_known = _training_predicates(arguments.data)
        report = gw.score_texts(texts, examples, is_known=is_known, device=arguments.device, **metrics)
    print(json.dumps(report.to_json(), indent=2) if arguments.json else report)


def _read_predictions(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return [line.strip() for line in file]
    except UnicodeDecodeError as error:
        raise DataError(f"{path}: not UTF-8 text: {error}") from error


def _training_predicates(data: str) -> Callable[[str], bool] | None:
    """A system scored on WebNLG is taken to know the predicates of that release's training split."""
    corpus = data.partition(":")[0]
    if corpus not in ("webnlg2017", "webnlg2020"):
        return None
    known = {predicate_words(triple.predicate) for example in stream(corpus) for triple in example.triples}
    return lambda predicate: predicate_words(predicate) in known


def wordings(arguments: Namespace) -> None:
    from graphwriter.verbalize.listing import as_phrases

    if arguments.out and Path(arguments.out).exists():
        raise ConfigError(f"{arguments.out} exists and may hold edited wordings: choose another name")
    writer = gw.load(arguments.model, device=arguments.device)
    rows = writer.wordings(stream(arguments.data, **_given(arguments, _READING)), **_given(arguments, _WORDING))
    table = [("predicate", "count", "source", "wording", "example")]
    table += [(row.predicate, str(row.count), row.source, row.wording or "(unsaid)", row.example) for row in rows]
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*table, strict=True)]
    if arguments.out:
        Path(arguments.out).write_text(as_phrases(rows), encoding="utf-8")
    for cells in table:
        print("  ".join(map(str.ljust, cells, widths)).rstrip())


def inspect(arguments: Namespace) -> None:
    from graphwriter.codec.summary import summarise

    config = preset_config(arguments.preset, **dict(arguments.set))
    print(summarise(read(arguments.data, **_given(arguments, _READING)), config))


def plot(arguments: Namespace) -> None:
    if Path(arguments.out).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ConfigError(f"{arguments.out}: the name must end in .png, .svg or .pdf")
    if arguments.kind == "training":
        figure = gw.plots.plot_training(arguments.data)
    else:
        examples = stream(arguments.data, **_given(arguments, _READING))
        example = next(itertools.islice(examples, max(0, arguments.index - 1), None), None)
        if example is None or arguments.index < 1:
            raise DataError(f"{arguments.data} has no graph {arguments.index}; they count from 1")
        if arguments.kind == "graph":
            figure = gw.plots.plot_graph(example)
        else:
            figure = gw.load(arguments.model, device=arguments.device).explain(example).plot(arguments.kind)
    figure.savefig(arguments.out)
