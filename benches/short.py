"""Short solutions of random cubes, beside rob-twophase, min2phase and an earlier release.

rob-twophase must have built its tables in the folder that holds its binary. Its time is the sum of
its own per-cube times, so its start-up is left out, and ours is the whole process.
"""

import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cubes
import harness

# min2phase is a library, so it needs a few lines to call it.
MIN2PHASE_MAIN = """
public class Cold {
    public static void main(String[] cube) {
        System.out.println(new cs.min2phase.Search().solution(cube[0], 20, 100000000, 0, 0));
    }
}
"""


@contextmanager
def rob_process(binary: Path, options: Sequence[str], cwd: Path) -> Iterator[subprocess.Popen[str]]:
    """rob-twophase once it is ready. It does not exit at the end of its input."""
    command = [str(binary.resolve()), "-t", "1", *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, cwd=cwd, env=harness.environment(), text=True
    ) as process:
        try:
            assert process.stdout
            next(line for line in process.stdout if line.startswith("Ready"))
            yield process
        finally:
            process.kill()


def rob(binary: Path, options: Sequence[str], positions: Sequence[str]) -> tuple[float, float]:
    """Its mean seconds and mean length."""
    seconds, lengths = [], []
    with rob_process(binary, options, binary.parent) as process:
        assert process.stdin and process.stdout
        for position in positions:
            print("solve", position, file=process.stdin, flush=True)
            for line in process.stdout:
                if line.startswith("Ready"):
                    break
                if line.rstrip().endswith("ms"):
                    seconds.append(float(line.rstrip()[:-2]) / 1000)
                elif line.rstrip().endswith(")"):
                    lengths.append(int(line.rstrip()[:-1].rpartition("(")[2]))
    return statistics.mean(seconds), statistics.mean(lengths)


def main() -> None:
    parser = harness.arguments(__doc__, ["rob", "rob-axial", "min2phase", "release"])
    parser.add_argument("jobs", nargs="*", default=["build", "speed", "cold", "robots"])
    parser.add_argument("--tables", type=Path, help="keep our tables here")
    parser.add_argument(
        "--peer-share", type=int, default=1, metavar="N", help="give rob-twophase every Nth cube"
    )
    parser.add_argument(
        "--rounds", type=int, default=1, help="repeat `speed`, each time with other such cubes"
    )
    parser.add_argument("--timed-cubes", type=int, default=1000)
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp())
    tables = options.tables or scratch / "tables"
    positions = cubes.random(200_000)

    def ours(
        *words: object, count: int = 0, folder: Path = tables, binary: Path = options.turnwise, simd: str = ""
    ) -> harness.Run:
        batch = ["--batch", cubes.write(scratch, positions[:count])] if count else []
        memory = [] if "--memory" in words else ["--memory", "1500M"]
        return harness.run([binary, *words, *batch, *memory], tables=folder, env={"TURNWISE_SIMD": simd})

    def released(*words: object, count: int) -> harness.Run:
        folder = tables.with_name(f"{tables.name}-release")
        ours("tables", "build", "short", folder=folder, binary=options.release)
        return ours(*words, count=count, folder=folder, binary=options.release)

    if "build" in options.jobs:
        built, theirs = ours("tables", "build", "short", "--threads", 1, folder=scratch / "built"), None
        if options.rob:
            start = time.perf_counter()
            with rob_process(options.rob, [], scratch):
                theirs = time.perf_counter() - start
        harness.report("building the large tier, one thread", built.seconds, theirs, "rob-twophase")

    if "speed" in options.jobs:
        ours("tables", "build", "short")
        for most, count in [(20, 200_000), (19, 4000)]:
            words = ["solve", "--max-length", most, "--threads"]
            rounds: dict[str, list[float]] = defaultdict(list)
            for number in range(options.rounds):
                one, two = (ours(*words, threads, count=count) for threads in (1, 2))
                assert one.stdout == two.stdout, "the answers depend on the threads"
                rounds["ours"].append(one.seconds / count)
                rounds["two threads"].append(two.seconds / count)
                rounds["AVX2"].append(ours(*words, 1, count=count, simd="avx2").seconds / count)
                if options.rob:
                    sample = positions[number % options.peer_share : count : options.peer_share]
                    limits = ["-l", str(most), "-m", "100000"]
                    rounds["rob-twophase"].append(rob(options.rob, limits, sample)[0])
                if options.release:
                    rounds["the release"].append(released(*words, 1, count=count).seconds / count)
            own = rounds.pop("ours")
            remark = f"worst round {max(own):.4g} s; peak {one.peak_bytes >> 20} MiB"
            harness.report(f"at most {most} moves, a cube", statistics.mean(own), remark=remark)
            for name, other in rounds.items():
                ratios = [theirs / mine for theirs, mine in zip(other, own, strict=True)]
                remark = f"by round {min(ratios):.3g} to {max(ratios):.3g}"
                harness.report("  beside", statistics.mean(own), statistics.mean(other), name, remark)

    if "cold" in options.jobs:
        runs = [ours("solve", cube, folder=scratch / f"cold-{cube}").seconds for cube in positions[:10]]
        theirs = None
        if options.min2phase:
            (scratch / "Cold.java").write_text(MIN2PHASE_MAIN)
            harness.run(["javac", "-cp", options.min2phase, scratch / "Cold.java"])
            java = ["java", "-cp", f"{options.min2phase}:{scratch}", "Cold"]
            theirs = statistics.mean(harness.run([*java, cube]).seconds for cube in positions[:10])
        harness.report("one cube from an empty folder", statistics.mean(runs), theirs, "min2phase")

    if "robots" in options.jobs:
        count = options.timed_cubes
        timed = ["solve", "--json", "--time", "10ms", "--threads", 1]
        if options.release:
            mean = statistics.mean(cubes.lengths(released(*timed, count=count).stdout))
            print(f"mean length in 10 ms, the release: {mean:.2f}", flush=True)
        for name, limits, peer in [
            ("htm", [], options.rob),
            ("five faces", ["--moves", "U,R,F,D,L"], None),
            ("qtm", ["--metric", "qtm"], None),
            ("axial", ["--metric", "axial"], options.rob_axial),
            ("htm in 64M", ["--memory", "64M"], None),
        ]:
            ours("tables", "build", "short", *limits)
            run = ours(*timed, *limits, count=count)
            row = f"mean length in 10 ms, {name}: {statistics.mean(cubes.lengths(run.stdout)):.2f}"
            row += f"; {1000 * run.seconds / count:.2f} ms a cube with start-up"
            if peer:
                row += f"; rob-twophase {rob(peer, ['-m', '10'], positions[:count])[1]:.2f}"
            print(row, flush=True)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
