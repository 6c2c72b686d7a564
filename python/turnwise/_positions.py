"""Positions as values, and the text of whatever a caller gives as one."""

import json
import string
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._algs import Alg, moves_text
from ._errors import Error
from ._options import as_json, checked_seed, worker
from ._puzzle import CUBE, Puzzle, puzzle_of
from ._solution import Solution
from ._words import Form, Path, ShowForm

if TYPE_CHECKING:
    from typing_extensions import Self

P = TypeVar("P", bound="Position")


class Position:
    """A state of any puzzle, read as the command reads it. Its `str` reads back as the same state.

    Positions are immutable, and equal when they look the same. `a * b` is `a` after the moves that
    make `b`; that and `inverse` raise `Error` for stickers that do not say which piece is which.

    >>> Position("R U", "2x2x2").apply("U' R'").is_solved
    True
    >>> Position("R", "skewb") * Position("U", "skewb") == Position("R U", "skewb")
    True
    """

    __slots__ = ("_native", "_puzzle", "_written")
    _written: str | None

    def __init__(
        self,
        position: "PositionLike" = "",
        puzzle: Puzzle | Path | None = None,
        *,
        from_: Form | None = None,
        face_order: str | None = None,
    ) -> None:
        self._puzzle, self._written = puzzle_of(puzzle, position), None
        if isinstance(position, Position) and position._puzzle == self._puzzle and not (from_ or face_order):
            self._native: _native.Position = position._native
            return
        reading = {"from_": from_, "face_order": face_order}
        reader = _native.Reader(self._puzzle._native, as_json(reading))
        self._native = reader.read(text_of(position, self._puzzle, reading))

    @classmethod
    def _of(cls, puzzle: Puzzle, native: _native.Position) -> "Self":
        position = cls.__new__(cls)
        position._puzzle, position._native, position._written = puzzle, native, None
        return position

    @classmethod
    def random(cls, seed: int | None = None, puzzle: Puzzle | Path | None = None) -> "Self":
        """A position drawn uniformly from all that can be solved."""
        own, seed = puzzle_of(puzzle), checked_seed(seed)
        if own == CUBE:
            return cls._of(CUBE, _native.Position.random_cube(seed))
        if issubclass(cls, Cube):
            raise Error(f"a Cube is a 3x3x3; `Position.random` draws from the {own.name}")
        return cls._of(own, _native.Group(own._native, "{}").random(worker({}), seed))

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle that this is a position of."""
        return self._puzzle

    @property
    def facelets(self) -> str:
        """Its stickers; a 3x3x3's as the `kociemba` package takes them."""
        return str(self) if self._puzzle == CUBE else self.show("facelets")

    @property
    def is_solved(self) -> bool:
        """Whether there is nothing to solve, however a built-in puzzle is held."""
        return self._native.is_solved()

    def apply(self, moves: str | Iterable[str]) -> "Self":
        """This position after the moves: text, an `Alg`, a `Solution` or a list."""
        return self._of(puzzle_of(self._puzzle, moves), self._native.apply(moves_text(moves)))

    def inverse(self) -> "Self":
        """The position that this one's solution makes from a solved one."""
        return self._of(self._puzzle, self._native.inverse())

    def show(self, as_: ShowForm = "net") -> str:
        """In one of the forms of `turnwise show`."""
        return _native.Reader(self._puzzle._native, "{}").show(worker({}), str(self), as_)

    def _repr_svg_(self) -> str | None:
        return self.show("svg") if self._puzzle._native.source is None else None

    def __mul__(self, other: "Position") -> "Self":
        if not isinstance(other, Position):
            return NotImplemented
        return self._of(puzzle_of(self._puzzle, other), self._native.then(other._native))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return str(self) == str(other) and self._puzzle == other._puzzle

    def __hash__(self) -> int:
        return hash(str(self))

    def __copy__(self) -> "Self":
        return self

    def __deepcopy__(self, memo: object) -> "Self":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return trusted, (type(self), self._puzzle, str(self))

    def __str__(self) -> str:
        if self._written is None:
            self._written = self._native.text()
        return self._written

    def __repr__(self) -> str:
        return f"Position({str(self)!r}, {self._puzzle!r})"


class Cube(Position):
    """A whole 3x3x3 that can be solved, as it is now held. Its `str` is 54 `URFDLB` letters.

    >>> Cube("R") * Cube("U") == Cube("R U")
    True
    >>> Cube("R U").apply("U' R'").is_solved
    True
    """

    __slots__ = ()

    def __init__(
        self, position: "PositionLike" = "", *, from_: Form | None = None, face_order: str | None = None
    ) -> None:
        super().__init__(position, CUBE, from_=from_, face_order=face_order)
        if "?" in str(self):
            raise Error("a Cube has all its stickers; a Position may leave some out")

    def __repr__(self) -> str:
        return f"Cube({str(self)!r})"


PositionLike = str | bytes | Position | Alg | Iterable[Any]
"""Text as the command takes it, a value of this package, or stickers in lists, an array or a dict."""


def trusted(kind: type[P], puzzle: Puzzle, text: str) -> P:
    """A position from text that the library wrote. Pickles name this function."""
    return kind._of(puzzle, _native.Reader(puzzle._native, "{}").read(text))


def text_of(position: PositionLike, puzzle: Puzzle, options: Mapping[str, Any]) -> str:
    """The text that the library reads for a position of `puzzle`, in a call with these options."""
    if isinstance(position, str):
        return position
    if isinstance(position, bytes):
        return position.decode(errors="replace")
    if isinstance(position, Position | Alg | Solution):
        puzzle_of(puzzle, position)
        own = "facelets" if isinstance(position, Position) else "moves"
        if (options.get("from_") or own) != own or own == "facelets" and options.get("face_order"):
            raise Error(f"`from_` and `face_order` say how text is read, and do not go with {position!r}")
        return position._standard if isinstance(position, Solution) else str(position)
    if not isinstance(position, Iterable):
        raise Error(f"a position is text, a Position or stickers, not {type(position).__name__}", "syntax")
    if isinstance(position, Mapping):
        fields = {str(key): " ".join(_flat(value)) for key, value in position.items()}
        return json.dumps(fields, ensure_ascii=False)
    words = list(_flat(position))
    if (puzzle._native.source or "").lstrip().startswith("{") and all(map(str.isdigit, words)):
        return f"[{','.join(words)}]"
    colours = list(dict.fromkeys(words))
    # Anything but a cube's stickers is a list of words: moves, pieces, or a puzzle file's numbers.
    if len(words) != 54 or puzzle != CUBE or len(colours) > 7 or all(len(word) == 1 for word in colours):
        return " ".join(words)
    initials = [word[:1].upper() for word in colours]
    if len(set(initials)) < len(colours) or not all(mark.isalnum() or mark == "?" for mark in initials):
        initials = ["?" if word == "?" else string.ascii_uppercase[n] for n, word in enumerate(colours)]
    symbols = dict(zip(colours, initials, strict=True))
    return "".join(symbols[word] for word in words)


def goal_texts(goal: PositionLike, puzzle: Puzzle, options: Mapping[str, Any]) -> list[str]:
    """The text of one goal, or of each in a list. A list of stickers or of numbers is one goal."""
    if isinstance(goal, str | bytes | Position | Alg | Solution | Mapping) or not isinstance(goal, Iterable):
        return [text_of(goal, puzzle, options)]
    items: list[Any] = list(goal)
    words = [word for item in items if not isinstance(item, Mapping) for word in _flat(item)]
    if items and not any(isinstance(item, str | bytes | Position | Iterable) for item in items):
        return [text_of(items, puzzle, options)]
    solved = str(trusted(Position, puzzle, "")) if puzzle.name in Puzzle.NAMES else ""
    if words and len(words) == len(solved) and len(set(words)) <= len(set(solved + "?")):
        return [text_of(items, puzzle, options)]
    return [text_of(item, puzzle, options) for item in items]


def _flat(items: Any, depth: int = 0) -> Iterator[str]:
    if hasattr(items, "tolist"):
        items = items.tolist()
    if isinstance(items, bytes):
        yield items.decode(errors="replace")
    elif isinstance(items, str) or not isinstance(items, Iterable):
        yield str(items)
    elif isinstance(items, Mapping | Set):
        raise Error(
            f"a {type(items).__name__} has no face order; list the faces as U, R, F, D, L, B", "syntax"
        )
    elif depth == 3:
        raise Error("stickers are nested at most three deep: faces, rows and columns", "syntax")
    else:
        for item in items:
            yield from _flat(item, depth + 1)


def rows_of(positions: Any) -> Iterable[PositionLike]:
    """The items of a batch. A NumPy array of digits becomes text in one step, not sticker by sticker."""
    if isinstance(positions, str | bytes):
        raise Error("expected many positions, not one text; `text.splitlines()` makes them from lines")
    if not hasattr(positions, "dtype") or not hasattr(positions, "reshape") or positions.size == 0:
        return positions  # type: ignore[no-any-return]
    rows = positions.reshape(len(positions), -1)
    if rows.shape[1] == 54 and rows.dtype.kind in "iu" and 0 <= rows.min() and rows.max() <= 9:
        positions = (rows.astype("u1", order="C") + ord("0")).view("S54").ravel().astype("U54")
    elif rows.shape[1] == 54 and rows.dtype == "U1":
        positions = rows.copy(order="C").view("U54").ravel()
    return list(positions.tolist())
