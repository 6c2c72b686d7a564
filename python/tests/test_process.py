"""Threads, Ctrl-C, fork and the command. Whatever could hang runs in a process of its own."""

import os
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest

import turnwise

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

# A proof that would take days in this memory.
ENDLESS = "turnwise.solve(turnwise.Cube.random(1), optimal=True, memory='16M', threads=1)"


def output_of(script: str) -> str:
    header = "import os, signal, sys, threading, time, turnwise\n"
    command = [sys.executable, "-c", header + textwrap.dedent(script)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=120).stdout.strip()


def test_other_threads_run_during_a_search() -> None:
    options = {"time": 0.5, "memory": "16M", "threads": 1}
    search = threading.Thread(target=turnwise.solve, args=[turnwise.Cube.random(1)], kwargs=options)
    search.start()
    turns = 0
    while search.is_alive():
        turns += 1
        time.sleep(0.005)
    assert turns > 10


@posix
@pytest.mark.parametrize("call", [ENDLESS, "turnwise.solve_many(['R U F'] * 10**7, memory='16M')"])
def test_ctrl_c_stops_the_work_and_the_next_call_is_answered(call: str) -> None:
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(turnwise.solve("R U"))
        # Until a moment passes in which no thread is at work.
        while True:
            before = time.process_time()
            time.sleep(0.2)
            if time.process_time() - before < 0.005:
                break
    """
    assert output_of(script) == "U' R'"


def test_a_progress_callback_may_solve_and_may_stop_the_search() -> None:
    def stop(news: dict[str, object]) -> None:
        if news["event"] == "found":
            raise StopIteration(str(turnwise.solve("R")), news["solution"])

    cube = turnwise.Cube.random(1)
    with pytest.raises(StopIteration) as caught:
        turnwise.solve(cube, optimal=True, memory="16M", progress=stop)
    assert caught.value.args[0] == "R'"
    assert cube.apply(caught.value.args[1]).is_solved


@posix
@pytest.mark.parametrize(
    "before",
    ["turnwise.solve_many(['R', 'U'])", f"threading.Thread(target=lambda: {ENDLESS}, daemon=True).start()"],
)
def test_a_forked_child_solves(before: str, tmp_path: Path) -> None:
    script = f"""
        os.environ["TURNWISE_TABLES"] = {str(tmp_path)!r}
        {before}
        time.sleep(0.02)
        if os.fork() == 0:
            signal.alarm(100)
            print(*turnwise.solve_many(["R U", "F"]), flush=True)
            os._exit(0)
        os.wait()
    """
    assert output_of(script) == "U' R' F'"


@pytest.mark.parametrize(("arguments", "code"), [(["solve", "R"], 0), (["solve", "Q"], 1), (["solv"], 2)])
def test_the_command_keeps_its_exit_codes(arguments: list[str], code: int) -> None:
    done = subprocess.run([sys.executable, "-m", "turnwise", *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (code, "R'\n" if code == 0 else "")
