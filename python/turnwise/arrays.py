"""Many positions at once, as the rows of a NumPy array."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._algs import Alg
from ._errors import Error
from ._options import Resources, as_json, checked_seed, only_resources, whole
from ._puzzle import Puzzle, puzzle_of
from ._words import Metric, Moves, Path

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Graph"]


def _checked(name: str, values: ArrayLike, kind: type[np.integer[Any]]) -> NDArray[Any]:
    """`values` as an array of `kind`, which must hold them all."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise Error(f"the rows of {name} must be equally long") from None
    if array.size and array.dtype.kind not in "iu":
        raise Error(f"{name} must be whole numbers, not {array.dtype}")
    limits = np.iinfo(kind)
    if array.size and (array.min() < limits.min or array.max() > limits.max):
        place = tuple(map(int, np.argwhere((array < limits.min) | (array > limits.max))[0]))
        raise Error(f"{name} at {place}: {array[place]} is out of range")
    return array.astype(kind, copy=False)


class Graph:
    """A puzzle's positions as state arrays, and its turns as numbers.

    The turns are every power of each move; in `qtm` its two smallest steps; if `directed`, itself alone.
    Every method takes one state or a row for each of many, and −1 among turns stands for none.

    >>> graph = Graph(Puzzle.from_generators({"L": [1, 2, 3, 0], "X": [1, 0, 2, 3]}), metric="qtm")
    >>> graph.turns
    ('L', "L'", 'X')
    >>> graph.distances([[1, 2, 3, 0], [3, 2, 1, 0]]).tolist()
    [1, 4]
    """

    def __init__(
        self,
        puzzle: Puzzle | Path | None = None,
        moves: Moves | None = None,
        *,
        metric: Metric = "htm",
        directed: bool = False,
    ) -> None:
        self.puzzle = puzzle_of(puzzle)
        self._options = {"moves": moves, "metric": metric, "directed": directed}
        self._native = _native.Arrays(self.puzzle._native, as_json(self._options))
        self.turns: tuple[str, ...] = tuple(self._native.turns())
        """The name of each turn."""
        solved = self._native.solved()
        self.solved: NDArray[Any] = np.array(solved, dtype=np.min_scalar_type(max(solved)))
        """The solved state. States come back in its type."""

    @property
    def permutations(self) -> NDArray[np.intp]:
        """A row for each turn: turn `t` takes `state` to `state[permutations[t]]`."""
        return np.array(self._native.sources(), dtype=np.intp)

    def _states(self, states: ArrayLike) -> NDArray[np.uint16]:
        array = _checked("states", states, np.uint16)
        if array.shape[-1:] != self.solved.shape:
            raise Error(f"a state has {self.solved.size} values, and these have the shape {array.shape}")
        return array

    def _rows(self, data: bytes) -> NDArray[Any]:
        return np.frombuffer(data, np.uint16).reshape(-1, self.solved.size).astype(self.solved.dtype)

    def apply(
        self, states: ArrayLike, moves: str | Alg | ArrayLike, **resources: "Unpack[Resources]"
    ) -> NDArray[Any]:
        """The states after an alg, or after turns by their numbers.

        Rows of states take one turn each or a row of turns each. One state takes a list of turns, or
        each row of turns in its own copy.
        """
        array = self._states(states)
        kind = np.promote_types(np.min_scalar_type(array.max(initial=0)), self.solved.dtype)
        if isinstance(moves, str | Alg):
            return array.astype(kind)[..., self._native.alg_sources(str(moves))]
        turns = _checked("moves", moves, np.int16)
        if turns.ndim < array.ndim:
            turns = turns[..., np.newaxis]
        try:
            rows = np.broadcast_shapes(array.shape[:-1], turns.shape[:-1])
        except ValueError:
            raise Error(f"moves of the shape {turns.shape} do not fit states of {array.shape}") from None
        array, turns = (np.broadcast_to(it, rows + it.shape[-1:]) for it in (array, turns))
        data = self._native.apply(only_resources(resources), array.tobytes(), turns.tobytes())
        return np.frombuffer(data, np.uint16).reshape(array.shape).astype(kind)

    def random_turns(
        self, n: int, length: int, seed: int | None = None, **resources: "Unpack[Resources]"
    ) -> NDArray[np.int16]:
        """`n` rows of `length` turns, of which none undoes or merges with the one before."""
        shape = whole("n", n), whole("length", length)
        data = self._native.walks(only_resources(resources), *shape, checked_seed(seed))
        return np.frombuffer(data, np.int16).reshape(shape).copy()

    def random_walks(
        self, n: int, length: int, seed: int | None = None, **resources: "Unpack[Resources]"
    ) -> NDArray[Any]:
        """The `n` states that `random_turns` lead to."""
        return self.apply(self.solved, self.random_turns(n, length, seed, **resources), **resources)

    def random_states(
        self, n: int, seed: int | None = None, **resources: "Unpack[Resources]"
    ) -> NDArray[Any]:
        """`n` states, drawn uniformly from all that the moves lead to."""
        return self._rows(self._native.random(only_resources(resources), whole("n", n), checked_seed(seed)))

    def distances(self, states: ArrayLike, **resources: "Unpack[Resources]") -> NDArray[np.int32]:
        """The length of each state's shortest solution."""
        array = self._states(states)
        lengths, _ = self._native.solve(only_resources(resources), array.tobytes(), True, True)
        return np.frombuffer(lengths, np.int32)[::2].reshape(array.shape[:-1]).copy()

    def solutions(
        self, states: ArrayLike, *, optimal: bool = False, **resources: "Unpack[Resources]"
    ) -> NDArray[np.int16]:
        """A row of turns that solves each state, filled up with −1."""
        array = self._states(states)
        lengths, turns = self._native.solve(only_resources(resources), array.tobytes(), optimal, False)
        counts = np.frombuffer(lengths, np.int32)[1::2]
        width = int(counts.max(initial=0))
        rows = np.full((counts.size, width), -1, np.int16)
        rows[np.arange(width) < counts[:, np.newaxis]] = np.frombuffer(turns, np.int16)
        return rows.reshape(*array.shape[:-1], width)

    def alg(self, turns: ArrayLike) -> Alg:
        """One row of turns as an alg."""
        numbers = _checked("moves", turns, np.int16).ravel()
        if (numbers >= len(self.turns)).any():
            raise Error(f"a turn is from 0 to {len(self.turns) - 1}, or -1 for none")
        return Alg(" ".join(self.turns[number] for number in numbers if number >= 0), self.puzzle)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.puzzle, self._options)


def _unpickled(puzzle: Puzzle, options: dict[str, Any]) -> Graph:
    return Graph(puzzle, **options)
