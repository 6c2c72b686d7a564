"""Each built-in method on random cubes, and `turnwise cubex` beside Cubex itself."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

import harness

# The metric that each method is judged in, and the mean length that it must not exceed.
METHODS = {
    "beginner": ("htm", 130),
    "cubex": ("qtm", 85),
    "three-face": ("qtm", 73),
    "cfop": ("htm", 60),
    "roux": ("stm", 55),
    "thistlethwaite": ("htm", 33),
    "fmc": ("htm", 26),
}


def method(turnwise: Path, name: str, scrambles: list[str]) -> bool:
    """Reports one method on one thread, and says whether its solutions are short enough."""
    metric, limit = METHODS[name]
    command = [turnwise, "solve", "--method", name, "--metric", metric, "--json"]
    command += ["--threads", 1, "--batch", "-"]
    with tempfile.TemporaryDirectory() as tables:
        first = harness.run(command, stdin=scrambles[0], tables=tables)
        batch = harness.run(command, stdin="\n".join(scrambles), tables=tables)
    lengths = [json.loads(line)["length"] for line in batch.stdout.splitlines()]
    mean = statistics.mean(lengths)
    remark = f"mean {mean:.1f} {metric} (limit {limit}), most {max(lengths)}"
    remark += f"; from an empty cache {first.seconds:.2f} s"
    harness.report(f"{name}, a cube of {len(lengths)}", batch.seconds / len(lengths), remark=remark)
    return mean <= limit


def turns(run: harness.Run) -> int:
    """The count on the `202` line."""
    return next(int(line.split()[1]) for line in run.stdout.splitlines() if line.startswith("202"))


def protocol(turnwise: Path, cubex: Path | None, scrambles: list[str], centres: bool) -> bool:
    """Reports the median time of a whole process, taking the two programs in turn on each cube."""
    show = [turnwise, "show", "--as", "cubex", *(["--centres", "track"] if centres else [])]
    cubes = [harness.run([*show, scramble]).stdout.strip() for scramble in scrambles]
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as tables:
        harness.run([turnwise, "cubex", cubes[0]], tables=tables)
        for cube in cubes:
            ours.append(harness.run([turnwise, "cubex", cube], tables=tables))
            if cubex:
                theirs.append(harness.run([cubex, cube]))
    mean, limit = statistics.mean(map(turns, ours)), 115 if centres else 85
    remark = f"mean {mean:.1f} qtm (limit {limit})"
    if theirs:
        remark += f" against {statistics.mean(map(turns, theirs)):.1f}"
    harness.report(
        "cubex process" + (" with centres" if centres else ""),
        statistics.median(run.seconds for run in ours),
        statistics.median(run.seconds for run in theirs) if theirs else None,
        "Cubex",
        remark,
    )
    return mean <= limit


def main() -> None:
    parser = harness.arguments(__doc__, ["cubex"])
    parser.add_argument("--cubes", type=int, default=500, help="how many cubes; fmc gets a fifth of them")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as tables:
        scramble = [options.turnwise, "scramble", "-n", options.cubes, "--seed", options.seed]
        scrambles = harness.run(scramble, tables=tables).stdout.splitlines()
    fewer = scrambles[: max(1, options.cubes // 5)]
    met = [method(options.turnwise, name, fewer if name == "fmc" else scrambles) for name in METHODS]
    met += [protocol(options.turnwise, options.cubex, scrambles, centres) for centres in (False, True)]
    if not all(met):
        sys.exit("a mean length is over its limit")


if __name__ == "__main__":
    main()
