"""Algs, and the verbs of `turnwise alg`."""

import functools
import json
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex, overload

from ._options import as_json, whole
from ._puzzle import CUBE, Puzzle, puzzle_of
from ._words import Metric, Notation, Path, Plane


def moves_text(moves: str | Iterable[str]) -> str:
    """The text of an alg that may be given move by move. An `Alg` keeps its brackets."""
    if isinstance(standard := getattr(moves, "_standard", None), str):
        return standard
    if isinstance(moves, str | Alg) or not isinstance(moves, Iterable):
        return str(moves)
    return " ".join(map(str, moves))


class Alg:
    """A sequence of moves, which may have repeats, commutators and conjugates.

    Algs are equal when they are written alike; `equal` compares their effects. `+` joins them and
    `*` repeats. Iterating, indexing and slicing go by the moves with every bracket written out.

    >>> Alg("[R, U]").expand()
    Alg("R U R' U'")
    >>> Alg("R U").order()
    105
    >>> Alg("[R, U]")[1:]
    Alg("U R' U'")
    """

    __slots__ = ("_moves", "_puzzle", "_text")

    def __init__(
        self,
        moves: str | Iterable[str] = "",
        puzzle: Puzzle | Path | None = None,
        *,
        from_: Notation | None = None,
    ) -> None:
        self._puzzle = puzzle_of(puzzle, moves)
        if from_ is None and isinstance(moves, Alg):
            from_ = "standard"
        self._text = self._puzzle._native.spell(moves_text(moves), from_)
        self._moves: list[str] | None = None

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle whose moves these are."""
        return self._puzzle

    def _ask(self, verb: str, *others: str, **options: object) -> Any:
        request = as_json({"verb": verb, "from": "standard", **options})
        return json.loads(self._puzzle._native.alg(request, [self._text, *others]))

    def _derived(self, moves: str | Iterable[str]) -> "Alg":
        """An alg of what are known to be moves, however like stickers they look."""
        return Alg(moves, self._puzzle, from_="standard")

    def _changed(self, verb: str, **options: object) -> "Alg":
        return self._derived(self._ask(verb, **options)["alg"])

    def expand(self) -> "Alg":
        """The same moves with every bracket written out."""
        return self._changed("expand")

    def invert(self) -> "Alg":
        """The alg that undoes it."""
        return self._changed("invert")

    inverse = invert

    def simplify(self) -> "Alg":
        """With turns cancelled and merged, also across turns that commute with them."""
        return self._changed("simplify")

    def mirror(self, plane: Plane = "lr") -> "Alg":
        """As seen in a mirror that exchanges the sides `lr`, `ud` or `fb`."""
        return self._changed("mirror", plane=plane)

    def rotate(self, by: "str | Alg" = "y") -> "Alg":
        """Carried along by a rotation."""
        return self._changed("rotate", by=by)

    def length(self, metric: Metric = "htm") -> int:
        """Its length as written, in `htm`, `qtm`, `stm` or `axial`."""
        return int(self._ask("length", metric=metric)["length"])

    def order(self) -> int:
        """How many times it must be done to come back to the start."""
        return int(self._ask("order")["order"])

    def ease(self) -> float:
        """How hard it is for a right-handed speedcuber to turn: less is easier."""
        return float(self._ask("ease")["effort"])

    def effect(self) -> list[str]:
        """Its cycles, twists and flips, in words."""
        return list(self._ask("effect")["effect"])

    def equal(self, other: "str | Alg") -> bool:
        """Whether the two have the same effect."""
        return bool(self._ask("equal", str(Alg(other, self._puzzle)))["equal"])

    def show(self, as_: Notation = "standard") -> str:
        """Its moves in a notation, with every bracket written out."""
        return str(self._ask("expand", as_=as_)["alg"])

    def __add__(self, other: "str | Alg") -> "Alg":
        return self._derived(f"{self} {Alg(other, self._puzzle)}")

    def __radd__(self, other: str) -> "Alg":
        return Alg(other, self._puzzle) + self

    def __mul__(self, times: int) -> "Alg":
        count = whole("a repeat", times)
        return self._derived(f"({self}){count}" if count and self else "")

    __rmul__ = __mul__

    def _written_out(self) -> list[str]:
        if self._moves is None:
            self._moves = self.show().split()
        return self._moves

    def __iter__(self) -> Iterator[str]:
        return iter(self._written_out())

    def __contains__(self, moves: object) -> bool:
        """Whether it has this move, or an alg's moves in a row."""
        if isinstance(moves, Alg):
            return not moves or f" {moves.show()} " in f" {self.show()} "
        return moves in self._written_out()

    def __len__(self) -> int:
        return len(self._written_out())

    @overload
    def __getitem__(self, key: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, key: slice) -> "Alg": ...
    def __getitem__(self, key: SupportsIndex | slice) -> "str | Alg":
        moves = self._written_out()
        return self._derived(moves[key]) if isinstance(key, slice) else moves[key]

    def __bool__(self) -> bool:
        return bool(self._text)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Alg):
            return NotImplemented
        return self._text == other._text and self._puzzle == other._puzzle

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[object, ...]:
        return functools.partial(Alg, from_="standard"), (self._text, self._puzzle)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Alg({self._text!r}{'' if self._puzzle == CUBE else f', {self._puzzle!r}'})"
