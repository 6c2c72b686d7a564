"""Group orders against GAP, the 2x2x2's distances against twsearch, and the lengths of short words."""

import random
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


def words(turnwise: Path, names: list[str], count: int, folder: Path) -> None:
    """The time to build solve3x's table at its default effort, and its words' mean length."""
    for name in names:
        command = [turnwise, "solve3x", GROUPS / name]
        build = harness.run(command, tables=folder)
        solve = harness.run(command, stdin=random_positions(GROUPS / name, count), tables=folder)
        rows = solve.stdout.splitlines()
        mean = statistics.mean(int(row.split()[1]) for row in rows if row.startswith("length:"))
        target = f" (target {WORD_TARGETS[name]})" if name in WORD_TARGETS else ""
        remark = f"mean length {mean:.1f}{target} on {count} positions, solved in {solve.seconds:.2f} s"
        harness.report(f"table of words for {name}", build.seconds, remark=remark)


def big_puzzles(turnwise: Path, folder: Path) -> None:
    """One long scramble of each, from an empty cache."""
    chance = random.Random(1)
    for name, moves in BIG_PUZZLES.items():
        scramble = " ".join(chance.choices(moves.split(), k=1001))
        run = harness.run([turnwise, "solve", "--puzzle", name, scramble], tables=folder / name)
        remark = f"{len(run.stdout.split())} moves, {run.peak_bytes >> 20} MB"
        harness.report(f"random {name}", run.seconds, remark=remark)


def main() -> None:
    """Runs all four parts."""
    parser = harness.arguments(__doc__, ["gap", "twsearch"])
    parser.add_argument("--threads", type=int, default=2, help="for the distance counts")
    parser.add_argument("--positions", type=int, default=40, help="for each mean word length")
    parser.add_argument("--all-files", action="store_true", help="measure words on every group file")
    options = parser.parse_args()
    names = sorted(file.name for file in GROUPS.glob("*.grp")) if options.all_files else list(WORD_TARGETS)
    with tempfile.TemporaryDirectory() as scratch:
        orders(options.turnwise, options.gap)
        pocket_cube(options.turnwise, options.twsearch, options.threads, Path(scratch))
        words(options.turnwise, names, options.positions, Path(scratch))
        big_puzzles(options.turnwise, Path(scratch))


if __name__ == "__main__":
    main()
