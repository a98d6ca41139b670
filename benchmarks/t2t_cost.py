"""What a T2T step costs, judger included, in MLE steps: time and peak memory, on WebNLG 2017.

    python benchmarks/t2t_cost.py runs/t2t/mle-0

The folder holds a trained model, since an untrained one's samples run to their limit.
"""

import argparse
import multiprocessing
from functools import partial

from measures import peak_memory, timed

import graphwriter as gw
from graphwriter.codec.dataset import Dataset
from graphwriter.objectives import OBJECTIVES
from graphwriter.training.trainer import Trainer


def trainer_for(name: str, folder: str) -> Trainer:
    model, objective = gw.load(folder).model, OBJECTIVES[name]()
    objective.setup(model)
    return Trainer(model, objective.to(model.device), Dataset(gw.read("webnlg2017"), model.codec, grow=False))


def step(trainer: Trainer, items: list[int]) -> None:
    model = trainer.generator
    batch = trainer.data.batch(items, seed=0).to(model.device)
    for phase in trainer.objective.phases(model, epoch=model.config.pretrain_epochs, step=0):
        # At a rate of 0 the work is the same, and the samples stay those of a trained model.
        trainer.update(phase, batch, rate=0.0)


def memory(name: str, folder: str, steps: int) -> float:
    trainer = trainer_for(name, folder)
    for items in trainer.data.plan(0)[:steps]:
        step(trainer, items)
    return peak_memory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--steps", type=int, default=60)
    arguments = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(2) as processes:
        peaks = processes.map(partial(memory, folder=arguments.model, steps=arguments.steps), ("mle", "t2t"), 1)
    trainers = [trainer_for(name, arguments.model) for name in ("mle", "t2t")]
    # The two take turns on each batch, so that a machine's changes of pace reach both. The first only warms up.
    times = [
        [timed(partial(step, trainer, items))[0] for trainer in trainers]
        for items in trainers[0].data.plan(0)[: arguments.steps + 1]
    ]
    milliseconds = [1000 * sum(column) / len(column) for column in zip(*times[1:], strict=True)]
    print("| | MLE | T2T | Ratio |\n|---|---|---|---|")
    for name, (mle, t2t) in {"Step, ms": milliseconds, "Peak memory, GB": peaks}.items():
        print(f"| {name} | {mle:.2f} | {t2t:.2f} | {t2t / mle:.2f} |")


if __name__ == "__main__":
    main()
