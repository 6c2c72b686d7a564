"""`scan`: a cube from photos, or from a sensor's readings."""

import importlib
import io
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._errors import Error
from ._positions import Position


@dataclass(frozen=True)
class Scan:
    """A cube that was read from its colours. It can be solved, and is to be trusted if it `is_sure`."""

    puzzle: str
    """Such as `4x4x4`."""
    facelets: str
    """Its stickers, in `URFDLB` order and letters."""
    uncertain: tuple[int, ...]
    """Those that may have another colour, counted from 0."""
    doubts: tuple[str, ...]
    """What is uncertain, in words."""
    alternatives: tuple[str, ...]
    """The stickers of a few other cubes that fit nearly as well."""
    colours: Mapping[str, str] | None
    """The colour that each letter stands for, if they are the usual six."""
    hold: str | None
    """How to hold the cube, unless the faces' order was given."""
    is_ambiguous: bool = False
    """Whether the photos, however well they are read, make more than one solvable cube."""

    @property
    def is_sure(self) -> bool:
        """Whether no other cube comes near to fitting."""
        return not self.uncertain

    @property
    def position(self) -> Position:
        """The cube, for `solve`."""
        return Position(self.facelets, puzzle=self.puzzle)


def _photo(photo: Any) -> _native.Photo:
    if isinstance(photo, str | os.PathLike):
        return _native.Photo.open(photo)
    if isinstance(photo, bytes | bytearray):
        return _native.Photo.decode(bytes(photo))
    if isinstance(photo, io.IOBase):
        return _native.Photo.decode(photo.read())
    if hasattr(photo, "getexif"):  # Pillow's images have no buffer.
        upright = importlib.import_module("PIL.ImageOps").exif_transpose(photo).convert("RGB")
        return _native.Photo.from_pixels(upright.width, upright.height, upright.tobytes())
    try:
        pixels = memoryview(photo)
    except TypeError:
        raise Error(f"expected a path, a file, an image or an array, not {type(photo).__name__}") from None
    shape = pixels.shape or ()
    if len(shape) != 3 or shape[2] not in (3, 4):
        raise Error(f"expected an array of the shape (height, width, 3 or 4), not {shape}")
    if pixels.format != "B":
        raise Error("expected an array of uint8, from 0 to 255")
    return _native.Photo.from_pixels(shape[1], shape[0], pixels.tobytes())


def scan(
    photos: Iterable[Any] | None = None,
    *,
    rgb: Any = None,
    face_order: str | None = None,
    puzzle: str | None = None,
) -> Scan:
    """Reads a cube, from the 2x2x2 to the 7x7x7.

    Args:
        photos: One of each face, in any order and any way up. Each is a path, the bytes of a JPEG, PNG or
            WebP file, a Pillow image, or an array of bytes with the shape (height, width, 3 or 4), red first.
        rgb: Instead, a sensor's red, green and blue for each sticker, as a list or an array.
        face_order: The order of the faces, each upright as in the net. For `rgb` it is `URFDLB` by default.
        puzzle: The cube, such as `4x4x4`, if its size is not to be found out.

    Raises:
        Error: if they show no cube, naming the photo to take again.
    """
    if (photos is None) == (rgb is None) or isinstance(photos, str | bytes | os.PathLike | Mapping):
        raise Error("give either a list of six `photos`, or `rgb`")
    if photos is None:
        try:
            readings = json.dumps(rgb, allow_nan=False, default=lambda array: array.tolist())
        except ValueError:
            raise Error("a reading is not a finite number") from None
        text = _native.scan_readings(readings, face_order, puzzle)
    else:
        read = []
        for number, photo in enumerate(photos, 1):
            try:
                read.append(_photo(photo))
            except Error as error:
                if isinstance(photo, str | os.PathLike):
                    raise
                raise Error(f"photo {number}: {error.message}", error.code) from None
        text = _native.scan_photos(read, face_order, puzzle)
    fields = json.loads(text)
    uncertain, doubts, alternatives = (
        tuple(fields.get(key, ())) for key in ("uncertain", "doubts", "alternatives")
    )
    return Scan(
        fields["puzzle"],
        fields["facelets"],
        uncertain,
        doubts,
        alternatives,
        fields.get("colours"),
        fields.get("hold"),
        fields["ambiguous"],
    )
