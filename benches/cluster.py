"""`turnwise.dask` on a local cluster: two workers beside one, on a batch and on one deep search.

Run it with a Python that has a release build of the package and its `dask` extra.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

from distributed import Client

import harness
import turnwise
import turnwise.dask


def seconds(workers: int, jobs: dict[str, Callable[[], object]]) -> list[float]:
    """How long each job takes on a running cluster, once a first run has loaded its tables."""
    times = []
    with Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        for job in jobs.values():
            job()
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cubes", type=int, default=100_000, help="in the batch")
    parser.add_argument("--depth", type=int, default=16, help="the length of the deep search's scramble")
    parser.add_argument("--memory", default="1500M", help="for each worker")
    options = parser.parse_args()
    cubes = [turnwise.Cube.random(seed).facelets for seed in range(options.cubes)]
    deep = " ".join(list(turnwise.scramble(seed=1))[: options.depth])
    batch = partial(turnwise.dask.solve_many, cubes, memory=options.memory)
    proof = partial(turnwise.dask.solve, deep, all=True, memory=options.memory)
    jobs = {f"{len(cubes)} cubes": batch, f"every shortest solution of {options.depth} moves": proof}
    for name, one, two in zip(jobs, seconds(1, jobs), seconds(2, jobs), strict=True):
        harness.report(f"{name}, two workers", two, one, "one worker")


if __name__ == "__main__":
    main()
