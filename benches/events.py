"""The Square-1, the FTO and the Clock on one thread, beside csTimer's solvers (npm's `cstimer_module`).

csTimer draws a random state and solves it, and its time leaves out a few to warm up on. We solve the
same states, as text that tells nothing of its moves. Our time is the whole process, with tables on disk.
"""

import json
import re
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import harness

PEER = """
const [path, kind, count] = process.argv.slice(1), timer = require(path);
for (let i = -3; i < count; i++) {
  const start = performance.now(), scramble = timer.getScramble(kind);
  if (i >= 0) console.log(JSON.stringify([(performance.now() - start) / 1000, scramble]));
}
"""
PUZZLES = {"square1": ("sqrs", 1000), "fto": ("ftoso", 50), "clock": ("clkwca", 1000)}


def length(puzzle: str, alg: str) -> int:
    """In twists on the Square-1, and without `y2` and turns by no hours on the Clock."""
    if puzzle == "square1":
        return alg.count("/")
    return sum(not re.fullmatch(r"y2|\D+0[+-]", word) for word in alg.split())


def summary(puzzle: str, algs: Sequence[str]) -> str:
    lengths = [length(puzzle, alg) for alg in algs]
    return f"{statistics.mean(lengths):.2f} (worst {max(lengths)})"


def main() -> None:
    parser = harness.arguments(__doc__, [])
    parser.add_argument("cstimer", type=Path, help="the folder of cstimer_module")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as tables:
        for puzzle, (kind, count) in PUZZLES.items():
            peer = harness.run(["node", "-e", PEER, options.cstimer.resolve(), kind, count])
            times, scrambles = zip(*map(json.loads, peer.stdout.splitlines()), strict=True)
            batch = ["--puzzle", puzzle, "--threads", 1, "--batch", "-"]
            show = [options.turnwise, "show", *batch, "--as", "facelets"]
            states = harness.run(show, stdin="\n".join(scrambles)).stdout
            theirs = statistics.mean(times)
            solve = [options.turnwise, "solve", *batch]
            solve += ["--time", f"{theirs * 950:.0f}ms"] if puzzle == "fto" else []
            ours = [harness.run(solve, stdin=states, tables=tables) for _ in range(2)][-1]
            remark = (
                f"length {summary(puzzle, ours.stdout.splitlines())} against {summary(puzzle, scrambles)}"
            )
            harness.report(puzzle, ours.seconds / count, theirs, "csTimer", remark)


if __name__ == "__main__":
    main()
