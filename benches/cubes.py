"""Uniform random cubes for the benchmarks, made without the program under test."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

FACES = "URFDLB"
# The stickers of each slot, in the same sense of rotation for every corner.
# fmt: off
EDGES = [(5, 10), (7, 19), (3, 37), (1, 46), (32, 16), (28, 25),
         (30, 43), (34, 52), (23, 12), (21, 41), (50, 39), (48, 14)]
CORNERS = [(8, 9, 20), (6, 18, 38), (0, 36, 47), (2, 45, 11),
           (29, 26, 15), (27, 44, 24), (33, 53, 42), (35, 17, 51)]
# fmt: on


def is_odd(order: Sequence[int]) -> bool:
    return sum(earlier > piece for place, piece in enumerate(order) for earlier in order[:place]) % 2 == 1


def random(count: int) -> list[str]:
    """Sticker lists in URFDLB order, the same on every run."""
    source = Random(2026)
    cubes = []
    for _ in range(count):
        edges, corners = source.sample(range(12), 12), source.sample(range(8), 8)
        if is_odd(edges) != is_odd(corners):
            edges[0], edges[1] = edges[1], edges[0]
        stickers = [face for face in FACES for _ in range(9)]
        for slots, order, ways in ((EDGES, edges, 2), (CORNERS, corners, 3)):
            turns = source.choices(range(ways), k=len(order) - 1)
            for slot, piece, turn in zip(slots, order, [*turns, -sum(turns)], strict=True):
                for side, home in enumerate(slots[piece]):
                    stickers[slot[(side + turn) % ways]] = FACES[home // 9]
        cubes.append("".join(stickers))
    return cubes


def scrambles(count: int) -> list[str]:
    """Face turns, so many that the centres too end up at random."""
    source = Random(2026)
    turns = [face + amount for face in FACES for amount in ("", "2", "'")]
    return [" ".join(source.choices(turns, k=200)) for _ in range(count)]


def write(folder: Path, cubes: Sequence[str]) -> Path:
    """A batch file of these cubes."""
    path = folder / "cubes.txt"
    path.write_text("".join(f"{cube}\n" for cube in cubes))
    return path


def lengths(output: str) -> list[int]:
    """The length in each line of `solve --json`."""
    return [json.loads(line)["length"] for line in output.splitlines()]
