"""Time preset `graphwriter` beside DGL's own GraphWriter example, on AGENDA's validation file with titles.

    python benchmarks/against_dgl_example.py DGL/examples/pytorch/graphwriter AGENDA/unprocessed.val.json

Each side runs in a process of its own, so that peak memory is its own. They take turns, a measurement each, so that a
slow spell of the machine falls on both. Rates are medians.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import graphwriter as gw
from graphwriter.nn.messages import TorchEdges, dgl_supports

# isort: split
import torch
from measures import peak_memory, timed

BEAM_GRAPHS, BEAM_STEPS = 32, 200
REPEATS = 3
WAITING = "waiting for a turn"


def timed_in_turn(work: Callable[[], Any]) -> tuple[float, Any]:
    print(WAITING, flush=True)
    sys.stdin.readline()
    return timed(work)


def median_seconds(work: Callable[[], Any]) -> float:
    return statistics.median(timed_in_turn(work)[0] for _ in range(REPEATS))


def run_in_turns(commands: list[list[str]]) -> list[dict[str, float]]:
    """The figures that each command prints last. All must make the same number of measurements."""
    sides = [subprocess.Popen(each, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for each in commands]

    def turn(side: Any, *, is_first: bool = False) -> str:
        if not is_first:
            print(file=side.stdin, flush=True)
        line = next((line.strip() for line in side.stdout if line.startswith((WAITING, "{"))), None)
        return line or sys.exit(f"{' '.join(side.args)} failed")

    lines = [turn(side, is_first=True) for side in sides]
    while WAITING in lines:
        lines = list(map(turn, sides))
    return list(map(json.loads, lines))


def training_figures(step: Callable[[Any], int], batches: Iterable[Any]) -> dict[str, float]:
    """`step` trains on a batch and returns its real target tokens. The first batch only warms up."""
    runs = [timed_in_turn(lambda batch=batch: step(batch)) for batch in batches][1:]
    rate = statistics.median(tokens / seconds for seconds, tokens in runs)
    return {"training, tokens/s": rate, "peak training memory, GB": peak_memory()}


def rates(searching: float, building: float, reading: float, graphs: int) -> dict[str, float]:
    return {
        "beam 4, graphs/s": BEAM_GRAPHS / searching,
        "reading and building graphs, graphs/s": graphs / building,
        "the same with vocabularies and ids, graphs/s": graphs / reading,
    }


class GraphWithoutKernels:
    """What the example asks of a DGLGraph, on a GPU that the installed DGL has no kernels for.

    Its three message operations run as torch operations, as graphwriter's do there.
    """

    def __init__(self, graph: Any, device: torch.device) -> None:
        graph.edata["role"] = torch.zeros(graph.num_edges())
        self.edges, self.batch_size, self.filter_nodes = TorchEdges(graph, device), graph.batch_size, graph.filter_nodes
        self.ndata: dict[str, torch.Tensor] = {}
        self.edata: dict[str, torch.Tensor] = {}

    def to(self, *_: Any) -> "GraphWithoutKernels":
        return self

    local_var = to

    def apply_edges(self, _: Any) -> None:
        self.edata["e"] = self.edges.dot(self.ndata["el"], self.ndata["er"])

    def update_all(self, *_: Any) -> None:
        self.ndata["ft2"] = self.edges.weighted_sum(self.ndata["ft"], self.edata["a"])


def run_peer(arguments: argparse.Namespace) -> dict[str, float]:
    sys.path.insert(0, str(arguments.peer))
    # The example's main module has this package's name.
    del sys.modules["graphwriter"]
    import modules
    import opts
    import utlis

    from graphwriter import GraphWriter

    device = torch.device(arguments.device)
    settings = argparse.Namespace(nhid=500, nhead=4, head_dim=125, prop=6, title=True, enc_lstm_layers=2, lp=1.0)
    vars(settings).update(emb_drop=0.0, attn_drop=0.1, drop=0.1, graph_enc="gtrans", dec_ninp=1500)
    vars(settings).update(device=device, beam_max_len=BEAM_STEPS)

    def read() -> Any:
        with tempfile.TemporaryDirectory() as folder:
            [data] = utlis.get_datasets([arguments.data], device="cpu", save=f"{folder}/data")
        for example in data:
            example.get_tensor(*vocabularies(data))
        return data

    def vocabularies(data: Any) -> tuple:
        return data.ent_vocab, data.rel_vocab, data.text_vocab, data.ent_text_vocab, data.title_vocab

    building = median_seconds(lambda: list(map(utlis.Example.from_json, json.loads(Path(arguments.data).read_text()))))
    reading, data = timed_in_turn(read)
    model = GraphWriter(opts.vocab_config(settings, *vocabularies(data))).to(device)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)

    def collate(examples: list) -> dict[str, Any]:
        batch = data.batch_fn(examples)
        batch |= {name: part.to(device) for name, part in batch.items() if isinstance(part, torch.Tensor)}
        return batch if dgl_supports(device) else batch | {"graph": GraphWithoutKernels(batch["graph"], device)}

    if not dgl_supports(device):
        modules.edge_softmax = lambda graph, scores: graph.edges.softmax(scores)

    def step(indices: list[int]) -> int:
        batch = collate([data[index] for index in indices])
        log_probs = model(batch)
        optimiser.zero_grad()
        torch.nn.functional.nll_loss(log_probs.flatten(0, 1), batch["tgt_text"].flatten(), ignore_index=0).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        return int((batch["tgt_text"] != 0).sum())

    batches = list(utlis.BucketSampler(data))
    figures = training_figures(step, batches[2 :: len(batches) // (arguments.batches + 1)][: arguments.batches + 1])
    batch = collate(data.exs[:BEAM_GRAPHS])
    with torch.no_grad():
        searching = median_seconds(lambda: model.eval()(batch, beam_size=4))
    return figures | rates(searching, building, reading, len(data))


def run_ours(arguments: argparse.Namespace) -> dict[str, float]:
    from graphwriter.codec.dataset import Dataset
    from graphwriter.codec.graph import build_structure, join_structures
    from graphwriter.codec.vocabulary import END
    from graphwriter.config import preset_config
    from graphwriter.device import search_autocast
    from graphwriter.models.copy_model import GraphWriter
    from graphwriter.models.factory import new_codec
    from graphwriter.objectives import MLE
    from graphwriter.search.beam import beam_search
    from graphwriter.training.trainer import Trainer

    # The example keeps the words that occur five times.
    config = preset_config("graphwriter", min_count=5, precision=arguments.precision)
    building = median_seconds(
        lambda: join_structures([build_structure(each, shortcut_edges=False) for each in gw.read(arguments.data)])
    )
    reading, data = timed_in_turn(lambda: Dataset(gw.read(arguments.data), new_codec(config)))
    model, objective = GraphWriter(data.codec).to(arguments.device), MLE()
    trainer, [phase] = Trainer(model, objective, data), objective.phases(model, epoch=0, step=0)

    def step(items: list[int]) -> int:
        trainer.update(phase, data.batch(items).to(model.device), rate=1e-4)
        return data.tokens(items)

    figures = training_figures(step, data.plan(0)[: arguments.batches + 1])
    # The example always runs every step, so no text here may end early either.
    model.eval().output_bias.data[END] = -1e4
    batch = data.batch(range(BEAM_GRAPHS)).to(model.device)
    with torch.no_grad(), search_autocast(model.device, config.precision, width=config.dim):
        search = partial(beam_search, model, batch, beam_size=4, max_length=BEAM_STEPS)
        searching = median_seconds(search)
    return figures | rates(searching, building, reading, len(data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", type=Path)
    parser.add_argument("data")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--precision", default="auto", help="of graphwriter's training; the example uses fp32")
    parser.add_argument("--batches", type=int, default=5)
    parser.add_argument("--side", choices=("ours", "peer"), help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.side:
        torch.manual_seed(0)
        print(json.dumps((run_ours if arguments.side == "ours" else run_peer)(arguments)))
        return
    ours, peer = run_in_turns([[sys.executable, *sys.argv, "--side", side] for side in ("ours", "peer")])
    print("| Work | graphwriter | DGL's example | Ratio |\n|---|---|---|---|")
    for name in ours:
        print(f"| {name} | {ours[name]:,.1f} | {peer[name]:,.1f} | {ours[name] / peer[name]:.2f} |")


if __name__ == "__main__":
    main()
