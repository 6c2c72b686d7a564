"""Cubes, algs, puzzles, groups and alg sets, against facts that hold without our code."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest

import turnwise
from turnwise import Alg, Cube, Group, Position, Puzzle

FIVE = "Group((1,2,3,4,5), (1,2));"

WITH_STICKERS = [name for name in Puzzle.NAMES if name not in ("square1", "clock")]


def test_cubes_obey_the_group_laws() -> None:
    a, b, c = (Cube.random(seed) for seed in range(3))
    assert (a * b) * c == a * (b * c) != c * b * a
    assert (a * a.inverse()).is_solved
    assert a * Cube("R U") == a.apply("R U")


@pytest.mark.parametrize("name", WITH_STICKERS)
def test_positions_of_every_puzzle_obey_the_group_laws(name: str) -> None:
    a, b = Position("R U", name), Position("U R' U", name)
    assert a * b == Position("R U U R' U", name) != b * a
    assert a.inverse() == Position("U' R'", name)
    assert (a * a.inverse()).is_solved and not a.is_solved
    assert Position(a.facelets, name) == a


def test_a_random_position_is_fixed_by_its_seed() -> None:
    position = Position.random(1, "pyraminx")
    assert position == Position.random(1, "pyraminx") != Position.random(2, "pyraminx")
    assert (position.inverse() * position).is_solved
    assert Position.random(1) == Cube.random(1)


def test_stickers_that_hide_which_piece_is_which_have_no_inverse() -> None:
    with pytest.raises(turnwise.Error, match="alike"):
        Position(Position("Rw U", "4x4x4").facelets, "4x4x4").inverse()


def test_a_cube_is_multiplied_as_it_is_held() -> None:
    turned = Cube("R").apply("x M U")
    assert turned * Cube("F") == Cube(turned.facelets) * Cube("F") == turned.apply("F")
    assert turned.inverse() == Cube(turned.facelets).inverse()


def test_algs_index_and_slice_by_their_moves() -> None:
    alg = Alg("[R, U] DL2", "megaminx")
    assert (alg[0], alg[-1], alg[2:]) == ("R", "DL2", Alg("R' U' DL2", "megaminx"))
    assert list(reversed(alg)) == list(alg[::-1])
    with pytest.raises(IndexError):
        alg[5]


def test_a_puzzle_files_notes_are_logged_once(caplog: pytest.LogCaptureFixture) -> None:
    moves = "Move A\nP\n2 1 3\nEnd\nMove B\nP\n1 3 2\nEnd\nForbiddenPairs\nA B\nEnd\n"
    puzzle = Puzzle.parse("Name three\nSet P 3 1\nSolved\nP\n1 2 3\nEnd\n" + moves)
    pickle.loads(pickle.dumps(puzzle))
    assert caplog.messages == puzzle.notes and "ForbiddenPairs" in puzzle.notes[0]


def test_a_set_brings_the_puzzle_file_that_it_names(tmp_path: Path) -> None:
    (tmp_path / "five.g").write_text("a := (1,2,3,4,5); b := (1,2); G := Group(a, b);")
    (tmp_path / "swap.toml").write_text('format = 1\npuzzle = "five.g"\ngenerators = ["b"]\n')
    scramble = pickle.loads(pickle.dumps(turnwise.scramble(set=tmp_path / "swap.toml")))
    assert scramble.puzzle == Puzzle(tmp_path / "five.g")
    assert scramble.equal("b")


def test_alg_verbs() -> None:
    sexy = Alg("[R, U]")
    assert (sexy.order(), len(sexy), Alg("R2 M").length("qtm")) == (6, 4, 4)
    assert (sexy * 6).equal("")
    assert Alg(list(sexy)) == sexy.expand()
    assert not (sexy + sexy.invert()).simplify()
    assert sexy.mirror().equal("L' U' L U")
    assert Alg(sexy.show("flubrd"), from_="flubrd").equal(sexy)


def test_a_bad_alg_is_located() -> None:
    with pytest.raises(turnwise.Error) as caught:
        Alg("R U Q")
    assert caught.value.span == (4, 5)
    with pytest.raises(turnwise.Error):
        Alg("(" * 100_000)


@pytest.mark.parametrize("name", WITH_STICKERS)
def test_a_position_reads_back_and_draws_itself(name: str) -> None:
    position = Position("R U", name)
    assert Position(str(position), name) == position != Position("", name)
    assert position.apply("U' R'") == Position("", name)
    assert ElementTree.fromstring(position._repr_svg_()).tag.endswith("svg")


def test_values_pickle() -> None:
    for value in [Cube.random(1), Alg("[R, U]2"), Position("R", "skewb"), turnwise.solve("R U")]:
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, type(copy), hash(copy)) == (value, type(value), hash(value))
    assert pickle.loads(pickle.dumps(Group(moves=["R2", "U2"]))).order() == 12
    (error,) = turnwise.solve_many(["UF" + Cube().facelets[2:]], errors="return")
    assert error.repairs
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


def test_a_puzzle_pickles_without_its_file(tmp_path: Path) -> None:
    path = tmp_path / "five.g"
    path.write_text(FIVE, encoding="utf-16")
    saved = pickle.dumps(Position("(1,3)", path))
    path.unlink()
    position = pickle.loads(saved)
    assert Group(position.puzzle).order() == 120
    assert position.apply(turnwise.solve(position)) == Position("", position.puzzle)


def test_published_group_facts() -> None:
    assert Group().order() == 43_252_003_274_489_856_000
    assert Group().distances(max_length=3) == [1, 18, 243, 3240]
    two = Group(moves="R,U")
    assert two.random(1) in two
    assert "F" not in two
    assert Group(Puzzle.parse(two.export("gap"))).order() == 73_483_200


def test_found_algs_move_few_pieces() -> None:
    algs = Group(moves="R,U,D").find_algs(2, max_length=8)
    assert [(len(alg), alg.order()) for alg in algs] == [(8, 3), (8, 3)]


def test_an_alg_solves_its_case() -> None:
    (case,) = sheet = turnwise.algset("pll", case="Aa", memory="64M")
    assert sheet["Aa"].algs[0].length == 9
    assert Cube(case.facelets).apply(str(case.algs[0])).is_solved
    assert len(turnwise.algset("oll", list=True)) == 57
    with pytest.raises(turnwise.Error, match="--colour"):
        turnwise.algset("pll", colour="red")


def test_stickers_are_an_alg_only_if_they_are_said_to_be() -> None:
    stickers = turnwise.Cube("R").facelets
    with pytest.raises(turnwise.Error, match="stickers"):
        turnwise.Alg(stickers)
    alg = turnwise.Alg(stickers, from_="standard")
    assert len(alg) == 54
    assert alg == alg.expand() == alg[:] == alg + "" == turnwise.Alg(alg) == pickle.loads(pickle.dumps(alg))


@pytest.mark.parametrize("event", ["sq1", "clock"])
def test_an_event_scramble_is_solved_and_drawn(event: str) -> None:
    scramble = turnwise.scramble(event=event, seed=1)
    position = Position(scramble)
    assert position.apply(turnwise.solve(position)).is_solved and not position.is_solved
    assert ElementTree.fromstring(position._repr_svg_()).tag.endswith("svg")
    assert str(scramble) in turnwise.scramble_sheet(2, event=event, seed=1)
