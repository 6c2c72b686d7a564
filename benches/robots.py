"""Robots: the time that `--robot` saves, and how long a co-process keeps its robot waiting.

The saving is against the best translation of our own 10 ms solution: the quickest actions that make
its moves, with opposite faces in either order. This script finds those, and checks every answer, by
simulating the robot's file on stickers of its own.
"""

import functools
import heapq
import itertools
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import tomllib

import cubes
import harness

Vector = tuple[int, ...]
Grip = tuple[Any, ...]
NORMALS = dict(
    zip(cubes.FACES, [(0, 1, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (-1, 0, 0), (0, 0, -1)], strict=True)
)
ROTATIONS = {"x": "R", "y": "U", "z": "F"}
# Where each face's rows run to in the net, and its columns.
DIRECTIONS = {"U": "RF", "R": "BD", "F": "RD", "D": "RB", "L": "FD", "B": "LD"}
STICKERS = [
    tuple(3 * n + 2 * (column * r + row * d) for n, r, d in zip(*map(NORMALS.get, face + ways), strict=True))
    for face, ways in DIRECTIONS.items()
    for row in (-1, 0, 1)
    for column in (-1, 0, 1)
]


def quarters(move: str) -> int:
    return {"": 1, "2": 2, "'": 3}[move[1:]]


@functools.cache
def moved(point: Vector, move: str) -> Vector:
    """Where a turn of a face or of the whole cube takes a point."""
    a, b, c = NORMALS[ROTATIONS.get(move[0], move[0])]
    for _ in range(quarters(move)):
        x, y, z = point
        height = a * x + b * y + c * z
        if move[0] in ROTATIONS or height > 1:
            point = (a * height + c * y - b * z, b * height + a * z - c * x, c * height + b * x - a * y)
    return point


class Robot:
    """A robot file whose effects are each one turn of a face or of the whole cube."""

    def __init__(self, path: Path) -> None:
        self.file = tomllib.loads(path.read_text())
        self.parts = self.file.get("grip", {})
        self.start = tuple(positions[0] for positions in self.parts.values())
        self.options = functools.cache(lambda grip: list(self._options(grip)))

    def meets(self, grip: Grip, condition: dict[str, Any]) -> bool:
        own = dict(zip(self.parts, grip, strict=True))
        return all(own[part] in (to if isinstance(to, list) else [to]) for part, to in condition.items())

    def _options(self, grip: Grip) -> Iterator[tuple[str, float, str, Grip]]:
        for action in self.file["actions"]:
            if self.meets(grip, action.get("from", {})):
                after = {**dict(zip(self.parts, grip, strict=True)), **action.get("to", {})}
                yield action["name"], action["time"], action.get("effect", ""), tuple(after.values())

    def run(self, cube: str, names: Sequence[str]) -> float:
        """The time of actions that must solve the cube."""
        grip, points, total = self.start, STICKERS, 0.0
        for name in names:
            ((_, seconds, effect, grip),) = [option for option in self.options(grip) if option[0] == name]
            points, total = [moved(point, effect) for point in points] if effect else points, total + seconds
        faces = {(colour, STICKERS.index(point) // 9) for colour, point in zip(cube, points, strict=True)}
        assert len(faces) == 6 and self.meets(grip, self.file.get("end", {})), cube
        return total

    def translation(self, solution: str) -> float:
        """The least time of any actions that make these moves."""
        runs = []
        for _, run in itertools.groupby(solution.split(), lambda move: cubes.FACES.index(move[0]) % 3):
            amounts = {move[0]: quarters(move) for move in run}
            axis = cubes.FACES[cubes.FACES.index(next(iter(amounts))) % 3 :: 3]
            runs.append((axis, tuple(amounts.get(face, 0) for face in axis)))
        # The time, the runs done, the quarters made of the next, the grip, and where each face is.
        heap, seen = [(0.0, 0, (0, 0), self.start, tuple(NORMALS.values()))], set()
        while True:
            total, *state = heapq.heappop(heap)
            if tuple(state) in seen:
                continue
            seen.add(tuple(state))
            done, made, grip, hold = state
            if done == len(runs) and self.meets(grip, self.file.get("end", {})):
                return total
            if done < len(runs) and made == runs[done][1]:
                heapq.heappush(heap, (total, done + 1, (0, 0), grip, hold))
            for _, seconds, effect, after in self.options(grip):
                if not effect or effect[0] in ROTATIONS:
                    turned = tuple(moved(face, effect) for face in hold) if effect else hold
                    heapq.heappush(heap, (total + seconds, done, made, after, turned))
                elif (
                    done < len(runs)
                    and (face := cubes.FACES[hold.index(NORMALS[effect[0]])]) in runs[done][0]
                ):
                    sums = zip(runs[done][0], made, strict=True)
                    more = tuple((own + quarters(effect) * (name == face)) % 4 for name, own in sums)
                    heapq.heappush(heap, (total + seconds, done, more, after, hold))


def least_time(robot: Robot, samples: int = 60) -> float:
    """The time within which there are as many move sequences as cubes. No search can average much less."""
    random, times = Random(1), []
    for _ in range(samples):
        faces: list[int] = []
        while len(faces) < 19:
            face = random.randrange(6)
            faces += [face] * (not faces or face not in (faces[-1], faces[-1] - 3))
        times.append(
            robot.translation(" ".join(cubes.FACES[it] + random.choice(["", "2", "'"]) for it in faces))
        )
    mean, deviation = statistics.mean(times) / 19, statistics.stdev(times) / 19**0.5

    def sequences(limit: float) -> float:
        spreads = {
            length: statistics.NormalDist(mean * length, deviation * length**0.5) for length in range(14, 25)
        }
        return sum(1.36 * 13.348**length * spread.cdf(limit) for length, spread in spreads.items())

    return next(step * mean / 50 for step in itertools.count(500) if sequences(step * mean / 50) >= 4.325e19)


def waits(command: Sequence[object], tables: Path, positions: Sequence[str]) -> tuple[list[float], int]:
    """The seconds that a co-process takes over each line but the first, and how many get no solution."""
    pipe, seconds, failures = subprocess.PIPE, [], 0
    words, variables = [str(word) for word in command], harness.environment(tables)
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, env=variables, text=True) as process:
        assert process.stdin and process.stdout
        for position in positions:
            start = time.perf_counter()
            print(position, file=process.stdin, flush=True)
            failures += process.stdout.readline().startswith("error")
            seconds.append(time.perf_counter() - start)
        process.communicate()
    return seconds[1:], failures


def main() -> None:
    parser = harness.arguments(__doc__, [])
    parser.add_argument("jobs", nargs="*", default=["saving", "waits"])
    parser.add_argument("--tables", type=Path, help="keep our tables here")
    parser.add_argument("--cubes", type=int, default=50)
    parser.add_argument("--times", nargs="+", default=["100ms", "1s"])
    parser.add_argument(
        "--robots", nargs="+", type=Path, default=sorted(harness.ROOT.glob("methods/robots/*"))
    )
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp())
    solve = [options.turnwise, "solve", "--threads", 1]

    if "saving" in options.jobs:
        positions = cubes.random(options.cubes)
        batch = ["--batch", cubes.write(scratch, positions), "--json", "--ready", "--memory", "1500M"]

        def answers(*words: object) -> list[dict[str, Any]]:
            run = harness.run([*solve, *batch, "--at-least-one", *words], tables=options.tables or scratch)
            return [json.loads(line) for line in run.stdout.splitlines()]

        short = answers("--time", "10ms")
        for path in options.robots:
            robot = Robot(path)
            before = [robot.translation(answer["solution"]) for answer in short]
            print(f"{path.stem}, translated: mean {statistics.mean(before):.2f}, worst {max(before):.2f}")
            most = 1 - least_time(robot) / statistics.mean(before)
            print(f"{path.stem}: by counting, about {most:.1%} at most can be saved")
            for limit in options.times:
                ours = answers("--time", limit, "--robot", path)
                after = [robot.run(answer["input"], answer["actions"]) for answer in ours]
                assert all(abs(own - answer["cost"]) < 1e-6 for own, answer in zip(after, ours, strict=True))
                least = min(1 - own / other for own, other in zip(after, before, strict=True))
                row = f"{path.stem}, {limit}: mean {statistics.mean(after):.2f}, worst {max(after):.2f}"
                row += f"; saves {1 - sum(after) / sum(before):.1%}, and at least {least:.1%}"
                print(f"{row}; {statistics.mean(answer['length'] for answer in ours):.2f} moves", flush=True)

    if "waits" in options.jobs:
        five = ["--moves", "U,R,F,D,L", "--memory", "64M"]
        for number, words in enumerate([[], ["--ready"], five, [*five, "--at-least-one"]]):
            command = [*solve, "--batch", "-", "--time", "10ms", *words]
            seconds, failures = waits(command, scratch / f"empty-{number}", cubes.random(1200))
            row = f"mean {1000 * statistics.mean(seconds):.1f} ms, worst {1000 * max(seconds):.1f} ms"
            print(f"from an empty folder, {' '.join(command[6:])}: {row}; {failures} unanswered", flush=True)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
