"""A replacement for the `kociemba` package: `import turnwise.kociemba as kociemba`."""

from . import _commands
from ._errors import Error

__all__ = ["solve"]

# The solver's own answer is never longer than this, and is shorter than the first within a limit.
_LONGEST_USUAL = 22


def solve(cubestring: str, patternstring: str | None = None, max_depth: int = 24) -> str:
    """Moves that solve a cube, or that take it to `patternstring`, separated by spaces.

    A cube is 54 of the letters `URFDLB`, face by face in that order.

    >>> solve("UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB")
    "R'"

    Raises:
        ValueError: if a cube is invalid, or there is no solution of at most `max_depth` moves.
    """
    return str(
        _commands.solve(
            _letters("cubestring", cubestring),
            from_="facelets",
            goal=None if patternstring is None else _letters("patternstring", patternstring),
            max_length=max_depth if max_depth < _LONGEST_USUAL else None,
        )
    )


def _letters(name: str, cube: str) -> str:
    """Refuses what that package refuses, though `turnwise.solve` would read it."""
    # That package never looks past the last sticker, so scripts pass lines with their ends.
    cube = cube.rstrip()
    if len(cube) != 54:
        raise Error(f"{name} must have 54 stickers, not {len(cube)}", "wrong-length")
    stray = cube.strip("URFDLB")
    if stray:
        raise Error(f"{name} must have only the letters U, R, F, D, L and B, not {stray[0]!r}", "syntax")
    return cube
