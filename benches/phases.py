"""Big cubes and the Megaminx on one thread, beside TPR-4x4x4-Solver, cube555 and csTimer.

The first two are class paths that have their classes and min2phase's. `--cstimer` is the folder of npm's
`cstimer_module`, which solves random Megaminxes of its own.

A peer's time leaves out its start-up and a few cubes to warm up on. Ours is the whole process, with
its tables on disk.
"""

import json
import random
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import events
import harness

# The peers are libraries, so each needs a few lines to call it.
PEER_MAIN = """
import java.io.*;
public class Peer {
    static String solve(String cube) { %s }
    public static void main(String[] none) {
        String[] cubes = new BufferedReader(new InputStreamReader(System.in)).lines().toArray(String[]::new);
        for (int i = 0; i < 3; i++) solve(cubes[i]);
        for (String cube : cubes) {
            long start = System.nanoTime();
            String moves = solve(cube);
            System.out.println("solved " + (System.nanoTime() - start) / 1e9 + " " + moves);
        }
    }
}
"""
TPR = "var it = new cs.threephase.Search(); it.with_rotation = false; return it.solution(cube);"
CUBE555 = """cs.cube555.Search.init(); var parts = new cs.cube555.Search().solveReduction(cube, 0);
    return parts[0] + " " + new cs.min2phase.Search().solution(parts[1], 21, 100000000, 500, 0);"""

INPUTS = {"4x4x4": "4x4x4-200", "5x5x5": "5x5x5-50", "6x6x6": "6x6x6-20", "7x7x7": "7x7x7-20"}
SECONDS = {"4x4x4": 0.3, "5x5x5": 1.5, "6x6x6": 10, "7x7x7": 10, "megaminx": 2}
MEGAMINX_FACES = "U F R BR BL L D B DBL DL DR DBR".split()


def describe(job: str, seconds: float, lengths: Sequence[int]) -> None:
    mean, spread = statistics.mean(lengths), statistics.stdev(lengths)
    harness.report(job, seconds, remark=f"{mean:.2f} moves, deviation {spread:.1f}, worst {max(lengths)}")


def peer(name: str, class_path: Path, call: str, cubes: str) -> tuple[float, float]:
    """Its mean seconds and mean length."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "Peer.java")
        source.write_text(PEER_MAIN % call)
        run = harness.run(["java", "-cp", class_path, source], stdin=cubes, cwd=Path(folder))
    rows = [line.split() for line in run.stdout.splitlines() if line.startswith("solved ")]
    seconds, lengths = statistics.mean(float(row[1]) for row in rows), [len(row) - 2 for row in rows]
    describe(name, seconds, lengths)
    return seconds, statistics.mean(lengths)


def cstimer(folder: Path, count: int) -> None:
    run = harness.run(["node", "-e", events.PEER, folder.resolve(), "mgmso", count])
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    describe("csTimer", statistics.mean(row[0] for row in rows), [len(row[1].split()) for row in rows])


def megaminxes(count: int) -> str:
    """Scrambles too long to be worth undoing."""
    draw = random.Random(1)
    turns = [face + amount for face in MEGAMINX_FACES for amount in ["", "2", "2'", "'"]]
    return "".join(" ".join(draw.choices(turns, k=1000)) + "\n" for _ in range(count))


def main() -> None:
    parser = harness.arguments(__doc__, ["tpr", "cube555", "cstimer"])
    parser.add_argument("inputs", type=Path, help="the folder that has 4x4x4-200.txt and its siblings")
    parser.add_argument("puzzles", nargs="*", default=list(SECONDS))
    parser.add_argument("--tables", type=Path, help="keep our large tables here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for puzzle in options.puzzles:
            small, large = Path(scratch, puzzle), options.tables or Path(scratch, "large")
            name = INPUTS.get(puzzle)
            cubes = (options.inputs / f"{name}.txt").read_text() if name else megaminxes(30)
            common = ["--puzzle", puzzle, "--memory", "2G"]

            def ours(
                *limits: object, cubes: str = cubes, common: list[str] = common, large: Path = large
            ) -> None:
                solve = [options.turnwise, "solve", *common, "--threads", 1, "--json", "--batch", "-"]
                run = harness.run([*solve, *limits], stdin=cubes, tables=large, env=harness.COUNTING)
                pace = harness.count(run, "phase nodes") / run.seconds / 1e6
                lengths = [json.loads(line)["length"] for line in run.stdout.splitlines()]
                job = " ".join(
                    map(str, [common[1], *limits, f"({run.peak_bytes >> 20} MiB, {pace:.0f}M nodes/s)"])
                )
                describe(job, run.seconds / len(lengths), lengths)

            firsts = [
                harness.run([options.turnwise, "solve", *common, "--json", cube], tables=small)
                for cube in cubes.splitlines()[:11]
            ]
            harness.report(f"{puzzle} from an empty cache", firsts[0].seconds)
            seconds = statistics.mean(run.seconds for run in firsts[1:])
            describe(f"{puzzle}, small tables", seconds, [json.loads(it.stdout)["length"] for it in firsts])
            build = harness.run([options.turnwise, "tables", "build", "short", *common], tables=large)
            harness.report(f"{puzzle}, getting the large tables", build.seconds)
            ours()
            seconds = SECONDS[puzzle]
            if puzzle == "4x4x4" and options.tpr:
                seconds, length = peer("TPR", options.tpr, TPR, cubes)
                ours("--max-length", int(length))
                ours("--max-length", int(length) + 1)
            if puzzle == "5x5x5" and options.cube555:
                peer("cube555", options.cube555, CUBE555, cubes)
            if puzzle == "megaminx" and options.cstimer:
                cstimer(options.cstimer, len(cubes.splitlines()))
            ours("--time", f"{seconds:.4f}s")


if __name__ == "__main__":
    main()
