"""Group orders against GAP, the 2x2x2's distances against twsearch, and the lengths of short words."""

import argparse
import random
import re
import statistics
import tempfile
from pathlib import Path

import harness

GROUPS = harness.ROOT / "tests/conformance/groups"
WORD_TARGETS = {"cube3.grp": 60, "megaminx.grp": 200, "supercube4.grp": 240}
BIG_PUZZLES = {
    "4x4x4": "U R F D L B Uw Rw Fw",
    "5x5x5": "U R F D L B Uw Rw Fw Dw Lw Bw",
    "megaminx": "U F R BR BL L D B DBL DL DR DBR",
}


def orders(turnwise: Path, gap: Path | None) -> None:
    """Each file's order, start-up included."""
    for line in (GROUPS / "orders.tsv").read_text().splitlines():
        name, order = line.split()
        puzzle = ["--puzzle", GROUPS / name]
        ours = harness.run([turnwise, "group", "order", *puzzle])
        assert ours.stdout.strip() == order, name
        theirs = None
        if gap:
            text = harness.run([turnwise, "group", "export", "--as", "gap", *puzzle]).stdout
            peer = harness.run([gap, "-q", "-b"], stdin=text + "Size(puzzle);\nQUIT;\n")
            assert order in peer.stdout.replace("\\\n", ""), name
            theirs = peer.seconds
        harness.report(f"order of {name}", ours.seconds, theirs, "GAP")


def pocket_cube(turnwise: Path, twsearch: Path | None, threads: int, folder: Path) -> None:
    """The count at every distance, best of three."""
    definition = folder / "2x2x2.tws"
    definition.write_text(harness.run([turnwise, "group", "export", "--puzzle", "2x2x2"]).stdout)
    for metric, flags, last in (("htm", [], "11\t2644"), ("qtm", ["-q"], "14\t276")):
        command = [turnwise, "group", "distances", "--puzzle", "2x2x2", "--metric", metric]
        runs = [harness.run([*command, "--threads", threads]) for _ in range(3)]
        assert runs[0].stdout.strip().endswith(last)
        theirs = None
        if twsearch:
            peer = [twsearch, "-g", "-t", threads, *flags, definition]
            theirs = min(harness.run(peer, cwd=folder).seconds for _ in range(3))
        harness.report(f"2x2x2 distances, {metric}", min(run.seconds for run in runs), theirs, "twsearch")


def random_positions(file: Path, count: int) -> str:
    """Positions by product replacement, which mixes where a random walk on two moves does not."""
    rows = [line.split() for line in file.read_text().splitlines() if line[:1].isalpha()]
    cells = [[int(word) for word in row[1:]] for row in rows] * 5
    chance = random.Random(1)
    total, lines = cells[0], []
    for _ in range(count):
        for _ in range(500):
            a, b = chance.sample(range(len(cells)), 2)
            cells[a] = [cells[b][image] for image in cells[a]]
            total = [cells[a][image] for image in total]
        lines.append(" ".join(map(str, total)))
    return "\n".join(lines) + "\n"


def gap_words(options: argparse.Namespace, file: Path, positions: str) -> str:
    """GAP's mean length on the same positions, by `PreImagesRepresentative`."""
    script = harness.run([options.turnwise, "group", "export", "--as", "gap", "--puzzle", file]).stdout
    script += "free := EpimorphismFromFreeGroup(puzzle);;\n"
    for line in positions.splitlines():
        element = f"PermList({[int(word) + 1 for word in line.split()]})"
        script += f'Print("length ", Length(PreImagesRepresentative(free, {element})), "\\n");\n'
    command = [options.gap, "-q", "-b", "-T", "-o", "2g"]
    done = harness.run(command, stdin=script + "QUIT;\n", limit=options.limit)
    lengths = [int(length) for length in re.findall(r"^length (\d+)$", done.stdout, re.M)]
    if not lengths:
        return f"GAP found no word in {done.seconds:.0f} s and 2 GB"
    return f"GAP {statistics.mean(lengths):.1f} on {len(lengths)}"


def words(options: argparse.Namespace, folder: Path) -> None:
    """The time to build solve3x's table at its default effort, and its words' mean length."""
    for file in sorted(GROUPS.glob("*.grp")):
        command, positions = [options.turnwise, "solve3x", file], random_positions(file, options.positions)
        build = harness.run(command, tables=folder)
        solve = harness.run(command, stdin=positions, tables=folder)
        rows = solve.stdout.splitlines()
        mean = statistics.mean(int(row.split()[1]) for row in rows if row.startswith("length:"))
        target = f" (target {WORD_TARGETS[file.name]})" if file.name in WORD_TARGETS else ""
        remark = f"mean length {mean:.1f}{target} on {options.positions}, solved in {solve.seconds:.2f} s"
        remark += f"; {gap_words(options, file, positions)}" if options.gap else ""
        harness.report(f"table of words for {file.name}", build.seconds, remark=remark)


def big_puzzles(turnwise: Path, folder: Path) -> None:
    """One long scramble of each, from an empty cache."""
    chance = random.Random(1)
    for name, moves in BIG_PUZZLES.items():
        scramble = " ".join(chance.choices(moves.split(), k=1001))
        run = harness.run([turnwise, "solve", "--puzzle", name, scramble], tables=folder / name)
        remark = f"{len(run.stdout.split())} moves, {run.peak_bytes >> 20} MB"
        harness.report(f"random {name}", run.seconds, remark=remark)


def main() -> None:
    parser = harness.arguments(__doc__, ["gap", "twsearch"])
    parser.add_argument("--threads", type=int, default=2, help="for the distance counts")
    parser.add_argument("--positions", type=int, default=20, help="for each mean word length")
    parser.add_argument("--limit", type=float, default=40, help="stop GAP's words after so many seconds")
    parser.add_argument("--only", choices=["orders", "distances", "words", "puzzles"], help="one part alone")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.only in (None, "orders"):
            orders(options.turnwise, options.gap)
        if options.only in (None, "distances"):
            pocket_cube(options.turnwise, options.twsearch, options.threads, folder)
        if options.only in (None, "words"):
            words(options, folder)
        if options.only in (None, "puzzles"):
            big_puzzles(options.turnwise, folder)


if __name__ == "__main__":
    main()
