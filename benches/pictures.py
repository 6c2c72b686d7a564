"""Random picture cubes under a limit of moves, on one thread, beside an earlier release.

Each cube is a process, which loads the tables and is stopped after `--limit` seconds. About two
picture cubes in five have a solution of 20 moves.
"""

import statistics
import tempfile
from pathlib import Path

import cubes
import harness


def measure(name: str, binary: Path, tables: Path, most: int, count: int, limit: float) -> None:
    """Prints how many cubes were solved, and how long those took."""
    harness.run([binary, "tables", "build", "short", "--memory", "1500M"], tables=tables)
    words = [binary, "solve", "--centres", "track", "--max-length", most, "--threads", 1, "--memory", "1500M"]
    runs = [harness.run([*words, it], tables=tables, limit=limit) for it in cubes.scrambles(count)]
    seconds = [run.seconds for run in runs if not run.stopped]
    row = f"at most {most} moves, {name}: {len(seconds)} of {count} within {limit:g} s"
    if seconds:
        row += f"; mean {statistics.mean(seconds):.2f} s, worst {max(seconds):.2f} s"
    print(row, flush=True)


def main() -> None:
    parser = harness.arguments(__doc__, ["release"])
    parser.add_argument("lengths", nargs="*", type=int, default=[22, 21, 20])
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--limit", type=float, default=10)
    parser.add_argument("--tables", type=Path, help="keep the tables here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = options.tables or Path(scratch)
        for most in options.lengths:
            for name, binary in (("ours", options.turnwise), ("release", options.release)):
                if binary:
                    measure(name, binary, tables / name, most, options.count, options.limit)


if __name__ == "__main__":
    main()
