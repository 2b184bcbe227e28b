"""Programs that are run, and code that does not end."""

import itertools
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from exactdice import DiceError, verify_command, verify_function
from exactdice.verify.code.command import running

START = "import os, random, subprocess, sys, time\nrandom.seed(1)\n"
SPAWN = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True)
open("pids.tmp", "w").write(f"{os.getpid()} {child.pid}")
os.rename("pids.tmp", "pids")
"""


def python(code):
    return [sys.executable, "-c", START + code]


def left_running():
    """A process that nobody has reaped is dead too."""
    states = ["running"]
    for _ in range(100):
        listed = subprocess.run(
            ["ps", "-o", "stat=", *Path("pids").read_text().split()], capture_output=True, text=True
        )
        if not (states := [state for state in listed.stdout.split() if state[0] != "Z"]):
            break
        time.sleep(0.05)
    return states


def test_an_endless_program_is_read_until_there_are_enough_and_stopped():
    program = python(SPAWN + "while True: print(random.randint(1, 6))")
    found = verify_command("d6", program).details
    assert (found["verdict"], found["rolls"]) == ("consistent", 100_000) and not left_running()


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("print(*random.choices(range(1, 7), k=600), end='')", {}),
        ("print('face,count', *[f'{face},100' for face in range(1, 7)], sep='\\n')", {}),
        ("while True: print(f'Ann: 2d6 ({random.randint(1, 6)}, {random.randint(1, 6)})')", {"sample": 600}),
        ("print('a,b')\nwhile True: print(f'{random.randint(1, 6)},3')", {"sample": 600, "column": "a"}),
        ("for _ in range(700): print(random.randint(1, 6))\nsys.exit(1)", {"sample": 600}),
    ],
)
@pytest.mark.slow
def test_its_output_is_read_as_a_file_is(code, options):
    found = verify_command("d6", python(code), **options).details
    assert (found["verdict"], found["rolls"]) == ("consistent", 600)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print(1); print(2); 1 / 0", "(?s)failed with exit status 1 after 2 lines.*ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("", "ended without printing anything"),
        ("while True: print('hello')", "the command's output: no rolls were found"),
    ],
)
@pytest.mark.slow
def test_a_program_that_fails(code, message):
    with pytest.raises(DiceError, match=message):
        verify_command("d6", python(code))


@pytest.mark.slow
@pytest.mark.parametrize("code", ["time.sleep(60)", "print(3, flush=True)\nwhile True: print(); time.sleep(0.01)"])
def test_silence_leaves_no_process_behind(code):
    with pytest.raises(DiceError, match="printed nothing for 3 s"):
        verify_command("d6", python(SPAWN + code), timeout=3)
    assert not left_running()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stopping_us_stops_the_program(number):
    program = shlex.join(python(SPAWN + "time.sleep(60)"))
    ours = subprocess.Popen(
        [sys.executable, "-m", "exactdice", "verify", "d6", "--command", program],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    )
    while not os.path.exists("pids") and ours.poll() is None:
        time.sleep(0.05)
    ours.send_signal(number)
    assert ours.wait(20) == 128 + number and not left_running()


@pytest.mark.slow
@pytest.mark.parametrize("code", ["time.sleep(60)", "while True: print(1)"], ids=["silent", "endless"])
def test_ctrl_c_at_any_moment_of_the_wait_for_output(code):
    """Python looks for a signal as a function starts and as a built-in one returns, so each is tried in turn."""

    def interrupt(frame, event, _):
        if event in ("call", "c_return") and next(moments) == chosen:
            raise KeyboardInterrupt

    for chosen in range(30):  # noqa: B007
        moments = itertools.count()
        with pytest.raises(KeyboardInterrupt), running(python(code), {}, 30, 30) as output:
            sys.setprofile(interrupt)
            while True:
                output.read()
        assert output.process.returncode is not None


@pytest.mark.slow
def test_sorted_rolls_are_read_to_their_end():
    program = python("print(*sorted(random.choices(range(1, 7), k=120_000)), sep='\\n')")
    assert verify_command("d6", program, unordered=True).details["rolls"] == 120_000


@pytest.mark.slow
def test_a_stuck_function_leaves_no_process_behind():
    with pytest.raises(DiceError, match="did not return"):
        verify_function("d6", lambda: subprocess.run(python(SPAWN + "time.sleep(60)")), timeout=3)
    assert not left_running()


def test_no_shell_runs(run):
    assert "no shell" in run("verify", "d6", "--command", "echo 1 > made", status=2).stderr
    assert "no rolls" in run("verify", "d6", "--command", "echo $(touch made)", status=2).stderr
    assert "cannot run no-such-program" in run("verify", "d6", "--command", "no-such-program", status=2).stderr
    assert not os.path.exists("made")


def spins():
    while True:
        pass


def swallows():
    while True:
        try:  # noqa: SIM105
            time.sleep(5)
        except:  # noqa: E722
            pass


@pytest.mark.parametrize("function", [spins, swallows, threading.Event().wait])
@pytest.mark.parametrize("sample", [None, 10])
@pytest.mark.slow
def test_a_function_that_never_returns(function, sample):
    with pytest.raises(DiceError, match=r"did not return within 0\.05 s"):
        verify_function("d6", function, sample=sample, timeout=0.05)


def test_it_is_stopped_in_another_thread_too():
    with ThreadPoolExecutor() as pool, pytest.raises(DiceError, match="did not return"):
        pool.submit(verify_function, "d6", spins, sample=1, timeout=0.05).result()


def test_a_module_that_never_loads(run, write):
    write("sim.py", "while True: pass")
    done = run("verify", "d6", "--function", "sim.py:roll", "--timeout", "0.05", status=2)
    assert "sim.py did not finish loading" in done.stderr
