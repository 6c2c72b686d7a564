"""Fewest moves: the verbs of `turnwise fmc`, each with the fields of its JSON.

>>> [line["moves"] for line in steps("F R B", "eo:fb")]
["B R' F", "B' R' F"]
>>> check("R U F", "F' (R)")["leaves"] != "solved"
True
"""

import json
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._algs import Alg
from ._options import LOG, Resources, as_json, only_resources
from ._positions import PositionLike, text_of
from ._puzzle import CUBE

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["check", "insert", "solve", "steps"]


def _ask(verb: str, scramble: PositionLike, resources: Resources, **options: object) -> dict[str, Any]:
    request = as_json({"verb": verb, "scramble": text_of(scramble, CUBE, {}), **options})
    return dict(json.loads(_native.fmc(only_resources(resources), request)))


def steps(
    scramble: PositionLike,
    to: str,
    *,
    after: str | Alg = "",
    switch: Literal["never", "before", "during"] = "never",
    max_length: int | None = None,
    n: int | None = None,
    time: float | str | timedelta | None = None,
    **resources: "Unpack[Resources]",
) -> list[dict[str, Any]]:
    """The ways to reach a step such as `eo` or `dr:ud`, shortest first: at most 10,000."""
    limits = {"max_length": max_length, "n": n, "time": time}
    answer = _ask("steps", scramble, resources, to=to, after=str(after), switch=switch, **limits)
    if not answer["complete"]:
        LOG.warning("the list was cut short, so there may be more lines")
    return list(answer["lines"])


def insert(scramble: PositionLike, skeleton: str | Alg, **resources: "Unpack[Resources]") -> dict[str, Any]:
    """The best insertions in `skeleton`, and the solution that they give."""
    return _ask("insert", scramble, resources, skeleton=str(skeleton))


def check(scramble: PositionLike, attempt: str | Alg, **resources: "Unpack[Resources]") -> dict[str, Any]:
    """The attempt as one line, with its length and what it leaves."""
    return _ask("check", scramble, resources, attempt=str(attempt))


def solve(
    scramble: PositionLike,
    n: int = 1,
    *,
    time: float | str | timedelta | None = None,
    **resources: "Unpack[Resources]",
) -> list[dict[str, Any]]:
    """`n` whole solutions with their steps, shortest first."""
    return list(_ask("solve", scramble, resources, n=n, time=time)["solutions"])
