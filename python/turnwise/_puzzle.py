"""Puzzles: the built-in ones, and those that a file defines."""

import os
import pathlib
from typing import ClassVar

from . import _native
from ._errors import Error
from ._options import Path


class Puzzle:
    """A permutation puzzle: a built-in name, or the path of a `.tws`, `.grp` or GAP file.

    A puzzle from a file pickles with its definition, so the other side needs no such file.

    >>> Puzzle("pyraminx")
    Puzzle('pyraminx')
    """

    NAMES: ClassVar[tuple[str, ...]] = tuple(_native.PUZZLES)
    """The built-in puzzles."""

    __slots__ = ("_definition", "_native", "_path")
    _native: _native.Puzzle
    _definition: str | None
    _path: str | None

    def __init__(self, name: Path = "3x3x3") -> None:
        name = os.fspath(name)
        self._definition = self._path = None
        try:
            self._native = _native.Puzzle(name, None)
        except Error:
            if not os.path.exists(name) and not any(mark in name for mark in "./\\"):
                raise
            self._path = name
        if self._path is not None:
            self._definition = _native.Puzzle.read_text(name)
            try:
                self._native = _native.Puzzle(pathlib.Path(name).stem, self._definition)
            except Error as error:
                raise Error(f"{name}: {error}", error.code) from None

    @classmethod
    def parse(cls, definition: str, name: str = "puzzle") -> "Puzzle":
        """The puzzle that the text of a `.tws`, `.grp` or GAP file defines."""
        puzzle = cls.__new__(cls)
        puzzle._native, puzzle._definition, puzzle._path = _native.Puzzle(name, definition), definition, None
        return puzzle

    @property
    def name(self) -> str:
        """The name it is known by, such as `3x3x3`."""
        return self._native.name

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[object, ...]:
        if self._definition is None:
            return Puzzle, (self.name,)
        return Puzzle.parse, (self._definition, self.name)

    def __str__(self) -> str:
        return self._path or self.name

    def __repr__(self) -> str:
        return f"Puzzle({str(self)!r})"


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
