"""Time labrun beside real TensorFlows, turn by turn, and print the table as Markdown.

    python benchmarks/compare.py --reference TF1/bin/python [--reference TF2/bin/python] [ROW...]

A ROW is a group (steps, batches, width, labs, commands) or one row's name. Needs Linux or macOS.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

PROGRAMS = Path(__file__).resolve().with_name("programs")
EXERCISES = PROGRAMS.parents[1] / "labrun" / "exercises"
LABRUN = [str(Path(sys.executable).with_name("labrun"))]
BATCHES = {"regression": 100, "softmax": 100, "mlp": 128, "cnn": 50, "lstm": 100}
# A machine may pin OpenBLAS to an older, slower kernel than a user's numpy would pick.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
ENVIRONMENT["TF_USE_LEGACY_KERAS"] = "1"


@dataclass
class Row:
    group: str
    name: str
    ours: list  # labrun's arguments
    theirs: list | None = None  # a reference Python's
    # A workload prints the time of one step. Other rows are timed as a whole process.
    workload: dict = field(default_factory=dict)
    before: list | None = None  # a labrun command that prepares the folder
    until: str | None = None  # for a command that does not end: the text that shows it ready


def stepped(group, name, program, workload, scale):
    settings = {"WORKLOAD": workload, "SCALE": str(scale)}
    return Row(group, name, ["run", PROGRAMS / program], [PROGRAMS / program], settings)


def all_rows(scale):
    yield Row("steps", "start", ["run", PROGRAMS / "start.py"], [PROGRAMS / "start.py"])
    for name in ["regression", "summaries", "softmax", "mlp", "cnn", "lstm"]:
        yield stepped("steps", name, "workloads.py", name, scale)
    for name, batch in BATCHES.items():
        for size in (1, 10 * batch):
            yield stepped("batches", f"{name}_{size}", "workloads.py", name, (size + 0.1) / batch)
    source = (PROGRAMS / "width.py").read_text(encoding="utf-8")
    for name in [*re.findall(r"@workload\ndef (\w+)", source), "deep_graph"]:
        yield stepped("width", name, "width.py", name, scale)
    for lab in sorted(path.parent for path in EXERCISES.glob("*/lab.toml")):
        programs = [PROGRAMS / "on_tensorflow.py", *sorted(lab.glob("*.py"))]
        yield Row("labs", lab.name, ["run", lab.name], programs)
    yield Row("commands", "list", ["list"])
    yield Row("commands", "check", ["check", "4-1", EXERCISES / "4-1" / "regression.py"])
    yield Row("commands", "board", ["board", "4-1"], before=["run", "4-1"], until="http://")
    yield Row("commands", "report", ["report", "4-1"])


def measure(command, row):
    """Seconds and peak megabytes, or None if the program does not run there."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        if row.before:
            subprocess.run([*LABRUN, *row.before], cwd=folder, capture_output=True, check=True)
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=ENVIRONMENT | row.workload,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if row.until else errors,
            encoding="utf-8",
        )
        line = ""
        for line in process.stdout:
            if row.until and row.until in line:
                process.kill()
                break
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status and not (row.until and row.until in line):
            errors.seek(0)
            print(f"{row.name} failed under {command[0]}:", errors.read()[-300:], file=sys.stderr)
            return None
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return float(line) if row.workload else seconds, megabytes


def duration(seconds):
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * factor:.3g} {unit}"


def table_line(row, references, rounds):
    commands = [[*LABRUN, *row.ours]] + [
        [python, *row.theirs] for python in references if row.theirs
    ]
    turns = [[measure(command, row) for command in commands] for _ in range(rounds)]
    columns = [None if None in column else column for column in zip(*turns, strict=True)]
    cells = [row.name]
    for column in columns:
        if column is None or columns[0] is None:
            cells.append("does not run")
            continue
        cell = duration(statistics.median(seconds for seconds, _ in column))
        if column is not columns[0]:
            ratios = [theirs[0] / ours[0] for ours, theirs in zip(columns[0], column, strict=True)]
            cell += f", **{statistics.median(ratios):.2f}x**"
        cells.append(f"{cell}, {max(megabytes for _, megabytes in column):.0f} MB")
    return "| " + " | ".join(cells) + " |"


def version(python):
    ask = [python, "-c", "import tensorflow as tf; print('TensorFlow', tf.__version__)"]
    return subprocess.run(ask, capture_output=True, text=True, check=True).stdout.strip()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--reference", action="append", default=[], type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the batch sizes")
    parser.add_argument("rows", nargs="*", metavar="ROW")
    args = parser.parse_args()
    rows = [r for r in all_rows(args.scale) if not args.rows or {r.group, r.name} & set(args.rows)]
    if not rows:
        parser.error(f"no row or group is named {' or '.join(args.rows)}")
    heads = ["", "labrun", *map(version, args.reference)]
    print("| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for row in rows:
        print(table_line(row, args.reference, args.rounds), flush=True)


if __name__ == "__main__":
    main()
