"""The values that options take."""

import os
from collections.abc import Sequence
from typing import Literal

Path = str | os.PathLike[str]
Moves = str | Sequence[str]

Metric = Literal["htm", "qtm", "stm", "axial", "twist"]
Form = Literal["moves", "twizzle", "facelets", "reid", "flubrd", "digicube", "cubex", "array"]
"""A notation that a position is read in."""
ShowForm = Literal[
    "net", "facelets", "reid", "digicube", "cubex", "cycles", "svg", "twizzle", "link", "array"
]
Notation = Literal["standard", "twizzle", "flubrd", "digicube", "cubex"]
"""A notation for algs."""
MoveNames = Literal["standard", "twizzle"]
Plane = Literal["lr", "ud", "fb"]
ExportForm = Literal["tws", "grp", "gap"]
Errors = Literal["raise", "return"]
