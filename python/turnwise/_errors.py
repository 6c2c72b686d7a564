"""The exceptions, made from the `error` object of the command's JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Repair:
    """A possible position that is close to an impossible one."""

    description: str
    """The slip that it undoes, in plain words."""
    facelets: str
    """The whole repaired position, in the faces' letters."""
    stickers: tuple[int, ...]
    """The stickers that change, counted from 0."""
    typed: str = field(default="", compare=False)
    """The repaired position as the user would have typed it: in their symbols, face order and layout."""


class Error(ValueError):
    """Input or options that are wrong, or a question with no answer."""

    code: str
    """The cause, for programs to branch on, such as `flipped-edge` or `usage`."""
    message: str
    """The cause and the place, in words."""
    repairs: tuple[Repair, ...]
    """The positions that may have been meant, likeliest first."""
    goal_repairs: tuple[Repair, ...]
    """The same for a fault in the goal."""
    stickers: tuple[int, ...]
    """The stickers at fault, counted from 0 in `URFDLB` order."""
    span: tuple[int, int] | None
    """The bytes of the input, as UTF-8, that are at fault."""
    lower_bound: int | None
    """After a search without a solution: none is shorter than this."""
    index: int | None
    """In a batch, the position's place, from 0."""

    def __init__(
        self,
        message: str,
        code: str = "usage",
        repairs: Sequence[Mapping[str, Any]] = (),
        stickers: Sequence[int] = (),
        span: Sequence[int] | None = None,
        lower_bound: int | None = None,
        goal_repairs: Sequence[Mapping[str, Any]] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.repairs, self.goal_repairs = (
            tuple(
                Repair(r["description"], r["facelets"], tuple(r["stickers"]), r.get("typed", "")) for r in it
            )
            for it in (repairs, goal_repairs)
        )
        self.stickers = tuple(stickers)
        self.span = (span[0], span[1]) if span else None
        self.lower_bound = lower_bound
        self.index = None

    def __str__(self) -> str:
        return self.message if self.index is None else f"position {self.index}: {self.message}"


class NoSolution(Error):
    """No solution with these moves, or within the length, time or memory allowed."""


def from_json(text: str) -> Error:
    """The exception for the library's error."""
    fields = json.loads(text)
    kind = NoSolution if fields["code"] in ("no-solution", "unreachable", "memory") else Error
    known = ("message", "code", "repairs", "stickers", "span", "lower_bound", "goal_repairs")
    return kind(**{key: fields[key] for key in known if key in fields})
