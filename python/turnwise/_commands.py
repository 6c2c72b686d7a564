"""`solve`, `check`, `show` and `scramble`."""

import functools
import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from datetime import timedelta
from typing import IO, TYPE_CHECKING, Any, Literal, TypedDict, overload

from . import _native
from ._algs import Alg
from ._errors import Error, from_json
from ._options import LOG, Resources, as_json, checked_seed, whole, worker
from ._positions import Position, PositionLike, goal_texts, rows_of, text_of
from ._puzzle import Puzzle, named_puzzle, puzzle_of
from ._solution import Solution
from ._words import Errors, Form, Metric, MoveNames, Moves, Path, ShowForm

if TYPE_CHECKING:
    from typing_extensions import Unpack

_CHUNK = 8192


class Reading(TypedDict, total=False):
    """How a position is read. `from_` is the command's `--from`."""

    puzzle: Puzzle | Path | None
    from_: Form | None
    face_order: str | None
    centres: str | Sequence[int] | None
    inverse: bool
    niss: bool


class Options(Reading, Resources, total=False):
    """The options of `turnwise solve`."""

    as_: MoveNames | None
    goal: PositionLike | None
    moves: Moves | None
    free: Moves | None
    metric: Metric | None
    directed: bool
    wildcards: int | None
    costs: Path | None
    robot: Path | None
    max_length: int | None
    time: str | float | timedelta | None
    at_least_one: bool
    ready: bool
    optimal: bool
    all: bool
    each: bool
    n: int | None
    method: Path | None
    colour: str | None
    explain: bool
    no_cancel: bool
    shard: str | tuple[int, int] | None


_READINGS = ("from_", "goal", "method", "inverse", "niss")
"""The options under which moves would not be read just as their stickers are."""


class Call:
    """The options of one call, checked. Without a `puzzle` among them, it is that of `subject`."""

    def __init__(self, given: Mapping[str, Any], subject: object = None) -> None:
        options = dict(given)
        self.worker = worker(options)
        self.puzzle = puzzle_of(options.pop("puzzle", None), subject)
        self.options = options
        if options.get("goal") is not None:
            options["goal"] = goal_texts(options["goal"], self.puzzle, options)
        self.request = as_json(options)
        self.job = _native.Job(self.puzzle._native, self.request)

    def text(self, position: PositionLike) -> str:
        """For a plain solve, that is the moves that made a position, so that no answer is longer."""
        text = text_of(position, self.puzzle, self.options)
        if isinstance(position, Position) and all(self.options.get(name) is None for name in _READINGS):
            return position._native.moves() or text
        return text

    def prepare(self, count: int) -> None:
        self.job.prepare(self.worker, count)

    def solve(self, positions: list[PositionLike]) -> list[Solution | Error]:
        puzzle = self.puzzle
        texts: list[str] = []
        refused: dict[int, Error] = {}
        for position in positions:
            try:
                texts.append(position if type(position) is str else self.text(position))
            except Error as error:
                refused[len(texts) + len(refused)] = error
        answers = self.job.solve(self.worker, texts)
        results = [
            from_json(text) if moves is None else Solution(moves, text, puzzle) for moves, text in answers
        ]
        for index, refusal in refused.items():
            results.insert(index, refusal)
        return results


@functools.lru_cache(maxsize=64)
def _calls(puzzle: str, request: str) -> Iterator[int]:
    """Counts the single solves with these options."""
    return itertools.count()


def solve(position: PositionLike, **options: "Unpack[Options]") -> Solution:
    """Moves that solve the position, or that reach `goal`. The options are those of `turnwise solve`.

    A long run of calls with the same options moves on to larger tables by itself, unless they have
    a `time` to keep. `prepare` gets them before the first.

    >>> str(solve("R U"))
    "U' R'"

    Raises:
        Error: if the position or an option is wrong.
        NoSolution: if there is none with these moves or within the limits.
    """
    call = Call(options, position)
    count = next(_calls(call.puzzle.name, call.request))
    if count in _native.MILESTONES and options.get("time") is None:
        call.prepare(count)
    (result,) = call.solve([position])
    if isinstance(result, Error):
        raise result
    return result


def solve_all(position: PositionLike, **options: "Unpack[Options]") -> Iterator[Solution]:
    """The solutions of `solve(position, all=True)` as they are found, in constant memory.

    The search waits for the loop that takes them, and ends when the iterator is dropped.

    >>> [str(solution) for solution in solve_all("R2", metric="qtm", moves="R")]
    ['R2']
    """
    if options.get("all") is False:
        raise Error("`solve_all` lists all solutions, so it does not go with all=False")
    call = Call({**options, "all": True}, position)
    return _listed(call.job.list(call.worker, call.text(position)), call.puzzle)


def _listed(listing: _native.Listing, puzzle: Puzzle) -> Iterator[Solution]:
    while True:
        moves, text = listing.next()
        if moves is None:
            break
        yield Solution(moves, text, puzzle)
    if text:
        LOG.warning("%s", text)


@overload
def solve_many(
    positions: Iterable[PositionLike], *, errors: Literal["raise"] = ..., **options: "Unpack[Options]"
) -> list[Solution]: ...
@overload
def solve_many(
    positions: Iterable[PositionLike], *, errors: Literal["return"], **options: "Unpack[Options]"
) -> list[Solution | Error]: ...
def solve_many(
    positions: Iterable[PositionLike], *, errors: Errors = "raise", **options: "Unpack[Options]"
) -> list[Any]:
    """Solves each position, on all cores, and returns the solutions in order.

    `positions` is any iterable, or a NumPy array of texts or of stickers (n by 54, or n by 6 by 3
    by 3). With `errors="return"`, a position that fails has its `Error` in its place; otherwise the
    first is raised. Either way the error's `index` says which. `shard` takes a share of the batch.

    >>> [str(solution) for solution in solve_many(["R", "U2"])]
    ["R'", 'U2']
    """
    rows = rows_of(positions)
    return list(solve_each(rows if isinstance(rows, Sized) else list(rows), errors=errors, **options))


def solve_each(
    positions: Iterable[PositionLike], *, errors: Errors = "raise", **options: "Unpack[Options]"
) -> Iterator[Any]:
    """As `solve_many`, for input of any length: it is read and answered in chunks, in constant memory."""
    check_errors(errors)
    rows = rows_of(positions)
    total = len(rows) if isinstance(rows, Sized) else None
    share, shares = _share(options.pop("shard", None))
    numbered = itertools.islice(enumerate(rows), share - 1, None, shares)
    call, done = None, 0
    while True:
        stop = min([done + _CHUNK, *(m for m in _native.MILESTONES if m > done and total is None)])
        chunk = list(itertools.islice(numbered, stop - done))
        call = call or Call(options, chunk[0][1] if chunk else None)
        if not chunk:
            return
        if done == 0 or total is None and done in _native.MILESTONES:
            call.prepare(total or done or 1)
        results = call.solve([position for _, position in chunk])
        yield from settled(zip((index for index, _ in chunk), results, strict=True), errors)
        done = stop


def check_errors(errors: str) -> None:
    if errors not in ("raise", "return"):
        raise Error(f"errors is 'raise' or 'return', not {errors!r}")


def settled(results: Iterable[tuple[int, Solution | Error]], errors: Errors) -> Iterator[Solution | Error]:
    """A batch's results, with each error told its place and raised if that is wanted."""
    for index, result in results:
        if isinstance(result, Error):
            result.index = index
            if errors == "raise":
                raise result
        yield result


def _share(shard: str | tuple[int, int] | None) -> tuple[int, int]:
    try:
        share, shares = map(int, shard.split("/")) if isinstance(shard, str) else shard or (1, 1)
    except (TypeError, ValueError):
        share = shares = 0
    if not 1 <= share <= shares:
        raise Error(f"shard is 'I/N' or (I, N) with I from 1 to N, not {shard!r}")
    return share, shares


def prepare(count: int, **options: "Unpack[Options]") -> None:
    """Builds or loads now the tables that `count` positions with these options would repay.

    With `ready=True` it gets all that they can use, and calls with the same options never pause for one.
    """
    Call(options).prepare(whole("count", count, bits=64))


@dataclass(frozen=True)
class Checked:
    """How a position that can be solved was read."""

    read_as: str
    """The notation, such as `moves` or `facelets`."""
    facelets: str | None
    """Its stickers, if the puzzle has them."""
    partial: bool
    """Whether some of them do not matter."""
    solved: bool = False
    """Whether there is nothing to solve."""
    lines: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    """Of a reconstruction, each `line` after the scramble, with its `moves`, `comment`, `htm` and `stm`."""


def _reading(position: PositionLike, given: Mapping[str, Any]) -> tuple[_native.Reader, _native.Worker, str]:
    options = dict(given)
    resources, puzzle = worker(options), puzzle_of(options.pop("puzzle", None), position)
    return _native.Reader(puzzle._native, as_json(options)), resources, text_of(position, puzzle, options)


def check(position: PositionLike, **options: "Unpack[Reading]") -> Checked:
    """Says how the position was read.

    Raises:
        Error: if it cannot be solved, with the reason and the likeliest `repairs`.
    """
    reader, resources, text = _reading(position, options)
    fields = json.loads(reader.check(resources, text))
    lines = tuple(fields.get("lines", ()))
    return Checked(fields["read_as"], fields["facelets"], "partial" in fields, "solved" in fields, lines)


def show(position: PositionLike, as_: ShowForm = "net", **options: "Unpack[Reading]") -> str:
    """The position drawn, or written in another notation."""
    reader, resources, text = _reading(position, options)
    return reader.show(resources, text, as_)


def read_batch(
    file: Path | IO[str] | IO[bytes], column: str | int | None = None, **options: "Unpack[Reading]"
) -> list[str]:
    """The texts of the positions in a file that `--batch` takes: lines, a table or a timer's export.

    >>> import io
    >>> read_batch(io.StringIO("case,alg\\nSune,R U R' U R U2 R'"))
    ["R U R' U R U2 R'"]

    Raises:
        Error: if it is not clear which `column` is meant, or a row has no position.
    """
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return read_batch(opened, column, **options)
    reader, data = _reading("", options)[0], file.read()
    data = data.encode(errors="replace") if isinstance(data, str) else data
    batch = json.loads(reader.split(data, None if column is None else str(column)))
    for note in batch["notes"]:
        LOG.warning("%s", note)
    for entry in batch["positions"]:
        if error := entry.get("error"):
            raise Error(f"line {entry['line']}: {error['message']}", error["code"])
    return [entry["input"] for entry in batch["positions"]]


class _Scrambling(Resources, total=False):
    seed: int | None
    puzzle: Puzzle | Path | None
    moves: Moves | None
    set: Path | None
    event: str | int | None
    case: str | list[str] | None


@overload
def scramble(n: None = None, **options: "Unpack[_Scrambling]") -> Alg: ...
@overload
def scramble(n: int, **options: "Unpack[_Scrambling]") -> list[Alg]: ...
def scramble(n: int | None = None, **options: "Unpack[_Scrambling]") -> Alg | list[Alg]:
    """A uniform random-state scramble, or a list of `n`.

    `seed` fixes the positions, `moves` keeps within a subgroup, `set` draws an alg set's cases, and
    `event` follows the WCA's rules for an event such as `333fm`.
    """
    rest: dict[str, Any] = {**options, "seed": checked_seed(options.get("seed"))}
    if rest.get("as_") is not None:
        raise Error("a scramble is an `Alg`, whose `show` writes it in other names")
    resources, named, count = worker(rest), named_puzzle(rest), 1 if n is None else whole("n", n)
    native, texts = _native.scramble(
        resources, None if named is None else named._native, as_json(rest), count
    )
    puzzle = named or Puzzle._of(native)._log_notes()
    scrambles = [Alg(text, puzzle) for text in texts]
    return scrambles[0] if n is None else scrambles


def scramble_sheet(n: int = 5, **options: "Unpack[_Scrambling]") -> str:
    """`n` scrambles as an HTML page to print, with a picture of each."""
    rest: dict[str, Any] = {**options, "seed": checked_seed(options.get("seed")), "as_": "html"}
    resources, named = worker(rest), named_puzzle(rest)
    native = None if named is None else named._native
    return _native.scramble(resources, native, as_json(rest), whole("n", n))[1][0]


def methods(puzzle: Puzzle | Path | None = None) -> dict[str, str]:
    """The names that `solve` takes as `method` for a puzzle, each with a line about it."""
    return dict(_native.methods(puzzle_of(puzzle)._native))


def goals() -> dict[str, str]:
    """The names that `solve` takes as `goal`, each with a line about it."""
    return dict(_native.GOALS)
