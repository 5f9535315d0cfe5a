"""Races the release binary against its peers, for time, peak memory and accuracy.

Takes any number of train and test pairs, each a UTF-8 `label,text` file with a header, and prints
Markdown tables. Needs a Unix system, to read each process's peak memory.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, geometric_mean, median

from peers import PEERS, Figures

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target" / "release" / "bayeslens"
OURS = {"plain": ["--plain"], "default": [], "nbsvm": ["--model", "nbsvm"]}
# Ours, the peer, and which of the peer's clocks is the like one.
RACES = [
    ("plain", "vw", "seconds"),
    ("plain", "nb", "seconds"),
    ("default", "nb", "seconds"),
    ("nbsvm", "svm", "seconds"),
    ("predict", "vw", "test_seconds"),
]


def measure(*command: object) -> tuple[Figures, bytes]:
    """The whole process's time and peak memory, and what it printed."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.PIPE)
        errors = process.stderr.read() if process.stderr else b""
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{command} failed:\n{errors.decode()}")
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        # A child starts with its parent's peak, so big output is never read in here.
        return {"seconds": seconds, "megabytes": usage.ru_maxrss * unit / 1e6}, output.read(2**22)


def run(name: str, train: Path, test: Path) -> Figures:
    if name in PEERS:
        figures, output = measure(sys.executable, ROOT / "bench" / "peers.py", name, train, test)
        return {**figures, **json.loads(output)}
    if name == "predict":
        with tempfile.TemporaryDirectory() as folder:
            measure(BINARY, "train", train, "--plain", "-o", Path(folder) / "model")
            return measure(BINARY, "predict", Path(folder) / "model", test)[0]
    figures, output = measure(BINARY, "eval", train, "--test", test, "--json", *OURS[name])
    report = json.loads(output)
    return figures | {key: report[key] for key in ("accuracy", "macro_f1", "calibration_error")}


def race(names: list[str], train: Path, test: Path, runs: int) -> dict[str, Figures]:
    """Medians over rounds in which each runs once, so that a machine's drift hits all alike."""
    rounds = [{name: run(name, train, test) for name in names} for _ in range(runs)]
    return {
        name: {key: median(figures[name][key] for figures in rounds) for key in rounds[0][name]}
        for name in names
    }


def print_table(
    title: str,
    rows: dict[str, dict[str, float]],
    digits: int,
    mean: Callable[[list[float]], float] | None = None,
) -> None:
    columns = list(next(iter(rows.values())))
    if mean:
        rows = rows | {"mean": {c: mean([row[c] for row in rows.values()]) for c in columns}}
    if columns:
        print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
        for name, row in rows.items():
            print(f"| {name} | {' | '.join(f'{row[c]:.{digits}f}' for c in columns)} |")


def report(results: dict[str, dict[str, Figures]]) -> None:
    def pick(key: str, factor: int = 1) -> dict[str, dict[str, float]]:
        return {
            data: {name: factor * found[key] for name, found in entrants.items() if key in found}
            for data, entrants in results.items()
        }

    print_table("accuracy, %", pick("accuracy", 100), 2, fmean)
    print_table("macro-F1, %", pick("macro_f1", 100), 1, fmean)
    print_table("calibration error, points", pick("calibration_error", 100), 1, fmean)
    print_table("seconds", pick("seconds"), 3)
    print_table("peak MB", pick("megabytes"), 0)
    ratios = {
        data: {
            f"{ours} : {peer}": entrants[peer][clock] / entrants[ours]["seconds"]
            for ours, peer, clock in RACES
            if ours in entrants and peer in entrants
        }
        for data, entrants in results.items()
    }
    print_table("times as fast", ratios, 1, geometric_mean)


def main() -> None:
    everyone = [*PEERS, *OURS, "predict"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="TRAIN TEST")
    parser.add_argument("--only", nargs="+", choices=everyone, default=everyone)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if len(arguments.files) % 2:
        parser.error("files come in pairs: TRAIN TEST")
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    pairs = zip(arguments.files[::2], arguments.files[1::2], strict=True)
    report({a.name.split(".")[0]: race(arguments.only, a, b, arguments.runs) for a, b in pairs})


if __name__ == "__main__":
    main()
