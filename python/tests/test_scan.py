import numpy as np
import pytest

import turnwise

COLOURS = {
    "U": (235, 235, 230),
    "R": (180, 25, 35),
    "F": (20, 150, 70),
    "D": (235, 215, 30),
    "L": (245, 115, 20),
    "B": (20, 70, 180),
}
SCRAMBLE = "Rw U2 F' L Uw B D' Fw2 R B' Uw' L2 D F Rw' U B2 Fw R'"
STICKERS = turnwise.show(SCRAMBLE, "facelets", puzzle="4x4x4")


def picture(face: str) -> np.ndarray:
    pixels = np.full((200, 260, 3), 25, np.uint8)
    for place, letter in enumerate(face):
        top, left = 24 + 40 * (place // 4), 50 + 40 * (place % 4)
        pixels[top : top + 34, left : left + 34] = COLOURS[letter]
    return pixels


PICTURES = [picture(STICKERS[at : at + 16]) for at in range(0, 96, 16)]


def test_arrays_in_any_order_and_any_way_up_give_a_cube_to_solve() -> None:
    with_alpha = np.dstack([PICTURES[1], np.zeros((200, 260), np.uint8)])
    scan = turnwise.scan(
        [PICTURES[0], np.rot90(PICTURES[4]), PICTURES[5][::-1, ::-1], *PICTURES[2:4], with_alpha]
    )
    assert (scan.puzzle, scan.facelets, scan.is_sure) == ("4x4x4", STICKERS, True)
    assert scan.hold == "the face in photo 1 on top and the face in photo 4 in front"
    assert scan.colours["L"] == "orange" and scan.position == turnwise.Position(SCRAMBLE, puzzle="4x4x4")


def test_readings_may_be_lists_or_arrays() -> None:
    readings = [COLOURS[letter] for letter in STICKERS]
    for rgb in (readings, np.array(readings) / 255, np.array(readings, np.uint8).reshape(6, 4, 4, 3)):
        assert turnwise.scan(rgb=rgb).facelets == STICKERS


@pytest.mark.parametrize(
    ("last", "code"),
    [
        (b"not a picture", "bad-file"),
        (PICTURES[5] / 255, "usage"),
        (np.zeros((99, 99, 3), np.uint8), "no-cube"),
    ],
)
def test_a_bad_photo_is_named(last: object, code: str) -> None:
    with pytest.raises(turnwise.Error, match="photo 6") as caught:
        turnwise.scan([*PICTURES[:5], last])
    assert caught.value.code == code
