"""Groups, and the verbs of `turnwise group`."""

from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from . import _native
from ._algs import Alg
from ._commands import Call
from ._errors import Error
from ._options import Moves, Path, Resources, checked_seed, whole, worker
from ._positions import Cube, Position, PositionLike, text_of, trusted
from ._puzzle import CUBE, Puzzle, puzzle_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

_OUTSIDE = ("not-in-group", "unreachable", "flipped-edge", "twisted-corner", "parity")


def _worker(resources: Resources) -> _native.Worker:
    rest = dict(resources)
    made = worker(rest)
    if rest:
        raise Error(f"bad option: unknown field `{next(iter(rest))}`")
    return made


class Group:
    """The positions that a puzzle's usual moves, or the given `moves`, lead to.

    >>> Group(moves="R,U").order()
    73483200
    >>> "F" in Group(moves="R,U")
    False
    """

    __slots__ = ("_moves", "_native", "_puzzle")

    def __init__(self, puzzle: Puzzle | Path | None = None, moves: Moves | None = None) -> None:
        self._puzzle = puzzle_of(puzzle)
        self._moves = moves if moves is None or isinstance(moves, str) else ",".join(moves)
        self._native = _native.Group(self._puzzle._native, self._moves)

    def order(self, *, distinct: bool = False) -> int:
        """How many positions there are; with `distinct`, if no two pieces looked alike."""
        # `int` refuses text of more than 4,300 digits.
        return int(Decimal(self._native.order(_worker({}), distinct)))

    def contains(self, position: PositionLike) -> bool:
        """Whether the moves can solve the position. Text that is no position raises `Error`."""
        try:
            self._native.check(_worker({}), text_of(position, self._puzzle, {}))
        except Error as error:
            if error.code not in _OUTSIDE:
                raise
            return False
        return True

    __contains__ = contains

    def random(self, seed: int | None = None) -> Position:
        """A position drawn uniformly; of the 3x3x3, a `Cube`."""
        text = self._native.random(_worker({}), checked_seed(seed))
        return trusted(Cube if self._puzzle == CUBE else Position, self._puzzle, text)

    def distances(
        self, *, metric: str = "htm", max_length: int | None = None, **resources: "Unpack[Resources]"
    ) -> list[int]:
        """How many positions lie at each distance from solved, from 0."""
        if metric.lower() == "stm" and self._moves is None:
            raise Error("in stm, name the moves with their slices, such as moves='U,M'")
        deepest = None if max_length is None else whole("max_length", max_length)
        return self._native.distances(_worker(resources), metric, deepest)

    def find_algs(
        self,
        n: int = 100,
        *,
        max_pieces: int = 3,
        max_length: int = 10,
        metric: str = "htm",
        time: str | float | timedelta | None = None,
        **resources: "Unpack[Resources]",
    ) -> list[Alg]:
        """Up to `n` algs that move or twist at most `max_pieces` pieces, shortest first."""
        limits = {"max_length": max_length, "metric": metric, "time": time}
        call = Call({"puzzle": self._puzzle, "moves": self._moves, **limits, **resources})
        texts = call.job.find_algs(call.worker, whole("max_pieces", max_pieces), whole("n", n, least=1))
        return [Alg(text, self._puzzle) for text in texts]

    def export(self, as_: str = "tws") -> str:
        """The puzzle with these moves, as the text of a `tws`, `grp` or `gap` file."""
        return self._native.export(as_)

    def __reduce__(self) -> tuple[object, ...]:
        return Group, (self._puzzle, self._moves)

    def __repr__(self) -> str:
        return f"Group({self._puzzle!r}, moves={self._moves!r})"
