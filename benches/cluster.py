"""`turnwise.dask` on a local cluster: two workers beside one, on batches and on one deep search.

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


def timed(workers: int, jobs: dict[str, Callable[[], object]]) -> list[tuple[float, object]]:
    """Each job's seconds and result on a running cluster, once a first run has loaded its tables."""
    runs = []
    with Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        for job in jobs.values():
            job()
            start = time.perf_counter()
            result = job()
            runs.append((time.perf_counter() - start, result))
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cubes", type=int, default=100_000, help="in the batch of at most 20 moves")
    parser.add_argument("--hard", type=int, default=4000, help="in the batch of at most 19 moves")
    parser.add_argument("--depth", type=int, default=17, help="of the deep search")
    parser.add_argument("--memory", default="1500M", help="for each worker")
    options = parser.parse_args()
    cubes = [turnwise.Cube.random(seed).facelets for seed in range(max(options.cubes, options.hard))]
    deep = " ".join(list(turnwise.scramble(seed=1))[: options.depth])
    batch = partial(turnwise.dask.solve_many, memory=options.memory)
    search = partial(turnwise.dask.solve, deep, all=True, memory=options.memory)
    jobs = {
        f"{options.cubes} cubes in 20 moves": partial(batch, cubes[: options.cubes]),
        f"{options.hard} cubes in 19 moves": partial(batch, cubes[: options.hard], max_length=19),
        f"every solution within {options.depth} moves": lambda: set(
            search(max_length=options.depth).solutions
        ),
    }
    for name, (one, alone), (two, shared) in zip(jobs, timed(1, jobs), timed(2, jobs), strict=True):
        assert alone == shared, f"{name}: the answers depend on the workers"
        harness.report(f"{name}, two workers", two, one, "one worker")


if __name__ == "__main__":
    main()
