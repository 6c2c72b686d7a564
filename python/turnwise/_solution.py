"""What a search returns."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from ._algs import Alg
from ._puzzle import Puzzle
from ._words import Metric


@dataclass(frozen=True)
class Stage:
    """One stage of a solution by a method."""

    name: str
    moves: Alg
    explanation: str | None
    """What it achieves, with `explain=True`."""


class Solution:
    """Moves that reach the goal, and what is known of their length.

    Its `str` is the moves, and iterating gives them one by one.
    """

    # The JSON is read only when it is asked for, so that a large batch costs little in Python.
    __slots__ = ("_json", "_moves", "_puzzle", "_read")

    def __init__(self, moves: str, text: str, puzzle: Puzzle) -> None:
        self._moves, self._json, self._puzzle = moves, text, puzzle
        self._read: dict[str, Any] | None = None

    @property
    def _fields(self) -> dict[str, Any]:
        if self._read is None:
            self._read = self.as_dict()
        return self._read

    def _alg(self, moves: str) -> Alg:
        return Alg(moves, self._puzzle, from_=self._fields.get("notation"))

    @property
    def _standard(self) -> str:
        """Its moves in our own names, which its `str` need not be in."""
        return str(self.alg) if '"notation":' in self._json else self._moves

    def as_dict(self) -> dict[str, Any]:
        """The object that `turnwise solve --json` prints."""
        return dict(json.loads(self._json))

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle that it is for."""
        return self._puzzle

    @property
    def alg(self) -> Alg:
        """The moves, with any free turns before and after."""
        return self._alg(self._moves)

    @property
    def length(self) -> int:
        """The length in `metric`, without free turns."""
        return int(self._fields["length"])

    @property
    def metric(self) -> Metric:
        """How the length is counted."""
        return cast(Metric, self._fields["metric"])

    @property
    def optimal(self) -> bool:
        """Whether it is proven that no solution is shorter."""
        return bool(self._fields["optimal"])

    @property
    def lower_bound(self) -> int | None:
        """After a proof that was cut short: no solution is shorter than this."""
        return self._fields.get("lower_bound")

    @property
    def cost(self) -> float | None:
        """What it costs, with `costs`; or the time that it takes, with `robot`."""
        return self._fields.get("cost")

    @property
    def actions(self) -> list[str] | None:
        """With `robot`, the names of the actions that make the moves."""
        actions = self._fields.get("actions")
        return None if actions is None else list(actions)

    @property
    def stages(self) -> list[Stage]:
        """The stages, with `method`. Their moves joined together are the solution."""
        return [
            Stage(stage["name"], self._alg(stage["moves"]), stage.get("explanation"))
            for stage in self._fields.get("stages", ())
        ]

    @property
    def goal(self) -> str | None:
        """The named goal that it meets, narrowed: `cross:d`."""
        return self._fields.get("goal")

    @property
    def colour(self) -> str | None:
        """The colour of the face that `goal` names."""
        return self._fields.get("colour")

    @property
    def each(self) -> "list[Solution]":
        """With `each=True`, the best for each colour, axis or slot of the goal, shortest first."""
        return [Solution(it["solution"], json.dumps(it), self._puzzle) for it in self._fields.get("each", ())]

    @property
    def solutions(self) -> list[Alg]:
        """With `all=True` every solution, shortest first; otherwise this one alone."""
        return [self._alg(moves) for moves in self._fields.get("solutions", [str(self)])]

    @property
    def complete(self) -> bool | None:
        """With `all=True`, whether the list is whole: `n`, the time or the memory may have ended it."""
        return self._fields.get("complete")

    def __iter__(self) -> Iterator[str]:
        return iter(str(self).split())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return self._fields == other._fields and self._puzzle == other._puzzle

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[object, ...]:
        return Solution, (self._moves, self._json, self._puzzle)

    def __str__(self) -> str:
        return self._moves

    def __repr__(self) -> str:
        return f"<Solution {str(self)!r}: {self.length} {self.metric}{', optimal' if self.optimal else ''}>"
