"""A workbench and very fast solver for the Rubik's cube and every other permutation puzzle.

Functions and their options have the names of the `turnwise` command's.

>>> import turnwise
>>> print(turnwise.solve("R U F2"))
F2 U' R'
"""

import os as _os

from . import _native, fmc
from ._algs import Alg
from ._algsets import AlgSheet, Case, CaseAlg, algset, algsets
from ._commands import (
    Checked,
    check,
    goals,
    methods,
    prepare,
    read_batch,
    scramble,
    scramble_sheet,
    show,
    solve,
    solve_all,
    solve_each,
    solve_many,
)
from ._errors import Error, NoSolution, Repair
from ._groups import Group
from ._positions import Cube, Position
from ._puzzle import Puzzle
from ._scan import Scan, scan
from ._solution import Solution, Stage
from ._words import Form, Metric, Notation, ShowForm

__version__: str = _native.VERSION
__all__ = [
    "Alg",
    "AlgSheet",
    "Case",
    "CaseAlg",
    "Checked",
    "Cube",
    "Error",
    "Form",
    "Group",
    "Metric",
    "NoSolution",
    "Notation",
    "Position",
    "Puzzle",
    "Repair",
    "Scan",
    "ShowForm",
    "Solution",
    "Stage",
    "algset",
    "algsets",
    "check",
    "fmc",
    "goals",
    "methods",
    "prepare",
    "read_batch",
    "scan",
    "scramble",
    "scramble_sheet",
    "show",
    "solve",
    "solve_all",
    "solve_each",
    "solve_many",
]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(before=_native.before_fork, after_in_child=_native.after_fork)
