"""The Python package: `solve_many` beside `--batch`, and `turnwise.kociemba` beside `kociemba`.

Run it with a Python that has a release build of the package, and `kociemba` if it is to be compared.
"""

import importlib.util
import sys
import tempfile
from pathlib import Path

import harness
import turnwise

BATCH = """
import sys, turnwise
solutions = turnwise.solve_many(open(sys.argv[1]).read().split())
print("\\n".join(map(str, solutions)))
"""

ONE_BY_ONE = """
import sys, {module} as kociemba
for cube in sys.stdin.read().split():
    print(kociemba.solve(cube))
"""


def mean_length(cubes: list[str], run: harness.Run) -> float:
    """The mean length of a run's solutions. Some thousands are tried on their cubes."""
    solutions = run.stdout.splitlines()
    for cube, moves in list(zip(cubes, solutions, strict=True))[:: 1 + len(cubes) // 5000]:
        if not turnwise.Cube(cube).apply(moves).is_solved:
            sys.exit(f"`{moves}` does not solve {cube}")
    return sum(len(moves.split()) for moves in solutions) / len(cubes)


def main() -> None:
    parser = harness.arguments(__doc__, [])
    parser.add_argument("--cubes", type=int, default=200_000, help="in the batch")
    parser.add_argument("--singles", type=int, default=500, help="solved one call at a time")
    options = parser.parse_args()
    cubes = [turnwise.Cube.random(seed).facelets for seed in range(max(options.cubes, options.singles))]
    batch, singles = cubes[: options.cubes], cubes[: options.singles]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cubes.txt")
        path.write_text("\n".join(batch))
        commands = [[sys.executable, "-c", BATCH, path], [options.turnwise, "solve", "--batch", path]]
        # The best of three, so that neither pays for building tables.
        rounds = [[harness.run(command) for command in commands] for _ in range(3)]
    ours, theirs = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
    remark = f"mean length {mean_length(batch, ours):.2f}"
    harness.report(f"solve_many, {len(batch)} cubes", ours.seconds, theirs.seconds, "--batch", remark)

    def one_by_one(module: str) -> tuple[float, float]:
        command = [sys.executable, "-c", ONE_BY_ONE.format(module=module)]
        harness.run(command, stdin=singles[0])
        run = harness.run(command, stdin="\n".join(singles))
        return run.seconds, mean_length(singles, run)

    seconds, length = one_by_one("turnwise.kociemba")
    peer_seconds, remark = None, f"mean length {length:.2f}"
    if importlib.util.find_spec("kociemba"):
        peer_seconds, peer_length = one_by_one("kociemba")
        remark += f" against {peer_length:.2f}"
    harness.report(f"turnwise.kociemba, {len(singles)} cubes", seconds, peer_seconds, "kociemba", remark)


if __name__ == "__main__":
    main()
