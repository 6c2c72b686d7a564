"""The general search beside twsearch and ACube 4: whole processes, each from an empty cache.

twsearch reads the file that `turnwise group export` writes. Both must give the same lengths and,
where all solutions are listed, the same counts; a peer that is stopped is held to the answers it
gave. --acube is a folder of ACube 4's compiled classes.
"""

import argparse
import json
import random
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import Run, arguments, report, run

FACES = "U,R,F,D,L,B"
STOPPED = "; the peer was stopped at --limit, so the ratio is at least this"


@dataclass(frozen=True)
class Case:
    """Some positions to solve in one way."""

    name: str
    scrambles: list[str]
    moves: str
    puzzle: str = "3x3x3"
    goal: str = "solved"
    metric: str = "htm"
    every: bool = False
    # For twsearch: by orbit, the two rows of the goal.
    rows: dict[str, tuple[str, str]] = field(default_factory=dict)


def scrambles(axes: str, length: int, count: int, seed: int, turns: str = " 2 '") -> list[str]:
    """Random sequences, never twice running on one axis. `axes` is like `U,D R,L`."""
    source = random.Random(seed)
    groups = [axis.split(",") for axis in axes.split()]
    lines = []
    for _ in range(count):
        words, last = [], None
        for _ in range(length):
            last = source.choice([group for group in groups if group is not last])
            words.append(source.choice(last) + source.choice(turns.split(" ")))
        lines.append(" ".join(words))
    return lines


def last_layers(algs: list[str], count: int, seed: int) -> list[str]:
    """Random last-layer cases, as products of algs that keep the first two layers."""
    source = random.Random(seed)
    return [" ".join(source.choices([*algs, "U"], k=12)) for _ in range(count)]


def cases(seed: int, full: bool) -> list[Case]:
    cube, more = "U,D R,L F,B", int(full)
    sunes = ["R U R' U R U2 R'", "R U2 R2 U' R2 U' R2 U2 R"]
    with_f = [*sunes, "F R U R' U' F'", "R U R' U' R' F R F'"]
    two_layers = {
        "EDGES": ("1 1 1 1 2 3 4 5 6 7 8 9", "? ? ? ? 0 0 0 0 0 0 0 0"),
        "CORNERS": ("1 1 1 1 2 3 4 5", "? ? ? ? 0 0 0 0"),
    }
    domino = {
        "EDGES": ("1 1 1 1 1 1 1 1 2 2 2 2", "0 0 0 0 0 0 0 0 0 0 0 0"),
        "CORNERS": ("1 1 1 1 1 1 1 1", "0 0 0 0 0 0 0 0"),
    }
    stm = 12 + 2 * more
    return [
        Case("<R,U> last layers, all shortest", last_layers(sunes, 5000, seed), "R,U", every=True),
        Case("<R,U,F> last layers, all shortest", last_layers(with_f, 10, seed), "R,U,F", every=True),
        Case(
            f"{stm} moves in stm",
            scrambles("U,D,E R,L,M F,B,S", stm, 1, seed),
            FACES + ",M,E,S",
            metric="stm",
        ),
        Case(
            "first two layers", scrambles(cube, 25, 2 + 6 * more, seed), FACES, goal="f2l:d", rows=two_layers
        ),
        Case("domino reduction", scrambles(cube, 25, 2000, seed), FACES, goal="dr:ud", rows=domino),
        Case("Megaminx <R,U>", scrambles("R U", 30, 4 + 20 * more, seed, " 2 2' '"), "R,U", "megaminx"),
        Case(
            f"4x4x4, {11 + more} moves",
            scrambles("U,D,Uw R,L,Rw F,B,Fw", 11 + more, 4, seed),
            FACES + ",Uw,Rw,Fw",
            "4x4x4",
        ),
    ]


def with_slices(text: str) -> str:
    """Adds the slices as the centres see them, so that a cube may end held in any way."""
    blocks = dict(re.findall(r"^Move (\S+)\n(.*?)^End", text, re.M | re.S))

    def orbits(face: str) -> dict[str, list[list[int]]]:
        rows = blocks[face].splitlines()
        return {rows[i]: [[int(n) for n in row.split()] for row in rows[i + 1 : i + 3]] for i in (0, 3)}

    for name, (face, opposite) in {"M": "RL", "E": "UD", "S": "BF"}.items():
        text += f"\nMove {name}\n"
        for orbit, (places, twists) in orbits(face).items():
            others, turns = orbits(opposite)[orbit]
            ways = 2 if len(places) == 12 else 3
            pieces = [others.index(piece) + 1 for piece in places]
            total = [(twist - turns[piece - 1]) % ways for twist, piece in zip(twists, others, strict=True)]
            text += f"{orbit}\n{' '.join(map(str, pieces))}\n{' '.join(map(str, total))}\n"
        text += "End\n"
    return text


def puzzle_file(options: argparse.Namespace, case: Case) -> str:
    moves = FACES if case.metric == "stm" else case.moves
    text = run([options.turnwise, "group", "export", "--puzzle", case.puzzle, "--moves", moves]).stdout
    for orbit, rows in case.rows.items():
        text = re.sub(rf"^{orbit}\n.*\n.*\n", "\n".join([orbit, *rows, ""]), text, count=1, flags=re.M)
    return with_slices(text) if case.metric == "stm" else text


def ours(options: argparse.Namespace, case: Case, folder: str) -> tuple[Run, list[tuple[int, int]]]:
    lines = case.scrambles
    if case.metric == "stm":
        seen = {"M": "(R L')", "E": "(U D')", "S": "(B F')"}
        lines = [re.sub("[MES]", lambda letter: seen[letter[0]], line) for line in lines]
    command = [options.turnwise, "solve", "--batch", "-", "--json", "--all" if case.every else "--optimal"]
    command += ["--puzzle", case.puzzle, "--moves", case.moves, "--goal", case.goal, "--metric", case.metric]
    command += ["--threads", options.threads, "--memory", "2G"]
    done = run(command, stdin="\n".join(lines) + "\n", tables=folder)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    lists = [answer.get("solutions", [answer]) for answer in answers]
    lengths = [first["length"] if isinstance(first, dict) else len(first.split()) for first, *_ in lists]
    return done, list(zip(lengths, map(len, lists), strict=True))


def twsearch(options: argparse.Namespace, case: Case, folder: str) -> tuple[Run, list[tuple[int, int]]]:
    path = Path(folder, "puzzle.tws")
    path.write_text(puzzle_file(options, case))
    command = [options.twsearch, "-M", 2048, "-t", options.threads, "--nowrite", "--cachedir", folder, "-s"]
    command += [*["--alloptimal"] * case.every, path]
    done = run(command, stdin="\n".join(case.scrambles) + "\n", limit=options.limit)
    answers = []
    for part in re.split(r"^Found \d+ solution.*$", done.stdout, flags=re.M)[:-1]:
        found = re.findall(r"^ (.*)$", part, re.M)
        answers.append((len(found[0].split()), len(found) if case.every else 1))
    return done, answers


def beside_twsearch(options: argparse.Namespace) -> None:
    ratios = []
    for case in cases(options.seed, options.full):
        if options.only not in case.name:
            continue
        with tempfile.TemporaryDirectory() as folder:
            own, answers = ours(options, case, folder)
            peer, theirs = twsearch(options, case, folder) if options.twsearch else (None, answers)
        if peer and peer.stopped:
            theirs += answers[len(theirs) :]
        if theirs != answers:
            sys.exit(f"{case.name}: lengths and counts differ: {answers} against {theirs}")
        remark = f"{len(answers)} positions, mean length {statistics.mean(a[0] for a in answers):.1f}"
        remark += f"; CPU {own.cpu_seconds:.3g} s" + (f" against {peer.cpu_seconds:.3g} s" if peer else "")
        remark += STOPPED if peer and peer.stopped else ""
        report(case.name, own.seconds, peer and peer.seconds, "twsearch", remark)
        ratios += [peer.seconds / own.seconds] if peer else []
    if ratios:
        print(f"geometric mean of the ratios to twsearch: {statistics.geometric_mean(ratios):.3g}")


def acube(options: argparse.Namespace, metric: str, line: str, spelled: str, folder: Path) -> Run:
    cube = spelled.format(U="UFR URB UBL ULF", D="DRF DFL DLB DBR", A="@? @? @? @?")
    # With exactly the 27 usual turns, ACube 4 spends minutes on a table of redundant sequences. A
    # 28th that shortens nothing (e2 is U2 D2) has it make a shallower one at once.
    turns = "D* F* B* L* R*" if line.startswith("370") else "U* D* F* B* L* R* E* S* M* e2"
    (folder / "script").write_text(f"1: {cube}\n3: {turns}\n4: {metric}tm\n7\n\n0\n")
    command = ["java", "-Xmx2g", "-cp", options.acube.resolve(), "acube.console.ACube", "script"]
    done = run(command, cwd=folder, limit=options.limit)
    # It goes on after a bad line, with the cube that it had before.
    if done.stderr.startswith(("Error", "Problem", "Unrecognized")):
        sys.exit(f"ACube 4 refused {cube}: {done.stderr}")
    return done


def beside_acube(options: argparse.Namespace) -> None:
    """The manual's examples, less the one with free turns, which ACube 4 cannot state."""
    examples = [
        ("q", "? ? ? ? !! -? -? -? ? !!", "? ? ? ? DF DR DB DL FR FL BR BL -? -? -? ? DRF DFL DLB DBR"),
        ("s", "! ! ! ! ! ! ! ! -! -! -! -! !!", "UF UR UB UL DF DR DB DL RF LF RB LB {U} {D}"),
        ("s", "? ? ? ? !! -! -! -! !!", "? ? ? ? DF DR DB DL FR FL BR BL RUF BUR LUB ULF {D}"),
        ("f", "! ! ! ! @? @? @? @? !! +! ! ! ! @??", "UF UR UB UL {A} FR FL BR BL FRU URB UBL ULF {A}"),
        (
            "f",
            "370 UL UF UR UB !! ULF UFR URB UBL !!",
            "UL UF UR UB DF DR DB DL FR FL BR BL ULF UFR URB UBL {D}",
        ),
    ]
    for metric, line, spelled in examples:
        name = f"acube {metric} {line}"
        if options.only not in name:
            continue
        with tempfile.TemporaryDirectory() as folder:
            own = run([options.turnwise, "acube", "o", metric], stdin=line + "\n", tables=folder)
            peer = acube(options, metric, line, spelled, Path(folder)) if options.acube else None
        remark = own.stdout.splitlines()[-1]
        if peer and peer.stopped:
            remark += STOPPED
        elif peer:
            lengths = [re.findall(rf"(\d+){metric}[*,]", done.stdout)[-1:] for done in (own, peer)]
            if lengths[0] != lengths[1]:
                sys.exit(f"{name}: lengths differ: {lengths[0]} against {lengths[1]}")
        report(name, own.seconds, peer and peer.seconds, "ACube 4", remark)


def crosses(options: argparse.Namespace) -> None:
    lines = "\n".join(scrambles("U,D R,L F,B", 20, 10_000, options.seed)) + "\n"
    common = ["--batch", "-", "--json", "--threads", options.threads]
    with tempfile.TemporaryDirectory() as folder:
        solving = run([options.turnwise, "solve", "--goal", "cross:d", *common], stdin=lines, tables=folder)
        reading = run([options.turnwise, "check", *common[:3]], stdin=lines, tables=folder)
    report(
        "10,000 shortest crosses", solving.seconds, remark=f"`check` on them takes {reading.seconds:.3g} s"
    )


def main() -> None:
    parser = arguments(__doc__, ["twsearch", "acube"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run the cases whose names contain this")
    parser.add_argument("--full", action="store_true", help="deeper cases, which take twsearch many minutes")
    parser.add_argument("--limit", type=float, default=45, help="stop a peer after so many seconds")
    options = parser.parse_args()
    beside_twsearch(options)
    beside_acube(options)
    if options.only in "crosses":
        crosses(options)


if __name__ == "__main__":
    main()
