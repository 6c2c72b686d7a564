"""Puzzles: the built-in ones, and those that a file defines."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from . import _native
from ._errors import Error
from ._native import Puzzle as NativePuzzle
from ._options import LOG, as_json
from ._words import Path


class Puzzle:
    """A permutation puzzle: a built-in name, or the path of a `.tws`, `.grp`, GAP or JSON file.

    A puzzle from a file pickles with its definition, so the other side needs no such file.

    >>> Puzzle("pyraminx")
    Puzzle('pyraminx')
    """

    NAMES: ClassVar[tuple[str, ...]] = tuple(_native.PUZZLES)
    """The built-in puzzles."""

    __slots__ = ("_native", "_path")
    _native: NativePuzzle
    _path: str | None

    def __init__(self, name: Path = "3x3x3") -> None:
        self._native = _native.Puzzle.open(name)
        self._path = None if self._native.source is None else os.fspath(name)
        self._log_notes()

    @classmethod
    def parse(cls, definition: str, name: str = "puzzle") -> "Puzzle":
        """The puzzle that the text of a `.tws`, `.grp`, GAP or JSON file defines."""
        return cls._of(_native.Puzzle.parse(name, definition))._log_notes()

    @classmethod
    def from_generators(
        cls,
        generators: Mapping[str, Iterable[int]] | Iterable[Iterable[int]],
        solved: Iterable[int] | None = None,
        name: str = "puzzle",
    ) -> "Puzzle":
        """The puzzle whose move `g` takes the array `a` to `[a[i] for i in g]`.

        Generators without names become `g0`, `g1` and so on. Equal numbers in `solved` look alike.
        """
        if not isinstance(generators, Mapping):
            generators = {f"g{index}": array for index, array in enumerate(generators)}
        arrays = {str(key): list(array) for key, array in generators.items()}
        return cls.parse(
            as_json({"generators": arrays, "solved": solved if solved is None else list(solved)}), name
        )

    @classmethod
    def _of(cls, native: NativePuzzle) -> "Puzzle":
        puzzle = cls.__new__(cls)
        puzzle._native, puzzle._path = native, None
        return puzzle

    def _log_notes(self) -> "Puzzle":
        for note in self.notes:
            LOG.warning("%s", note)
        return self

    @property
    def notes(self) -> list[str]:
        """What its file says that is not kept, or is taken in a way that may surprise."""
        return self._native.notes

    @property
    def moves(self) -> list[str]:
        """The names of its moves, rotations included.

        >>> Puzzle.from_generators({"a": [1, 0, 2], "b": [1, 2, 0]}).moves
        ['a', 'b']
        """
        return self._native.moves

    @property
    def name(self) -> str:
        """The name it is known by, such as `3x3x3`."""
        return self._native.name

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[object, ...]:
        source = self._native.source
        return (Puzzle, (self.name,)) if source is None else (_unpickled, (self.name, source))

    def __str__(self) -> str:
        return self._path or self.name

    def __repr__(self) -> str:
        return f"Puzzle({str(self)!r})"


def _unpickled(name: str, source: str) -> Puzzle:
    return Puzzle._of(_native.Puzzle.parse(name, source))


CUBE = Puzzle()


def puzzle_of(puzzle: Puzzle | Path | None, subject: object = None) -> Puzzle:
    """The puzzle that an option names or, without one, that of `subject` or else the 3x3x3."""
    own = getattr(subject, "puzzle", None)
    if puzzle is None:
        return own if isinstance(own, Puzzle) else CUBE
    named = puzzle if isinstance(puzzle, Puzzle) else Puzzle(puzzle)
    if isinstance(own, Puzzle) and own is not named and own != named:
        raise Error(f"{subject!r} is of the {own.name}, not of the {named.name}")
    return named


def named_puzzle(options: dict[str, Any]) -> Puzzle | None:
    """Takes the puzzle out of `options`, where leaving it out lets an alg set name one."""
    named = options.pop("puzzle", None)
    return None if named is None else puzzle_of(named)
