"""Short words for puzzles from files: Santa 2023, pancakes, solve3x's files, and a million states in NumPy.

One thread and 2 GB. What a run takes beyond its time limit is for tables.
"""

import json
import random
import statistics
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import groups
import harness

NUMPY = """
import time
from turnwise.arrays import Graph
for _ in range(5):
    start, graph = time.perf_counter(), Graph("2x2x2")
    states = graph.random_states(10**6)
    drawn = time.perf_counter()
    graph.distances(states)
    print(drawn - start, time.perf_counter() - drawn)
"""


def lengths(options: Namespace, file: Path, positions: Sequence[str], *more: object) -> list[int]:
    """Each position's length in uses of a generator or its inverse."""
    command = [options.turnwise, "solve", "--puzzle", file, "--metric", "qtm", "--json", *more]
    command += ["--threads", 1, "--memory", "2G", "--time", f"{options.seconds}s", "--batch", "-"]
    run = harness.run(command, stdin="\n".join(positions), tables=options.tables)
    found = [json.loads(line)["length"] for line in run.stdout.splitlines()]
    extra = max(0, run.seconds - options.seconds * len(found))
    remark = f"mean {statistics.mean(found):.1f}, worst {max(found)}, {extra:.0f} s for tables"
    harness.report(file.name, run.seconds / len(found), remark=remark)
    return found


def santa(options: Namespace, folder: Path) -> None:
    ratios = []
    for line in options.santa.read_text().splitlines():
        row = json.loads(line)
        file = folder / f"{row['type'].replace('/', '-')}.json"
        file.write_text(line)
        [length] = lengths(options, file, [json.dumps(row["position"])], "--wildcards", row["wildcards"])
        ratios.append(length / row["best"])
    print(f"over the best: geometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


def pancakes(options: Namespace, folder: Path, size: int) -> None:
    """A flip closes at most one gap, so the gaps are a lower bound."""
    file, draw = folder / f"pancakes{size}.json", random.Random(size)
    flips = {f"p{count}": [*reversed(range(count)), *range(count, size)] for count in range(2, size + 1)}
    file.write_text(json.dumps({"generators": flips}))
    stacks = [draw.sample(range(size), size) for _ in range(options.positions)]
    gaps = [sum(abs(a - b) > 1 for a, b in pairwise([*stack, size])) for stack in stacks]
    found = lengths(options, file, [json.dumps(stack) for stack in stacks])
    ratios = [length / bound for length, bound in zip(found, gaps, strict=True)]
    print(f"over the gaps: mean {statistics.mean(ratios):.3f}, worst {max(ratios):.3f}")


def main() -> None:
    parser = harness.arguments(__doc__, ["santa"])
    parser.add_argument("parts", nargs="*", default=["pancakes", "grp", "numpy"])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--positions", type=int, default=5)
    parser.add_argument("--tables", type=Path, help="keep our tables here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.tables = options.tables or Path(scratch, "tables")
        if options.santa:
            santa(options, Path(scratch))
        for size in (20, 40) if "pancakes" in options.parts else ():
            pancakes(options, Path(scratch), size)
        for name in ("cube3", "megaminx", "supercube4") if "grp" in options.parts else ():
            file = groups.GROUPS / f"{name}.grp"
            lengths(options, file, groups.random_positions(file, options.positions).splitlines())
        if "numpy" in options.parts:
            run = harness.run([sys.executable, "-c", NUMPY], tables=options.tables)
            for first, job in enumerate(["drawing a million 2x2x2s", "their distances"]):
                times = [float(word) for word in run.stdout.split()[first::2]]
                harness.report(job, statistics.mean(times), remark=f"worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
