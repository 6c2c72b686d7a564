"""Short words for puzzles from files: Santa 2023, pancakes, solve3x's files, and a million states in NumPy.

One thread and 2 GB. What a run takes beyond its time limit is for tables. The part `first` times first
answers on puzzles of up to thousands of points.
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

Generators = dict[str, list[int]]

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


def cube(size: int) -> Generators:
    """A quarter turn of each layer, on the stickers face by face."""
    steps = range(1 - size, size, 2)
    stickers = [
        (*(side, a, b)[-axis:], *(side, a, b)[:-axis])
        for axis in range(3)
        for side in (-size, size)
        for a in steps
        for b in steps
    ]
    numbers = {place: number for number, place in enumerate(stickers)}

    def source(place: tuple[int, ...], axis: int, layer: int) -> int:
        moved, a, b = list(place), (axis + 1) % 3, (axis + 2) % 3
        if max(1 - size, min(size - 1, place[axis])) == layer:
            moved[a], moved[b] = place[b], -place[a]
        return numbers[tuple(moved)]

    return {
        f"{name}{number}": [source(place, axis, layer) for place in stickers]
        for axis, name in enumerate("frd")
        for number, layer in enumerate(steps)
    }


def globe(cuts: int, half: int, flips_middle: bool = False) -> Generators:
    """Rings that turn, and a flip of each half."""
    rows, columns = cuts + 1, 2 * half
    cells = [(row, at) for row in range(rows) for at in range(columns)]

    def flipped(row: int, at: int, first: int) -> int:
        step = (at - first) % columns
        if step >= half or (2 * row == cuts and not flips_middle):
            return row * columns + at
        return (cuts - row) * columns + (first + half - 1 - step) % columns

    rings = {
        f"r{own}": [row * columns + (at + (row == own)) % columns for row, at in cells] for own in range(rows)
    }
    return rings | {f"f{first}": [flipped(row, at, first) for row, at in cells] for first in range(columns)}


def wreath(size: int) -> Generators:
    """Two rings that cross twice."""
    right = [0, *range(size, 2 * size - 2)]
    right.insert(size - size // 4 - 1, size // 4)
    moves = {"l": list(range(2 * size - 2)), "r": list(range(2 * size - 2))}
    for name, ring in ("l", list(range(size))), ("r", right):
        for place, source in pairwise([*ring, 0]):
            moves[name][place] = source
    return moves


def first_answers(options: Namespace, folder: Path) -> None:
    """The whole process, with no time limit and no table on disk, on all threads."""
    shapes = {f"cube {size}": (cube(size), size * size) for size in (6, 10, 19, 33)}
    shapes |= {f"globe {cuts}/{half}": (globe(cuts, half), 2) for cuts, half in ((3, 33), (33, 3), (8, 25))}
    shapes |= {"globe 8/25, middle flipped": (globe(8, 25, True), 2), "wreath 100": (wreath(100), 66)}
    for number, (name, (generators, run_length)) in enumerate(shapes.items()):
        for alike in run_length, 1:
            draw, arrays, file = random.Random(number), list(generators.values()), folder / "large.json"
            state = solved = [point // alike for point in range(len(arrays[0]))]
            for array in draw.choices(arrays, k=2001):
                state = [state[source] for source in array]
            file.write_text(json.dumps({"generators": generators, "solved": solved}))
            command = [
                options.turnwise,
                "solve",
                "--puzzle",
                file,
                "--metric",
                "qtm",
                "--memory",
                "2G",
                "--json",
            ]
            run = harness.run(command, stdin=json.dumps(state), tables=folder / f"empty-{number}-{alike}")
            remark = f"{len(solved)} points, {json.loads(run.stdout)['length']} moves"
            harness.report(
                f"{name}, {'all different' if alike == 1 else 'some alike'}", run.seconds, remark=remark
            )


def main() -> None:
    parser = harness.arguments(__doc__, ["santa"])
    parser.add_argument("parts", nargs="*", default=["pancakes", "grp", "first", "numpy"])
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
        if "first" in options.parts:
            first_answers(options, Path(scratch))
        if "numpy" in options.parts:
            run = harness.run([sys.executable, "-c", NUMPY], tables=options.tables)
            for first, job in enumerate(["drawing a million 2x2x2s", "their distances"]):
                times = [float(word) for word in run.stdout.split()[first::2]]
                harness.report(job, statistics.mean(times), remark=f"worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
