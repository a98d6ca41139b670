"""Seconds an epoch of the default preset on WebNLG 2017, for this version and another, each in its own process.

    python benchmarks/epoch.py OTHER_VERSION_FOLDER

Each trains for two epochs, under its own defaults. The time is the second epoch's, as its metrics log gives it, so it
leaves out encoding the data, validation and saving.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def epoch_seconds(version: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "graphwriter", "train", "webnlg2017", "--epochs", "2", "--device", "cpu", "--out", folder]
        subprocess.run([sys.executable, *command], cwd=version, check=True)
        return json.loads(Path(folder, "metrics.jsonl").read_text().splitlines()[-1])["seconds"]


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("other", type=Path, help="the folder that holds the other version's graphwriter/")
other = parser.parse_args().other
if not (other / "graphwriter").is_dir():
    parser.error(f"{other} has no graphwriter/")
ours, theirs = epoch_seconds(Path(__file__).resolve().parents[1]), epoch_seconds(other)
print(f"{ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f} times as fast")
