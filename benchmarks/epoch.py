"""CPU time of an epoch of the default preset on WebNLG 2017, on one thread, for this version and another.

    python benchmarks/epoch.py OTHER_VERSION_FOLDER

It leaves out encoding the data, validation and saving. The two processes take turns, so that a slow spell of the
machine falls on both.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

MEASURE = """
import signal, time
import graphwriter as gw
from graphwriter.objectives import MLE
from graphwriter.training.trainer import Trainer
model, data = gw.build("webnlg2017", epochs=1)
signal.raise_signal(signal.SIGSTOP)
start = time.process_time()
Trainer(model, MLE(), data, progress_bar=False).fit()
print(time.process_time() - start)
"""


def start(version: Path) -> subprocess.Popen:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.Popen([sys.executable, "-c", MEASURE], cwd=version, env=environment, stdout=subprocess.PIPE)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("other", type=Path, help="the folder that holds the other version's graphwriter/")
other = parser.parse_args().other
if not (other / "graphwriter").is_dir():
    parser.error(f"{other} has no graphwriter/")
processes = [start(Path(__file__).resolve().parents[1]), start(other)]
# Each stops itself when it is ready to train.
for process in processes:
    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
while running := [process for process in processes if process.poll() is None]:
    for process in running:
        process.send_signal(signal.SIGCONT)
        time.sleep(1)
        process.send_signal(signal.SIGSTOP)
ours, theirs = (float(process.communicate()[0]) for process in processes)
print(f"{ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f} times as fast")
