"""Proven shortest solutions of cubes whose distance is known, on one thread, beside an earlier release
and cube48opt.

The times for each distance are weighted by how often it occurs among random cubes. `--cubeopt` is one
of that solver's WebAssembly modules, such as `cube48opt6.mjs`. Its table is kept beside it.
"""

import json
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import cubes
import harness

# By distance: its share of all cubes, and how many of the sample it gets.
SHARES = {17: (0.27, 1.0), 18: (0.67, 1.0), 19: (0.03, 0.25)}

# Takes scrambles, and gives the seconds that they took, their lengths and a remark.
Solver = Callable[[list[str]], tuple[float, list[int], str]]


def turnwise(binary: Path, memory: str, tables: Path, env: Mapping[str, str]) -> Solver:
    """Loading the tables is part of each batch."""
    built = harness.run([binary, "tables", "build", "optimal", "--memory", memory], tables=tables)
    harness.report("  getting the tables", built.seconds)

    def solve(lines: list[str]) -> tuple[float, list[int], str]:
        # Some scrambles are shortest, and undoing one would spare the search for a solution.
        stickers = harness.run([binary, "show", "--as", "facelets", "--batch", "-"], stdin="\n".join(lines))
        words = [binary, "solve", "--optimal", "--json", "--threads", 1, "--memory", memory, "--batch", "-"]
        run = harness.run(words, stdin=stickers.stdout, tables=tables, env={**harness.COUNTING, **env})
        look_ups = harness.count(run, "look-ups") / len(lines) / 1e6
        return run.seconds, cubes.lengths(run.stdout), f"{look_ups:.0f}M look-ups" if look_ups else ""

    return solve


def cubeopt(module: Path) -> Solver:
    """Loading the table is left out."""

    def solve(lines: list[str]) -> tuple[float, list[int], str]:
        run = harness.run(["node", Path(__file__).with_name("cubeopt.js"), module], stdin="\n".join(lines))
        answer = json.loads(run.stdout.splitlines()[-1])
        return answer["seconds"], answer["lengths"], ""

    return solve


def mean_seconds(name: str, make: Callable[[], Solver], inputs: Path, count: int) -> float:
    """Its weighted seconds a cube."""
    print(name, flush=True)
    solve, total = make(), 0.0
    for depth, (share, part) in SHARES.items():
        lines = (inputs / f"depth-{depth}.txt").read_text().splitlines()[: max(1, round(count * part))]
        seconds, lengths, remark = solve(lines)
        assert lengths == [depth] * len(lines), lengths
        harness.report(f"  each of {len(lines)} at {depth}", seconds / len(lines), remark=remark)
        total += share * seconds / len(lines)
    return total / sum(share for share, _ in SHARES.values())


def main() -> None:
    parser = harness.arguments(__doc__, ["release", "cubeopt"])
    parser.add_argument("inputs", type=Path, help="the folder that has depth-17.txt and its siblings")
    parser.add_argument("memory", nargs="*", default=["2000M", "2500M"])
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--tables", type=Path, help="keep the tables here")
    parser.add_argument("--avx2", action="store_true", help="time the AVX2 kernels too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = options.tables or Path(scratch)
        for memory in options.memory:
            ours = partial(turnwise, options.turnwise, memory, tables / "ours")
            others: dict[str, Callable[[], Solver]] = {}
            if options.avx2:
                others["AVX2"] = partial(ours, {"TURNWISE_SIMD": "avx2"})
            if options.release:
                others["the release"] = partial(turnwise, options.release, memory, tables / "release", {})
            if options.cubeopt and memory == options.memory[0]:
                others[options.cubeopt.stem] = partial(cubeopt, options.cubeopt)
            own = mean_seconds(f"Turnwise in {memory}", partial(ours, {}), options.inputs, options.count)
            harness.report(f"a random cube in {memory}", own)
            for name, make in others.items():
                theirs = mean_seconds(name, make, options.inputs, options.count)
                harness.report(f"a random cube in {memory}", own, theirs, name)


if __name__ == "__main__":
    main()
