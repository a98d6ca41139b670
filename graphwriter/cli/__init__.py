"""The command line. Results go to standard output, and everything else to standard error.

Nothing heavy is imported until the arguments are parsed, so help and usage errors are instant.
"""

import argparse
import atexit
import gc
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from graphwriter import __version__
from graphwriter.config import PRESETS
from graphwriter.errors import GraphWriterError

# The cycle collector runs after this many new objects. At Python's 700 it walks all of torch again and again.
_COLLECT_AFTER = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name may have any letter, which the locale's encoding may lack.
        sys.stdout.reconfigure(encoding="utf-8")
    thresholds = gc.get_threshold()
    # In training, a cycle can hold a batch's tensors, so it must not wait.
    if arguments.command != "train":
        gc.set_threshold(_COLLECT_AFTER)
        atexit.register(_skip_last_collections)
    from graphwriter.cli import commands

    logger, handler = logging.getLogger("graphwriter"), logging.StreamHandler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        getattr(commands, arguments.command.replace("-", "_"))(arguments)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain when it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (GraphWriterError, OSError) as error:
        print(f"graphwriter: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        gc.set_threshold(*thresholds)
    return 0


def _skip_last_collections() -> None:
    """The system frees the process's memory at once, where they would take a third of a second."""
    # Triton, which transformers imports where torch has CUDA, prints each of its objects that is left uncollected.
    if "triton" not in sys.modules:
        gc.freeze()


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"graphwriter: error: {message} (see `{self.prog} --help`)\n")


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return name.strip().replace("-", "_"), value.strip()


def _columns(text: str) -> dict[str, str]:
    """A comma that no role follows is part of a column's name."""
    return dict(map(_setting, re.split(r",(?=\s*[\w-]+\s*=)", text)))


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="graphwriter", description="Turn knowledge-graph triples into text.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        subparser.add_argument("data", metavar="DATA", help="a file, a folder, a corpus such as webnlg2017:test, or -")
        reading = subparser.add_argument_group("reading")
        reading.add_argument("--format", help="if the file's name and content do not show it")
        reading.add_argument("--encoding", help="such as cp1252; default: UTF-8, or UTF-16 if the file is marked so")
        reading.add_argument(
            "--columns", type=_columns, metavar="ROLE=NAME,...", help="such as subject=x,predicate=rel,object=y"
        )
        reading.add_argument(
            "--name-column", metavar="NAME", help="the column that names each row's entity, or each node"
        )
        reading.add_argument(
            "--nodes", action="append", metavar="FILE", help="a table of the nodes that DATA's edges join"
        )
        reading.add_argument("--labels", metavar="FILE", help="names for identifiers")
        reading.add_argument("--language", help="of RDF labels and WebNLG texts")
        reading.add_argument("--entity", help="the one entity to describe")
        reading.add_argument("--per-entity", action="store_true", help="one graph for each subject")
        reading.add_argument("--keep-all", action="store_true", help="keep bookkeeping and bare identifiers")
        return subparser

    train = command("train", "Train a model.")
    train.add_argument("--out", required=True, metavar="DIR", help="the run's folder")
    train.add_argument("--valid", metavar="DATA", help="default: a corpus's dev split, or a slice of DATA")
    train.add_argument("--init", metavar="DIR", help="a model to fine-tune, or 'bundled'")
    train.add_argument("--pretrained", metavar="NAME", help="a T5 or BART model to start from, by name or folder")
    train.add_argument(
        "--encoder", help="graph-transformer, gat, gcn, rgcn, transformer, lstm, feed-forward; none with --pretrained"
    )
    train.add_argument("--decoder", help="lstm or transformer")
    train.add_argument("--objective", help="mle, t2t, cot or seqgan")
    train.add_argument("--epochs", type=int, metavar="N")
    train.add_argument("--seed", type=int, metavar="N")
    train.add_argument("--resume", action="store_true", help="continue the run in --out")
    train.add_argument("--tensorboard", action="store_true", help="write event files to DIR/tensorboard")
    _add_settings(train)

    generate = command("generate", "Write one line of text for each graph.")
    _add_model(generate)
    _add_search(generate)
    generate.add_argument("--json", action="store_true", help="say which sentence states which triples")

    evaluate = command("evaluate", "Score a model or a file of predictions.")
    system = evaluate.add_mutually_exclusive_group()
    _add_model(system)
    system.add_argument("--predictions", metavar="FILE", help="one line for each graph")
    _add_search(evaluate)
    evaluate.add_argument(
        "--metrics",
        type=lambda text: [name.strip() for name in text.split(",")],
        help="from bleu, bleu3, chrf++, ter, meteor, parent, perplexity, faithfulness, entailment; with commas "
        "between. entailment:MODEL chooses its NLI model, by name or folder",
    )
    evaluate.add_argument("--json", action="store_true")

    wordings = command("wordings", "List how each predicate is said.")
    _add_model(wordings)
    _add_wording(wordings)
    wordings.add_argument("--out", metavar="FILE", help="write the wordings as JSON, to edit and give to --phrases")

    _add_settings(command("inspect", "Count a data set, and show an example as a model reads it."))

    plot = command("plot", "Draw attention, copying, a graph, or the training curves of the run in DATA.")
    _add_model(plot)
    plot.add_argument("--out", required=True, metavar="FILE", help="a .png, .svg or .pdf file")
    plot.add_argument("--kind", choices=("attention", "copy", "graph", "training"), default="attention")
    plot.add_argument("--index", type=int, default=1, metavar="N", help="which graph of DATA, counting from 1")

    summary = "Install DGL, for which pip finds no build after Python 3.12."
    commands.add_parser("install-dgl", help=summary, description=summary)

    for subparser in (train, generate, evaluate, wordings, plot):
        subparser.add_argument("--device", help="such as cpu or cuda; default: a GPU if there is one")
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", choices=list(PRESETS))
    parser.add_argument("--set", type=_setting, action="append", default=[], metavar="KEY=VALUE", help="any setting")


def _add_model(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--model", metavar="DIR", help="default: the bundled English model")


def _add_wording(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--phrases", metavar="FILE", help="JSON wordings by predicate")
    parser.add_argument(
        "--builtin-wordings",
        action=argparse.BooleanOptionalAction,
        help="use the built-in table; default: yes, except to score a model of your own on a published corpus",
    )
    parser.add_argument("--date-format", choices=("day-first", "month-first", "as-typed"), help="default: day-first")


def _add_search(parser: argparse.ArgumentParser) -> None:
    search = parser.add_argument_group("generating")
    search.add_argument("--raw", action="store_true", help="the model's own text, without the check")
    _add_wording(search)
    search.add_argument("--max-facts", type=int, metavar="N", help="state only the N most important triples")
    search.add_argument("--beam-size", type=int, metavar="N")
    search.add_argument("--length-penalty", type=float, metavar="X")
    search.add_argument("--sample", action="store_true")
    search.add_argument("--temperature", type=float, default=1.0, metavar="X")
    search.add_argument("--seed", type=int, metavar="N", help="makes --sample repeatable")
