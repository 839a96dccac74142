"""Build the same random graphs here and on real TensorFlow 1.15, and list where they differ.

python -m tests.fuzz.compare --reference PYTHON --graphs 3000
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import labrun.tf as tf
from tests.fuzz.graphs import Program

ROOT = Path(__file__).parents[2]


def reference_runs(python, first, last, optimize=True):
    """TensorFlow's steps for each seed, or None for a graph that ended its process."""
    while first < last:
        command = [python, "-m", "tests.fuzz.graphs", str(int(optimize)), str(first), str(last)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
            for line in process.stdout:
                first += 1
                yield json.loads(line)
        if process.returncode == 1:
            sys.exit(f"The reference failed. To see why, run: {' '.join(command)}")
        if first < last:
            first += 1
            yield None


def outcome(step):
    if "error" in step:
        return f"{step['error']} when {'run' if 'static' in step else 'built'}"
    return "a value" if "value" in step else "None"


def difference(wanted, found):
    """What kind of difference there is between two results of one line, if any."""
    if outcome(wanted) != outcome(found):
        return f"{outcome(found)} for {outcome(wanted)}"
    for fact in ("dtype", "shape"):
        if wanted.get(fact) != found.get(fact):
            return fact
    a, b = (np.array(step.get("value", []), float) for step in (wanted, found))
    scale = np.abs(a[np.isfinite(a)]).max(initial=1)
    if not np.allclose(b, a, rtol=2e-4, atol=2e-6 * scale, equal_nan=True):
        return "value"
    # A gradient's static shape is that of its leaf or less, and programs do not read it.
    if wanted.get("static") != found.get("static") and "gradients" not in wanted["line"]:
        known = [tf.TensorShape(step["static"]) for step in (wanted, found)]
        more = known[0].is_compatible_with(known[1]) and found["static"] is not None
        more = more and known[0].merge_with(known[1]).as_list() == found["static"]
        return "static shape: knows more" if more else "static shape"
    return None


def lines_behind(steps, index):
    """The positions of a line and of those that it depends on."""
    needed = {index}
    for position in range(index, -1, -1):
        if position in needed:
            needed |= {int(n) for n in re.findall(r"\bt(\d+)\b", steps[position]["line"])}
    return sorted(needed)


def differences(wanted, found):
    """Each difference and its story, up to the first after which the two graphs part ways."""
    shapes_differ = set()
    for index, (theirs, ours) in enumerate(zip(wanted, found, strict=False)):
        kind = difference(theirs, ours)
        if kind is None:
            continue
        positions = lines_behind(wanted, index)
        behind = [wanted[position] for position in positions]
        if any(not np.isfinite(step.get("value", [])).all() for step in behind[:-1]):
            kind += ", after inf or NaN" * (kind == "value")
        call = re.match(r"t\d+ = (?:dense\()?(tf\.[\w.]+)?", theirs["line"])[1] or "an operator"
        story = [step["line"] for step in behind]
        for side, step in [("TensorFlow", theirs), ("labrun", ours)]:
            story.append(f"# {side}: { ({k: v for k, v in step.items() if k != 'line'})!s:.500}")
        if not (kind.startswith("static") and shapes_differ.intersection(positions)):
            yield f"{kind}: {call}", "\n".join(story)
        shapes_differ.add(index)  # what follows from this line is no news
        if not kind.startswith("static") and ("value" in theirs or "value" in ours):
            return


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reference", required=True, help="a Python with TensorFlow 1.15")
    parser.add_argument("--graphs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--plain", action="store_true", help="turn TensorFlow's optimizer off")
    args = parser.parse_args()
    runs = reference_runs(args.reference, args.first, args.first + args.graphs, not args.plain)
    return report(runs, args.first)


def report(runs, first):
    """Print each kind of difference with its count and its shortest example."""
    kinds, same, crashes, count = defaultdict(list), 0, 0, 0
    for count, wanted in enumerate(runs, 1):
        if wanted is None:
            crashes += 1
            continue
        seed = first + count - 1
        found = list(differences(wanted, Program(seed).build(tf).steps))
        same += not found
        for kind, story in found:
            kinds[kind].append(f"# seed {seed}\n{story}")
    for kind, stories in sorted(kinds.items()):
        print(f"\n== {len(stories)} x {kind}\n{min(stories, key=len)}")
    print(f"\n{count} graphs: {same} the same throughout; TensorFlow crashed on {crashes}.")
    return 1 if kinds else 0


if __name__ == "__main__":
    sys.exit(main())
