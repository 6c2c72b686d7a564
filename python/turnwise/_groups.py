"""Groups, and the verbs of `turnwise group`."""

import json
from collections.abc import Mapping
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._algs import Alg
from ._options import LOG, Resources, as_json, checked_seed, only_resources, whole, worker
from ._positions import Cube, Position, PositionLike, text_of
from ._puzzle import CUBE, Puzzle, puzzle_of
from ._words import ExportForm, Metric, Moves, Path

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
        self._native = self._counted_in("htm")

    def _counted_in(self, metric: Metric, directed: object = False) -> _native.Group:
        request = as_json({"moves": self._moves, "metric": metric, "directed": directed})
        return _native.Group(self._puzzle._native, request)

    def _ask(self, verb: str, resources: Mapping[str, Any], metric: Metric = "htm", **options: object) -> Any:
        directed = options.pop("directed", False)
        group = self._native if metric == "htm" and not directed else self._counted_in(metric, directed)
        return json.loads(group.ask(only_resources(resources), as_json({"verb": verb, **options})))

    def order(self, *, distinct: bool = False, **resources: "Unpack[Resources]") -> int:
        """How many positions there are; with `distinct`, if no two pieces looked alike."""
        # `int` refuses text of more than 4,300 digits.
        return int(Decimal(self._ask("order", resources, distinct=bool(distinct))["order"]))

    def contains(self, position: PositionLike, **resources: "Unpack[Resources]") -> bool:
        """Whether the moves can solve the position. Text that is no position raises `Error`."""
        answer = self._ask("contains", resources, position=text_of(position, self._puzzle, {}))
        if "probable" in answer:
            LOG.warning("%s", answer["reason"])
        return bool(answer["contains"])

    __contains__ = contains

    def random(self, seed: int | None = None) -> Position:
        """A position drawn uniformly; of the 3x3x3, a `Cube`."""
        kind = Cube if self._puzzle == CUBE else Position
        return kind._of(self._puzzle, self._native.random(worker({}), checked_seed(seed)))

    def distances(
        self,
        *,
        metric: Metric = "htm",
        max_length: int | None = None,
        goal: PositionLike | None = None,
        directed: bool = False,
        **resources: "Unpack[Resources]",
    ) -> list[int]:
        """How many positions lie at each distance from solved or `goal`, from 0. `stm` adds the slices."""
        options = {"max_length": max_length, "goal": self._text(goal), "directed": directed}
        rows = self._ask("distances", resources, metric, **options)["distances"]
        counts = {row["depth"]: row["count"] for row in rows}
        return [counts.get(depth, 0) for depth in range(max(counts) + 1)]

    def positions(
        self,
        distance: int | Literal["max"],
        n: int | None = None,
        *,
        metric: Metric = "htm",
        goal: PositionLike | None = None,
        directed: bool = False,
        **resources: "Unpack[Resources]",
    ) -> list[Alg]:
        """A shortest scramble of each position at this distance, or of the first `n`."""
        options = {"distance": distance, "n": n, "goal": self._text(goal), "directed": directed}
        rows = self._ask("positions", resources, metric, **options)["positions"]
        return [Alg(row["scramble"], self._puzzle) for row in rows]

    def _text(self, goal: PositionLike | None) -> str | None:
        return None if goal is None else text_of(goal, self._puzzle, {})

    def find_algs(
        self,
        n: int = 100,
        *,
        max_pieces: int = 3,
        max_length: int = 10,
        metric: Metric = "htm",
        time: str | float | timedelta | None = None,
        **resources: "Unpack[Resources]",
    ) -> list[Alg]:
        """Up to `n` algs that move or twist at most `max_pieces` pieces, shortest first."""
        limits = {
            "n": whole("n", n, least=1),
            "max_pieces": max_pieces,
            "max_length": max_length,
            "time": time,
        }
        return [
            Alg(row["alg"], self._puzzle)
            for row in self._ask("find-algs", resources, metric, **limits)["algs"]
        ]

    def export(self, as_: ExportForm = "tws") -> str:
        """The puzzle with these moves, as the text of another program's file."""
        return str(self._ask("export", {}, as_=as_)["text"])

    def __reduce__(self) -> tuple[object, ...]:
        return Group, (self._puzzle, self._moves)

    def __repr__(self) -> str:
        return f"Group({self._puzzle!r}, moves={self._moves!r})"
