"""Solving one position and many, checked by applying the solutions back."""

import datetime
import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import turnwise
from turnwise import Cube, Position

CUBES = [Cube.random(seed) for seed in range(8)]
FLIPPED = "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"


def solves(cubes: list[Cube], solutions: list[turnwise.Solution]) -> bool:
    return all(cube.apply(solution).is_solved for cube, solution in zip(cubes, solutions, strict=True))


def test_a_random_cube_gets_at_most_twenty_moves() -> None:
    solution = turnwise.solve(CUBES[0])
    assert CUBES[0].apply(solution).is_solved
    assert solution.length == len(list(solution)) <= 20


def test_the_answer_is_the_commands() -> None:
    command = [sys.executable, "-m", "turnwise", "solve", "--json", "--metric", "qtm", "R2 U F'"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert turnwise.solve("R2 U F'", metric="qtm").as_dict() == json.loads(printed)


def test_options_take_python_values() -> None:
    solution = turnwise.solve(CUBES[1], goal=CUBES[2], moves=["U", "R", "F", "D", "L"], memory="32M")
    assert CUBES[1].apply(solution) == CUBES[2]
    assert "B" not in str(solution)
    timed = turnwise.solve("R U", time=datetime.timedelta(seconds=0.01), max_length=np.int64(5), threads=1)
    assert str(timed) == "U' R'"


def test_big_cubes_have_their_own_methods() -> None:
    assert list(turnwise.methods("5x5x5")) == ["reduction", "phases"]
    assert turnwise.methods("skewb") == {}
    scramble = "Rw U Fw' L2 Uw B Rw2 D"
    assert turnwise.solve(scramble, puzzle="5x5x5").length == 8
    stages = turnwise.solve(scramble, puzzle="5x5x5", method="reduction").stages
    assert stages[0].name == "first centre"


def test_a_methods_stages_join_to_the_solution() -> None:
    solution = turnwise.solve(CUBES[0], method="beginner", explain=True)
    assert "beginner" in turnwise.methods()
    assert all(stage.explanation for stage in solution.stages)
    assert CUBES[0].apply(" ".join(str(stage.moves) for stage in solution.stages)).is_solved


def test_all_lists_every_shortest_solution() -> None:
    solution = turnwise.solve("R2 L2 U2 D2 F2 B2", all=True)
    assert solution.complete
    # The three axes in any order.
    assert len(set(solution.solutions)) == 6


def test_an_endless_list_comes_as_it_is_found() -> None:
    solutions = turnwise.solve_all("F U", goal="eo", max_length=14, memory="32M")
    first = list(itertools.islice(solutions, 3000))
    assert len(set(map(str, first))) == 3000
    assert [solution.length for solution in first] == sorted(solution.length for solution in first)
    listed = turnwise.solve("F U", goal="eo", max_length=14, all=True, n=5).solutions
    assert listed == [solution.alg for solution in first[:5]]
    with pytest.raises(turnwise.NoSolution):
        next(turnwise.solve_all("R U F", max_length=2))


def test_a_solution_in_twizzles_names_still_solves() -> None:
    start = Position("DL DBR", "megaminx")
    solution = turnwise.solve(start, as_="twizzle")
    assert sorted(solution) == ["DR'", "FL'"]
    assert start.apply(solution).is_solved and start.apply(solution.alg).is_solved


def test_a_position_brings_its_puzzle() -> None:
    start = Position("R U' F2", "2x2x2")
    assert start.apply(turnwise.solve(start)) == Position("", "2x2x2")
    with pytest.raises(turnwise.Error, match="of the 2x2x2"):
        turnwise.solve(start, puzzle="skewb")


DIGITS = np.array([["URFDLB".index(letter) for letter in cube.facelets] for cube in CUBES])
COLOURS = np.array(["white", "red", "green", "yellow", "orange", "blue"])


@pytest.mark.parametrize(
    "batch",
    [
        (cube for cube in CUBES),
        np.array([cube.facelets for cube in CUBES]),
        np.array([cube.facelets for cube in CUBES], dtype="S"),
        np.array([list(cube.facelets) for cube in CUBES]),
        DIGITS,
        np.asfortranarray(DIGITS),
        DIGITS.reshape(-1, 6, 3, 3) + 1,
        DIGITS * 40,
        DIGITS.astype(float),
        COLOURS[DIGITS],
        DIGITS.tolist(),
    ],
)
def test_a_batch_is_any_iterable_or_array(batch: list[Cube]) -> None:
    assert solves(CUBES, turnwise.solve_many(batch))


@pytest.mark.parametrize("shape", [(54,), (6, 9), (6, 3, 3)])
def test_a_goal_may_be_stickers(shape: tuple[int, ...]) -> None:
    goal = np.array(list(Cube("U").facelets)).reshape(shape)
    assert {str(turnwise.solve("R", goal=given)) for given in (goal, goal.tolist())} == {"R' U"}
    assert str(turnwise.solve("R", goal=[Cube("F U"), goal])) == "R' U"


@pytest.mark.parametrize(
    ("position", "options", "word"),
    [
        ({face: [face] * 9 for face in "URFDL"}, {}, "for B"),
        (set("URFDLB"), {}, "set"),
        (Cube("R"), {"from_": "moves"}, "from_"),
        ("R", {"from_": "moves", "goal": Cube("U")}, "from_"),
        ("R", {"goal": Position("R", "2x2x2")}, "2x2x2"),
        ("R", {"moves": []}, "list of moves"),
        ("R", {"metric": "qtm", "max_length": "3"}, "max_length"),
    ],
)
def test_nothing_is_taken_for_something_else(position: str, options: dict[str, object], word: str) -> None:
    with pytest.raises(turnwise.Error, match=word):
        turnwise.solve(position, **options)


def test_an_empty_batch_has_no_results_but_its_options_are_checked() -> None:
    assert turnwise.solve_many([]) == turnwise.solve_many(np.empty((0, 54), int)) == []
    with pytest.raises(turnwise.Error, match="metric"):
        turnwise.solve_many([], metric="furlongs")


def test_a_stream_keeps_its_order_and_shares_make_the_whole() -> None:
    texts = [f"(R U){n % 3 + 1} F{n % 2 + 1}" for n in range(130)]
    whole = list(turnwise.solve_each(iter(texts)))
    assert [solution.as_dict()["input"] for solution in whole] == texts
    assert turnwise.solve_many(texts, shard=(2, 3)) == whole[1::3]


def test_a_batch_says_which_position_is_bad() -> None:
    batch = ["R", None, FLIPPED, "\ud800", "U"]
    results = turnwise.solve_many(batch, errors="return")
    assert [getattr(result, "index", None) for result in results] == [None, 1, 2, 3, None]
    assert (results[2].code, str(results[4])) == ("flipped-edge", "U'")
    with pytest.raises(ValueError, match="position 1: "):
        turnwise.solve_many(batch)


def test_a_repair_is_in_the_users_symbols_on_any_puzzle() -> None:
    with pytest.raises(turnwise.Error) as caught:
        turnwise.solve("wwwg wrrr grgg yyyy oooo bbbb", puzzle="2x2x2")
    assert caught.value.repairs[0].typed == "wwww rrrr gggg yyyy oooo bbbb"


def test_an_impossible_cube_carries_its_repairs() -> None:
    with pytest.raises(ValueError) as caught:
        turnwise.check(FLIPPED)
    assert caught.value.code == "flipped-edge"
    assert Cube(caught.value.repairs[0].facelets).is_solved


def test_a_faulty_goal_has_repairs_that_are_not_the_positions() -> None:
    solved = str(Cube())
    with pytest.raises(turnwise.Error) as caught:
        turnwise.solve("R", goal=solved.replace("LB", "LU"))
    assert caught.value.goal_repairs[0].typed == solved
    assert not caught.value.repairs


def test_a_limit_that_cannot_be_met_is_no_solution() -> None:
    with pytest.raises(turnwise.NoSolution) as caught:
        turnwise.solve("R U F", max_length=2)
    assert caught.value.lower_bound == 3


@pytest.mark.parametrize(
    "options",
    [
        {"optimall": True},
        {"max_length": -1},
        {"time": float("nan")},
        {"time": -1},
        {"threads": 0},
        {"memory": "plenty"},
        {"shard": (3, 2)},
        {"puzzle": "no/such.tws"},
        {"explain": True},
    ],
)
def test_a_bad_option_is_an_error(options: dict[str, object]) -> None:
    with pytest.raises(turnwise.Error):
        turnwise.solve("R", **options)


def test_a_seed_fixes_scrambles() -> None:
    scrambles = turnwise.scramble(3, seed=7)
    assert len({Cube(scramble) for scramble in scrambles}) == 3
    assert Cube(turnwise.scramble(seed=7)) == Cube(scrambles[0])


def test_a_scramble_is_of_the_puzzle_asked_for() -> None:
    five = turnwise.Puzzle.parse("5\nA 1 2 3 4 0\nB 1 0 2 3 4\n")
    assert {move[0] for alg in turnwise.scramble(9, puzzle=five, seed=1) for move in alg} == {"A", "B"}
    # No position of the 2x2x2 needs more than 11 moves.
    assert all(len(alg) <= 11 for alg in turnwise.scramble(5, puzzle="2x2x2", seed=1))
    assert turnwise.scramble(set="cll").puzzle.name == "2x2x2"


@pytest.mark.parametrize("puzzle", ["2x2x2", "3x3x3", "4x4x4"])
def test_stickers_may_be_a_list_or_a_dict_of_faces_on_any_cube(puzzle: str) -> None:
    stickers = Position("R", puzzle).facelets
    each = len(stickers) // 6
    faces = {face: list(stickers["URFDLB".index(face) * each :][:each]) for face in "FBUDLR"}
    for given in (list(stickers), faces):
        assert turnwise.check(given, puzzle=puzzle).facelets == stickers
        assert str(turnwise.solve("", goal=given, puzzle=puzzle)) == "R"


def test_a_batch_is_read_from_a_table(tmp_path: Path) -> None:
    table = tmp_path / "solves.csv"
    table.write_text("scramble;solution\nR U F;F' U' R'\nL D B;B' D' L'\n", encoding="utf-16")
    assert turnwise.read_batch(table, "scramble") == ["R U F", "L D B"]
    assert turnwise.read_batch(table, column=2) == ["F' U' R'", "B' D' L'"]
    with pytest.raises(turnwise.Error, match="`scramble`.*`solution`"):
        turnwise.read_batch(table)
    with pytest.raises(turnwise.Error, match="line 2: .*column 3"):
        turnwise.read_batch(table, 3)


def test_a_robot_that_is_ready_gets_its_actions() -> None:
    solution = turnwise.solve("F", robot="flip-and-turn", ready=True, memory="16M")
    assert (str(solution), solution.actions, solution.cost) == (
        "F'",
        ["hold", "flip", "turn-cw", "release"],
        1.6,
    )
    assert turnwise.solve("F").actions is None


def test_a_position_made_by_moves_gets_no_longer_answer() -> None:
    scramble = "Rw U2 Fw' L D Bw2 R' Uw F2 D' Lw2 B Uw' R2 Fw D2 L' Bw' U Rw"
    position = turnwise.Position(scramble, "4x4x4")
    solution = turnwise.solve(position)
    assert solution.length <= 20 and position.apply(solution).is_solved
