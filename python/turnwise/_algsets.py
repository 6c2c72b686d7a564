"""Alg sets: `turnwise algset`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._options import Resources, as_json, worker
from ._puzzle import Puzzle, named_puzzle
from ._words import Metric, Moves, Path

if TYPE_CHECKING:
    from typing_extensions import Unpack


class SetOptions(Resources, total=False):
    """The options of `turnwise algset`."""

    case: str | Sequence[str] | None
    algs: int | None
    n: int | None
    extra: int | None
    rank: Literal["length", "ease"] | None
    max_length: int | None
    ease: Path | None
    list: bool
    shard: str | tuple[int, int] | None
    moves: Moves | None
    free: Moves | None
    metric: Metric | None
    puzzle: Puzzle | Path | None


@dataclass(frozen=True)
class CaseAlg:
    """An alg for one case. Its `str` is all the moves to make."""

    moves: str
    """Moves that solve the case up to `last_turn`. They start with a free turn if one is needed."""
    length: int
    """The length without free turns."""
    last_turn: str
    """The free turn that is left to do, if any."""
    effort: float | None = None
    """How hard it is to turn, if algs are ranked by ease."""

    def __str__(self) -> str:
        return f"{self.moves} {self.last_turn}".strip()


@dataclass(frozen=True)
class Case:
    """One case of an alg set."""

    name: str
    nickname: str | None
    facelets: str | None
    """Its stickers, with `?` for what the set ignores."""
    algs: tuple[CaseAlg, ...]
    """Best first. There are none if the moves or the length allow none."""


@dataclass(frozen=True)
class AlgSheet:
    """The cases of a set with their algs. Iterate over it, or look a case up by name or place."""

    cases: tuple[Case, ...]
    table: str = field(repr=False)
    """As the command prints it; also its `str`."""
    csv: str = field(repr=False)
    html: str = field(repr=False)
    """A page to print, with a picture of each case."""

    def __iter__(self) -> Iterator[Case]:
        return iter(self.cases)

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, key: str | int) -> Case:
        if not isinstance(key, str):
            return self.cases[key]
        nicknamed = [case for case in self.cases if case.nickname == key]
        named = {case.name: case for case in self.cases}
        return nicknamed[0] if key not in named and len(nicknamed) == 1 else named[key]

    def __str__(self) -> str:
        return self.table


def _case(fields: Mapping[str, Any]) -> Case:
    algs = tuple(
        CaseAlg(alg["moves"], alg["length"], alg["last_turn"], alg.get("effort")) for alg in fields["algs"]
    )
    return Case(fields["name"], fields["nickname"], fields["facelets"], algs)


def algset(name: Path, **options: "Unpack[SetOptions]") -> AlgSheet:
    """The cases of a built-in set or a file, with the best algs for each; `list=True` finds none.

    >>> len(algset("pll", list=True))
    21
    """
    rest: dict[str, Any] = {**options, "set": name}
    resources, named = worker(rest), named_puzzle(rest)
    puzzle, text = _native.alg_sheet(resources, None if named is None else named._native, as_json(rest))
    if named is None:
        Puzzle._of(puzzle)._log_notes()
    sheet = json.loads(text)
    return AlgSheet(tuple(map(_case, sheet["cases"])), sheet["table"], sheet["csv"], sheet["html"])


def algsets() -> list[str]:
    """The names of the built-in alg sets."""
    return list(_native.ALG_SETS)
