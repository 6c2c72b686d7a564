"""Proven shortest solutions of random cubes in 2500M, beside vcube and H48.

Each peer must have its table (vcube's `-c 112`, H48's `h48h6`) in the folder that holds its binary.
H48's shell solves one cube a process, so the time it takes for a solved cube is counted only once.
"""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import cubes
import harness


def vcube(binary: Path, scrambles: Sequence[str]) -> tuple[float, list[int]]:
    run = harness.run(
        [binary.resolve(), "-c", 112, "-w", 1], stdin="\n".join(scrambles) + "\n", cwd=binary.parent
    )
    rows = [line.split() for line in run.stdout.splitlines()]
    return run.seconds, [int(row[2]) for row in sorted(rows, key=lambda row: int(row[0]))]


def h48(binary: Path, scrambles: Sequence[str]) -> tuple[float, list[int]]:
    def solve(scramble: str) -> harness.Run:
        words = [
            "solve_scramble",
            "-solver",
            "h48h6",
            "-n",
            1,
            "-M",
            20,
            "-O",
            0,
            "-t",
            1,
            "-moves",
            scramble,
        ]
        return harness.run([binary.resolve(), *words], cwd=binary.parent)

    loading, runs = solve("U").seconds, [solve(scramble) for scramble in scrambles]
    lengths = [len(re.findall("[URFDLB]", run.stdout.splitlines()[0])) for run in runs]
    return loading + sum(run.seconds - loading for run in runs), lengths


def main() -> None:
    parser = harness.arguments(__doc__, ["vcube", "h48"])
    parser.add_argument("jobs", nargs="*", default=["solve", "threads"], help="also: superflip")
    parser.add_argument("--tables", type=Path, help="keep our tables here")
    parser.add_argument("--cubes", type=Path, help="a file of cubes to use in place of our own")
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp())
    positions = (
        options.cubes.read_text().split()[: options.count] if options.cubes else cubes.random(options.count)
    )

    def ours(*words: object) -> harness.Run:
        return harness.run([options.turnwise, *words, "--memory", "2500M"], tables=options.tables or scratch)

    built = ours("tables", "build", "optimal")
    harness.report(
        "building or loading the tables", built.seconds, remark=f"{built.cpu_seconds:.0f} s of CPU"
    )
    batch = cubes.write(scratch, positions)

    if "solve" in options.jobs:
        run = ours("solve", "--optimal", "--json", "--threads", 1, "--batch", batch)
        assert all(json.loads(line)["optimal"] for line in run.stdout.splitlines())
        lengths = cubes.lengths(run.stdout)
        remark = f"peak {run.peak_bytes >> 20} MiB; lengths {lengths}"
        harness.report(f"{len(positions)} cubes, one thread", run.seconds, remark=remark)
        # The peers take scrambles: any solution of the inverse is one.
        scrambles = ours("solve", "--inverse", "--batch", batch).stdout.splitlines()
        for name, solver, binary in [("vcube", vcube, options.vcube), ("H48", h48, options.h48)]:
            if binary:
                seconds, theirs = solver(binary, scrambles)
                assert theirs == lengths, f"{name} found {theirs}"
                harness.report(f"{len(positions)} cubes, the same lengths", run.seconds, seconds, name)

    if "threads" in options.jobs:
        # Listing every solution makes the work the same on any number of threads.
        one, two = (ours("solve", "--all", "--threads", threads, positions[0]) for threads in (1, 2))
        assert one.stdout == two.stdout, "the answers depend on the threads"
        harness.report(
            "all shortest solutions of one cube, two threads", two.seconds, one.seconds, "one thread"
        )

    if "superflip" in options.jobs:
        for metric in ("htm", "qtm"):
            ours("tables", "build", "optimal", "--metric", metric)
            run = ours(
                "solve",
                "--optimal",
                "--json",
                "--metric",
                metric,
                "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2",
            )
            harness.report(
                f"superflip in {metric}", run.seconds, remark=f"length {cubes.lengths(run.stdout)[0]}"
            )
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
