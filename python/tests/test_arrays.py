import pickle
from typing import Any

import numpy as np
import pytest

import turnwise
from turnwise import Error, Group, Position, Puzzle
from turnwise.arrays import Graph

LX = Puzzle.from_generators({"L": np.roll(np.arange(6), -1), "X": [1, 0, 2, 3, 4, 5]})


def test_a_generator_takes_an_array_as_indexing_does() -> None:
    graph = Graph(LX, metric="qtm")
    states, turns = graph.random_states(50, seed=1), graph.random_turns(50, 3, seed=2)
    expected = states
    for column in turns.T:
        expected = np.take_along_axis(expected, graph.permutations[column], axis=1)
    assert (graph.apply(states, turns) == expected).all()
    assert (graph.apply(states, turns[:, 0]) == graph.apply(states, turns[:, :1])).all()
    assert (graph.apply(states[0], graph.alg(turns[0])) == expected[0]).all()
    assert (graph.random_walks(50, 3, seed=2) == graph.apply(graph.solved, turns)).all()
    assert pickle.loads(pickle.dumps(graph)).turns == graph.turns


def test_uniform_states_have_the_published_distances() -> None:
    graph = Graph("2x2x2")
    states = graph.random_states(20_000, seed=3)
    distances, solutions = graph.distances(states), graph.solutions(states)
    assert abs(distances.mean() - 8.7556) < 0.03 and distances.max() <= 11
    assert (graph.apply(states, solutions) == graph.solved).all()
    assert ((solutions >= 0).sum(axis=1) == distances).all()
    # So many rows get a table of distances.
    assert (graph.distances(np.tile(states, (6, 1))) == np.tile(distances, 6)).all()


@pytest.mark.parametrize(
    "graph",
    [
        Graph(Puzzle.from_generators({"L": [1, 2, 3, 4, 5, 0], "X": [1, 0, 2, 3, 4, 5]}, [0, 0, 1, 2, 3, 4])),
        Graph("3x3x3", "R2,U2,F2"),
        Graph("4x4x4", "Rw2,U2"),
    ],
)
def test_lengths_alone_are_those_of_the_solutions(graph: Graph) -> None:
    states = graph.random_walks(300, 15, seed=4)
    solutions = graph.solutions(states, optimal=True)
    assert (graph.apply(states, solutions) == graph.solved).all()
    assert ((solutions >= 0).sum(axis=1) == graph.distances(states)).all()


def test_directed_distances_agree_with_the_counts() -> None:
    graph, group = Graph(LX, directed=True), Group(LX)
    (farthest,) = group.positions("max", directed=True)
    assert len(farthest) == len(group.distances(directed=True)) - 1
    assert graph.distances(graph.apply(graph.solved, "L'")) == 1
    assert graph.distances(graph.apply(graph.solved, "L")) == 5


def test_an_array_is_a_position_everywhere() -> None:
    assert str(turnwise.solve(np.array([1, 0, 2, 3, 4, 5]), puzzle=LX)) == "X"
    assert Position([1, 2, 3, 4, 5, 0], pickle.loads(pickle.dumps(LX))) == Position("L", LX)


def test_a_malformed_array_is_named_by_its_row_and_index() -> None:
    with pytest.raises(Error, match="row 1: the value 4, index 5"):
        Graph(LX).distances([[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 4]])
    for twice in [1, 1, 2, 3, 4, 5], [0, 0, 2, 3, 4, 5]:
        with pytest.raises(Error, match="row 99: the value ., index 1"):
            Graph(LX).distances([[0, 1, 2, 3, 4, 5]] * 99 + [twice])
    with pytest.raises(Error, match="the piece at index 2"):
        Graph(LX, "X").distances([0, 1, 3, 2, 4, 5])
    with pytest.raises(Error, match="row 0: index 1"):
        Graph(LX).apply([0, 1, 2, 3, 4, 5], [0, 9])
    with pytest.raises(Error, match="index 2"):
        Puzzle.from_generators([[1, 0, 0]])


def test_a_list_of_numbers_is_one_goal_and_a_bad_value_has_its_index() -> None:
    goal = [2, 1, 0, 3, 4, 5]
    solution = turnwise.solve([0, 1, 2, 3, 5, 4], puzzle=LX, goal=goal)
    assert Position([0, 1, 2, 3, 5, 4], LX).apply(solution) == Position(goal, LX)
    with pytest.raises(Error, match="index 5"):
        turnwise.solve("[0,1,2,3,5,x]", puzzle=LX)


@pytest.mark.parametrize("options", [{}, {"metric": "qtm"}, {"directed": True}])
def test_a_walk_never_undoes_a_turn_by_another_generator(options: dict[str, Any]) -> None:
    ring = np.arange(6)
    puzzle = Puzzle.from_generators({"L": np.roll(ring, -1), "R": np.roll(ring, 1), "X": [1, 0, 2, 3, 4, 5]})
    assert not (Graph(puzzle, **options).random_walks(500, 2, seed=1) == ring).all(axis=1).any()


def test_walks_stay_put_without_moves_and_within_the_memory() -> None:
    assert Graph(Puzzle.from_generators({"a": [0, 1]})).random_walks(2, 3).tolist() == [[0, 1]] * 2
    with pytest.raises(Error, match="memory"):
        Graph(LX).random_turns(10**7, 10**7)
