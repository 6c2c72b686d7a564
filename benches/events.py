"""The Square-1, the FTO and the Clock on one thread, beside csTimer's solvers (npm's `cstimer_module`).

`--tnoodle` is a class path that has TNoodle's `sq12phase`.

A peer draws a random state and solves it, and its time leaves out a few to warm up on. We solve the
same states, as text that tells nothing of the moves. Our time is the whole process, with tables on disk.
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
TNOODLE = """
import cs.sq12phase.*;
public class Peer {
    public static void main(String[] count) {
        for (int i = -20; i < Integer.parseInt(count[0]); i++) {
            long start = System.nanoTime();
            String scramble = new Search().solution(FullCube.randomCube(), Search.INVERSE_SOLUTION);
            double seconds = (System.nanoTime() - start) / 1e9;
            if (i >= 0) System.out.printf("[%s, %c%s%c]%n", seconds, 34, scramble, 34);
        }
    }
}
"""
PUZZLES = {"square1": ("sqrs", 1000), "fto": ("ftoso", 300), "clock": ("clkwca", 1000)}


def length(puzzle: str, alg: str) -> int:
    """In twists on the Square-1, and without `y2` and turns by no hours on the Clock."""
    if puzzle == "square1":
        return alg.count("/")
    return sum(not re.fullmatch(r"y2|\D+0[+-]", word) for word in alg.split())


def summary(puzzle: str, algs: Sequence[str]) -> str:
    lengths = [length(puzzle, alg) for alg in algs]
    return f"{statistics.mean(lengths):.2f} (worst {max(lengths)})"


def main() -> None:
    parser = harness.arguments(__doc__, ["tnoodle"])
    parser.add_argument("cstimer", type=Path, help="the folder of cstimer_module")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as tables:
        node, source = ["node", "-e", PEER, options.cstimer.resolve()], Path(tables, "Peer.java")
        jobs = [(puzzle, count, "csTimer", [*node, kind]) for puzzle, (kind, count) in PUZZLES.items()]
        if options.tnoodle:
            source.write_text(TNOODLE)
            jobs.insert(0, ("square1", 1000, "TNoodle", ["java", "-cp", options.tnoodle, source]))
        for puzzle, count, name, command in jobs:
            peer = harness.run([*command, count])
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
            harness.report(puzzle, ours.seconds / count, theirs, name, remark)


if __name__ == "__main__":
    main()
