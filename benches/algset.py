"""A shortest alg for every ZBLL case, from an empty cache, beside twsearch on a sample of the cases.

twsearch has no free turns, so it is handed each case with the best turns before and after already
made, which spares it three searches in four. Its time for the set is its time on tables, paid once,
plus its mean search time for each case. Its lengths must agree with ours.
"""

import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

import harness

MEMORY_MB = 2048


def without_first_turn(alg: dict[str, object]) -> str:
    """The moves that count, which are the last ones."""
    return " ".join(str(alg["moves"]).split()[-int(str(alg["length"])) :])


def main() -> None:
    parser = harness.arguments(__doc__, ["twsearch"])
    parser.add_argument("--set", default="zbll", help="a built-in set of the 3x3x3")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--sample", type=int, default=16, help="how many cases twsearch gets")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        limits = ["--threads", options.threads, "--memory", f"{MEMORY_MB}M"]
        ours = harness.run([options.turnwise, "algset", options.set, "--json", *limits], tables=folder)
        algs = [json.loads(line)["algs"][0] for line in ours.stdout.splitlines()]
        mean = sum(alg["length"] for alg in algs) / len(algs)
        job = f"{options.set}, {len(algs)} cases, {options.threads} threads"
        remark = f"mean length {mean:.2f}; peak {ours.peak_bytes / 2**30:.2f} GiB"
        if not options.twsearch:
            harness.report(job, ours.seconds, remark=remark)
            return

        # Evenly spaced by length, since a search takes about 13 times as long for each move more.
        chance = random.Random(options.seed)
        chance.shuffle(algs)
        algs.sort(key=lambda alg: alg["length"])
        count, start = min(options.sample, len(algs)), chance.random()
        sample = [algs[int((start + k) * len(algs) / count)] for k in range(count)]
        puzzle = Path(folder, "cube.tws")
        puzzle.write_text(harness.run([options.turnwise, "group", "export"]).stdout)
        # An alg and its inverse are equally far from solved, so each alg serves as a scramble.
        theirs = harness.run(
            [options.twsearch, "-M", MEMORY_MB, "-t", options.threads, "--nowrite", "-s", puzzle],
            stdin="".join(without_first_turn(alg) + "\n" for alg in sample),
        )

    lengths = [int(depth) for depth in re.findall(r"Found 1 solution max depth (\d+)", theirs.stdout)]
    if lengths != [alg["length"] for alg in sample]:
        sys.exit(f"twsearch found the lengths {lengths} for {sample}")
    tables = re.findall(r"^(?:Filling|Initializing|Demoting).* in ([\d.e+-]+)", theirs.stdout, re.MULTILINE)
    once = sum(map(float, tables))
    whole = once + (theirs.seconds - once) / count * len(algs)
    remark += f"; twsearch ran {theirs.seconds:.0f} s on {count} cases, {once:.0f} s of it on tables"
    harness.report(job, ours.seconds, whole, "twsearch (scaled)", remark)


if __name__ == "__main__":
    main()
