"""What scripts written for the `kociemba` package rely on."""

import re

import pytest

import turnwise.kociemba as kociemba
from turnwise import Cube

CUBE, PATTERN = Cube.random(1), Cube.random(2)


def test_the_result_is_face_turns_between_single_spaces() -> None:
    moves = kociemba.solve(CUBE.facelets)
    assert re.fullmatch(r"[URFDLB]['2]?( [URFDLB]['2]?)*", moves)
    assert CUBE.apply(moves).is_solved


def test_a_line_may_keep_its_end() -> None:
    assert kociemba.solve(Cube("R").facelets + "\r\n") == "R'"


def test_a_pattern_is_reached_within_the_depth() -> None:
    moves = kociemba.solve(cubestring=CUBE.facelets, patternstring=PATTERN.facelets, max_depth=21)
    assert CUBE.apply(moves) == PATTERN
    assert len(moves.split()) <= 21


@pytest.mark.parametrize(
    "arguments",
    [
        ("",),
        ("R U",),
        ("RUF",),
        ("U" * 54,),
        (CUBE.facelets.lower(),),
        ("?" + CUBE.facelets[1:],),
        (CUBE.facelets, "RUF"),
        (CUBE.facelets, ""),
        (Cube("R U F").facelets, None, 2),
    ],
)
def test_what_that_package_refuses_is_a_value_error(arguments: tuple[str, ...]) -> None:
    with pytest.raises(ValueError):
        kociemba.solve(*arguments)
