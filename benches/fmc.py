"""Fewest moves on one thread: step lists beside nissy 2 and cubelib, insertions beside insertionfinder.

Times are of whole processes, with tables on disk, but those of nissy and cubelib leave out their start-up.
`--cubelib` is a program round that library, which reads lines of `STEP MOST SCRAMBLE` and ends each list
with a `#`.
"""

import json
import random
import re
import statistics
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

import harness

TURNS = [face + amount for face in "URFDLB" for amount in ["", "2", "'"]]
# What is taken out of a solution to make a skeleton.
CYCLES = ["R U R' D R U' R' D'", "L' U R U' L U R' U'", "R2 U F B' R2 F' B U R2", "R L' U2 R' L F2"]


def ours(options: Namespace, *arguments: object) -> tuple[float, list[dict[str, Any]]]:
    run = harness.run([options.turnwise, "fmc", *arguments, "--json", "--threads", 1], tables=options.tables)
    return run.seconds, [json.loads(line) for line in run.stdout.splitlines()]


def unordered(line: str) -> tuple[str, ...]:
    """Each side's moves, with opposite faces in one order."""
    sides = re.sub(r"\(.*?\)", "", line), " ".join(re.findall(r"\((.*?)\)", line))
    return tuple(re.sub(r"(D\S?) (U\S?)|(L\S?) (R\S?)|(B\S?) (F\S?)", swapped, it.strip()) for it in sides)


def swapped(match: re.Match[str]) -> str:
    return " ".join(reversed(match[0].split()))


def sequence(draw: random.Random, turns: list[str], length: int) -> list[str]:
    moves: list[str] = []
    while len(moves) < length:
        turn = draw.choice(turns)
        if not moves or "URFDLB".index(turn[0]) % 3 != "URFDLB".index(moves[-1][0]) % 3:
            moves.append(turn)
    return moves


def first_done(lines: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """The lines on one side alone that do not go on after their step is done, as ours never do."""
    sides = {line: line[0].split() + line[1].split() for line in lines if bool(line[0]) != bool(line[1])}

    def goes_on(line: tuple[str, ...], moves: list[str]) -> bool:
        starts = (" ".join(moves[:count]).rstrip("'") for count in range(1, len(moves)))
        return any(((start, "") if line[0] else ("", start)) in lines for start in starts)

    return {line for line, moves in sides.items() if not goes_on(line, moves)}


def steps(options: Namespace, peer: str, program: Path) -> None:
    """All lines with a switch. nissy takes minutes on a random cube, so its scrambles are short."""
    draw = random.Random(1)
    for step, nissy_step, faces, limits in [
        ("eo:fb", "eofb", "URFDLB", (5, 6)),
        ("dr:ud", "drud-eofb", "URDL", (6, 8)),
        ("htr", "htr", "UD", (7, 10)),
    ]:
        most, turns = limits[peer == "cubelib"], [it for it in TURNS if it[0] in faces or "2" in it]
        scrambles = [" ".join(sequence(draw, turns, most if peer == "nissy" else 25)) for _ in range(20)]
        wanted = ["--to", step, "--switch", "during", "--max-length", most]
        runs = [ours(options, "steps", scramble, *wanted) for scramble in scrambles]
        own = [{unordered(it["moves"]) for it in lines} - {("", "")} for _, lines in runs]
        request = f"solve {nissy_step} -N -M {most} -p" if peer == "nissy" else f"{step} {most}"
        start = min(harness.run([program], stdin=f"{request} R2\n").seconds for _ in range(2))
        run = harness.run([program], stdin="".join(f"{request} {it}\n" for it in ["R2", *scrambles]))
        texts = run.stdout.removeprefix("nissy-# ").replace("nissy-", "").split("#")[1:]
        lists = [set(map(unordered, it.strip().splitlines())) - {("", "")} for it in texts]
        pairs = list(zip(own, lists, strict=False))
        if peer == "cubelib":
            pairs = [(first_done(a), first_done(b)) for a, b in pairs]
        same, within = sum(a == b for a, b in pairs), sum(a >= b for a, b in pairs)
        remark = f"worst {max(it[0] for it in runs):.3f} s; {same} lists are the same, {within} have all"
        seconds = statistics.mean(it[0] for it in runs)
        harness.report(step, seconds, (run.seconds - start) / len(scrambles), peer, remark)


def skeleton(draw: random.Random, cycles: int) -> tuple[str, str]:
    """A scramble, and 20 moves that solve all of it but some cycles."""
    moves = sequence(draw, TURNS, 20)
    undone = [it if "2" in it else it[0] if "'" in it else it + "'" for it in reversed(moves)]
    for _ in range(cycles):
        undone.insert(draw.randrange(len(undone)), draw.choice(CYCLES))
    return " ".join(undone), " ".join(moves)


def insertions(options: Namespace) -> None:
    draw, times, peer_times, gains = random.Random(1), [], [], []
    ours(options, "insert", CYCLES[0], "--skeleton", "")
    for index in range(options.skeletons):
        scramble, moves = skeleton(draw, 1 + index % 3)
        seconds, [found] = ours(options, "insert", scramble, "--skeleton", moves)
        times.append(seconds)
        if options.finder:
            command = [options.finder, "--solve", "--all-algs", "--algs-dir", options.algs, "--json"]
            run = harness.run(command, stdin=f"{scramble}\n{moves}\n")
            peer_times.append(run.seconds)
            gains.append(json.loads(run.stdout)["fewest_moves"] - found["length"])
    shorter, longer = sum(it > 0 for it in gains), sum(it < 0 for it in gains)
    remark = f"worst {max(times):.2f} s; {shorter} shorter and {longer} longer of {len(gains)}"
    peer = statistics.mean(peer_times) if peer_times else None
    harness.report("insertions", statistics.mean(times), peer, "insertionfinder", remark)


def main() -> None:
    parser = harness.arguments(__doc__, ["nissy", "cubelib", "finder", "algs", "tables"])
    parser.add_argument("parts", nargs="*", default=["steps", "insert", "solve"])
    parser.add_argument("--skeletons", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.tables = options.tables or Path(scratch)
        command = [options.turnwise, "scramble", "--event", "333fm", "-n", 20, "--seed", 1]
        scrambles = harness.run(command, tables=options.tables).stdout.splitlines()
        for peer, program in [("nissy", options.nissy), ("cubelib", options.cubelib)]:
            if program and "steps" in options.parts:
                steps(options, peer, program)
        if "insert" in options.parts:
            insertions(options)
        if "solve" in options.parts:
            runs = [ours(options, "solve", scramble) for scramble in scrambles]
            lengths = [found["length"] for _, [found] in runs]
            remark = f"{statistics.mean(lengths):.2f} moves, worst {max(lengths)}"
            harness.report("whole solutions", statistics.mean(it[0] for it in runs), remark=remark)


if __name__ == "__main__":
    main()
