"""What a request to `turnwise serve` costs beside a line of `solve --batch`, on the same cubes and tables."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import harness


def client(address: str, positions: Sequence[str]) -> list[tuple[str, float]]:
    """Each position's solution and its seconds, over one connection.

    It speaks HTTP itself because `http.client` takes longer over a request than the server does.
    """
    url = urlsplit(address)
    answers = []
    with (
        socket.create_connection((url.hostname, url.port)) as connection,
        connection.makefile("rb") as replies,
    ):
        for position in positions:
            body = json.dumps({"position": position})
            head = f"POST /api/solve HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Length: {len(body)}\r\n\r\n"
            start = time.perf_counter()
            connection.sendall((head + body).encode())
            length = 0
            while line := replies.readline().strip():
                if line.startswith(b"content-length:"):
                    length = int(line.partition(b":")[2])
            reply = replies.read(length)
            answers.append((json.loads(reply)["solution"], time.perf_counter() - start))
    return answers


def measure(address: str, positions: Sequence[str], clients: int) -> tuple[float, list[tuple[str, float]]]:
    """The seconds for all positions, dealt among the clients, and the answers in order."""
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        shares = list(pool.map(lambda first: client(address, positions[first::clients]), range(clients)))
    seconds = time.perf_counter() - start
    return seconds, [shares[index % clients][index // clients] for index in range(len(positions))]


def verify(turnwise: Path, scrambles: Sequence[str], solutions: Sequence[str]) -> None:
    """Exits unless each scramble followed by its solution leaves nothing to solve."""
    lines = "".join(
        f"{scramble} {solution}\n" for scramble, solution in zip(scrambles, solutions, strict=True)
    )
    if harness.run([turnwise, "solve", "--batch", "-"], stdin=lines).stdout != "\n" * len(scrambles):
        sys.exit("the server gave a wrong answer")


def compare(turnwise: Path, count: int, memory: str) -> None:
    """Prints the rows, with the largest tables that fit in `memory` on both sides."""
    harness.run([turnwise, "tables", "build", "short", "--memory", memory])
    scramble = [turnwise, "scramble", "-n", count, "--seed", 1, "--memory", memory]
    scrambles = harness.run(scramble).stdout.splitlines()
    lines = "\n".join(scrambles) + "\n"
    batch = [turnwise, "solve", "--json", "--batch", "-", "--memory", memory]

    command = [str(turnwise), "serve", "--port", "0", "--memory", memory]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=harness.environment()) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            client(address, scrambles)  # A server loads its larger tables once it is busy.
            for job, clients, threads in [("1 client", 1, ["--threads", 1]), ("16 clients", 16, [])]:
                theirs = harness.run([*batch, *threads], stdin=lines).seconds
                seconds, answers = measure(address, scrambles, clients)
                verify(turnwise, scrambles, [solution for solution, _ in answers])
                waits = sorted(wait * 1000 for _, wait in answers)
                median, slow = waits[count // 2], waits[count * 99 // 100]
                remark = f"median wait {median:.3g} ms, 99th percentile {slow:.3g} ms"
                harness.report(f"serve, {count} cubes, {job}", seconds, theirs, "--batch", remark)
            seconds, _ = measure(address, [""] * count, 1)
            harness.report("serve, a request with nothing to solve", seconds / count)
        finally:
            server.terminate()


def main() -> None:
    parser = harness.arguments(__doc__, [])
    parser.add_argument("--count", type=int, default=4000, help="cubes to solve")
    parser.add_argument("--memory", default="512M", help="the limit for tables")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as tables:
        os.environ["TURNWISE_TABLES"] = tables
        compare(options.turnwise, options.count, options.memory)


if __name__ == "__main__":
    main()
