"""Digicube's jobs, as whole processes on one thread, beside the times that its manual gives.

The manual's times are for one core of a 3.4 GHz i5, so the ratios are across machines.
"""

import os
import random
import re
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import harness


def scramble(source: random.Random, length: int) -> str:
    """A sequence of sides 1, 3 and 5 in which no move plainly cancels."""
    moves: list[int] = []
    while len(moves) < length:
        move = source.choice([1, -1, 3, -3, 5, -5])
        if moves[-1:] != [-move] and moves[-2:] != [move, move]:
            moves.append(move)
    return " ".join(map(str, moves))


def totals(run: harness.Run) -> list[int]:
    """The length of each solution."""
    return [int(total) for total in re.findall(r"^Moves: (\d+)", run.stdout, re.MULTILINE)]


def main() -> None:
    """Runs each job and prints its row."""
    parser = harness.arguments(__doc__, [])
    parser.add_argument("--positions", type=int, default=5000, help="random positions for each model")
    parser.add_argument("--direct", type=int, default=20, help="positions 15 moves deep")
    options = parser.parse_args()
    peak = 0
    # Digicube has no option for threads, so the children get one core.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def digicube(words: Sequence[str], tables: str, script: str = "", stdin: str = "") -> harness.Run:
            nonlocal peak
            (folder / "diginp.txt").write_text(script)
            command = [options.turnwise.resolve(), "digicube", "n", *words]
            run = harness.run(command, stdin=stdin, tables=folder / tables, cwd=folder)
            peak = max(peak, run.peak_bytes)
            return run

        for model, seconds, mean in [("m1", 3.3, 73.6), ("m2", 0.5, 10.7), ("m3", 0.1, 7.8)]:
            cold = digicube([model, "c3"], tables=model)
            harness.report(f"{model.upper()} benchmark position, building its tables", cold.seconds)
            warm = digicube([model, "c3"], tables=model)
            harness.report(f"{model.upper()} benchmark position", warm.seconds)
            run = digicube([model, "c2"], stdin=f"{options.positions}\n\n", tables=model)
            lengths = totals(run)
            assert len(lengths) == options.positions
            average = statistics.mean(lengths)
            remark = f"{average:.2f} moves on average (manual {mean}), at most {max(lengths)}"
            job = f"{model.upper()} standard solution, each of {options.positions}"
            harness.report(job, run.seconds / options.positions, seconds, "manual", remark)

        source = random.Random(15)
        times: list[float] = []
        while len(times) < options.direct:
            script = f"{scramble(source, 15)} sd c1"
            run = digicube([], "m1", script)
            assert "Match mem 1" in run.stdout
            if totals(run) == [15]:
                times.append(run.seconds)
        harness.report("Direct solution 15 deep, a process each", statistics.mean(times), 400, "manual")
        cold = digicube([], "direct", script)
        harness.report("Direct solution 15 deep, building its tables", cold.seconds, 400, "manual")

        run = digicube(["c4"], stdin="2\n2\n3\n18\n\n\n\n\n", tables="back")
        ends = re.findall(r"\^.*", run.stdout)
        assert (len(ends), len(set(ends))) == (1410, 42)
        job = "Back sequences of 18 moves for two corners"
        harness.report(job, run.seconds, 13 * 3600, "manual", "1,410 sequences with 42 ends")
        run = digicube(["c4"], stdin="4\n3\n3\n16\n\n\n\n\n", tables="back")
        job = "Back sequences of 16 moves for any four pieces"
        harness.report(job, run.seconds, 40 * 60, "manual (for two pieces)")
    print(f"Peak memory: {peak / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
