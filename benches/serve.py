"""What a request to `turnwise serve` costs beside a line of `solve --batch`, on the same cubes and tables."""

import json
import socket
import subprocess
import sys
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
    with socket.create_connection((url.hostname, url.port)) as connection, connection.makefile("rb") as replies:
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
    lines = "".join(f"{scramble} {solution}\n" for scramble, solution in zip(scrambles, solutions, strict=True))
    if harness.run([turnwise, "solve", "--batch", "-"], stdin=lines).stdout != "\n" * len(scrambles):
        sys.exit("the server gave a wrong answer")


def main() -> None:
    parser = harness.arguments(__doc__, [])
    parser.add_argument("--count", type=int, default=4000, help="cubes to solve")
    arguments = parser.parse_args()
    turnwise, count = arguments.turnwise, arguments.count
    scrambles = harness.run([turnwise, "scramble", "-n", count, "--seed", 1]).stdout.splitlines()
    lines = "\n".join(scrambles) + "\n"
    batch = [turnwise, "solve", "--json", "--batch", "-"]
    harness.run(batch, stdin=lines)  # Whatever tables this job wants are now on disk.

    command = [turnwise, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=harness.environment()) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            client(address, scrambles[:100])
            for job, clients, threads in [("1 client", 1, ["--threads", 1]), ("16 clients", 16, [])]:
                theirs = harness.run([*batch, *threads], stdin=lines).seconds
                seconds, answers = measure(address, scrambles, clients)
                verify(turnwise, scrambles, [solution for solution, _ in answers])
                waits = sorted(wait * 1000 for _, wait in answers)
                remark = f"median wait {waits[count // 2]:.3g} ms, 99th percentile {waits[count * 99 // 100]:.3g} ms"
                harness.report(f"serve, {count} cubes, {job}", seconds, theirs, "--batch", remark)
            seconds, _ = measure(address, [""] * count, 1)
            harness.report("serve, a request with nothing to solve", seconds / count)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
