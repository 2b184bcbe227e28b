"""The cost model against the clock, on generated expressions: python benchmarks/costs.py [model] [refusals]

`model` sets the steps that are charged against the CPU time that is taken. `refusals` times the whole process of
`exactdice odds`, under a 1 GB cap, on expressions that are over a limit. One that is still at work after two seconds
counts as a slow refusal, so when an algorithm gets quicker, raise the size of its kind below.
"""

import compileall
import os
import random
import resource
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import exactdice
from exactdice import LimitError, evaluate
from exactdice.limits import Budget

EACH = 3  # expressions of each kind
PATIENCE = 2  # seconds of CPU, after which a refusal is given up on
MEMORY = 1_000_000 * 1024  # as `ulimit -v 1000000` sets it
FEWEST, MOST = 20_000, 400_000  # steps in an expression that is worth timing

# Each kind has two sizes, n and m, and is over a limit once both are about as large as its number.
KINDS = [
    ("{n}d6 * {m}d6", 400),
    ("{n}d100 + {m}d100", 1500),
    ("{n}d20kh500 * {m}d20kh400", 600),
    ("floor({n}d100 / 2) * ({m}d100 + 1)", 300),
    ("d{n} * d{m} * d{n}", 400),
    ("d{n} / d{m} + d{m} / d{n}", 300),
    ("d{n} * d{m} + d{m} * d{n} + d{n} * d{n} + d{m} * d{m}", 1500),
    ("mod(d{n} * d{m}, d{n})", 400),
    ("max(d{n} / d{m}, d{m} / d{n}, d{n} / d{n})", 900),
    ("(d{n} / d{m} > 2) and (d{m} / d{n} > 3) and (d{n} / d{n} > 4)", 900),
    ("mean({n}d20kh500) + mean({m}d20kh500) + mean({n}d20kl500)", 6000),
    ("chance(d{n} / d{m} > 2) + chance(d{m} / d{n} > 3)", 1100),
    ("if d20 > 10 then d{n} / d{m} else d{m} / d{n}", 1100),
    ("if {n}d100 > {m}d100 then d{n} * d{m} * d{n} else 0", 400),
    ("(d{n})d(d{m})", 150),
    ("(d{n})d20", 2200),
    ("(d{n})d10kh5", 30_000),
    ("(d{n})d20kh(d{m})", 150),
    ("{n}d(d{m})", 300),
    ("100d({n}d100)kh50", 50),
    ("{n}d100kh500", 1500),
    ("{n}d20dh100dl100", 1300),
    ("{{{n}d8 + {m}d10 + {n}d12}}kh{n}", 2000),
    ("largest_set({n}d10) + largest_set({m}d10) + largest_set({n}d12)", 1400),
    ("wins({n}d10, {m}d10)", 150),
    ("highest(cancel({n}d10, {m}d10))", 60),
    ("cancel({n}d20, {m}d20)", 60),
    ("d{n}!(>=2)", 300),
    ("{n}d6!", 13_000),
    ("{n}d6! - {m}d8!", 600),
    ("{n}d10!!kh200", 15_000),
    ("{n}d10!kh20", 120_000),
    ("{n}d6!cap20", 1500),
    ("d{n}!cap{m}", 700),
    ("{n}d10! >= {m}0", 6000),
    ("let a = d{n}, b = d{m} in a * b + a - b", 1500),
    ("let a = d{n} in (a)d20 + a", 800),
    ("let a = {n}d100 in a * d{m} + a", 300),
    ("let r = {n}d10 in highest(r, 3) + lowest(r, 3) + largest_set(r)", 200),
    ("let r = {n}d10 in {{r + (min(count(r, >=9), 2))d10}}kh3", 260),
    ("rolls_to_reach(d{{0:1000000,1:1}}, {n})", 20),
    ("rolls_to_reach(d20, {n})", 4000),
    ("celestial({n}, tn=8, threshold=3).value + celestial({m}, tn=9, threshold=3).value", 160_000),
    ("let f(n) = if n == 0 then 0 else d100 + f(n - 1) in f({n})", 450),
    ("let walk(x) = if x >= {n} then 0 else 1 + walk(x + d6) in walk(0)", 110_000),
    ("let walk(x) = if x == {n} then 0 else walk(x + 2 * d2) in walk(1 - mod({n}, 2))", 50_000),
]


def generated(chance, template, low, high):
    """With sizes whose logarithms are spread evenly."""
    size = low * (high / low) ** chance.random()
    return template.format(n=max(2, round(size)), m=max(2, round(size * chance.uniform(1, 1.2))))


def measured(text):
    """Steps and microseconds, or None if it takes too many steps to be timed."""
    start = time.process_time()
    try:
        with Budget(MOST) as budget:
            roll = evaluate(text)
            if roll.open_ends:  # its work is done on demand
                roll.listing()
    except LimitError:
        return None
    return budget.spent, (time.process_time() - start) * 1e6


def model():
    chance, ratios = random.Random(0), {}
    for template, over in KINDS:
        while over > 2:  # down in size, until the work is too little to time
            over /= 2
            text = generated(chance, template, over, 1.5 * over)
            if found := measured(text):
                steps, taken = found
                if max(steps, taken) < FEWEST:
                    break
                ratios[text] = taken / max(steps, 1)
    ranked = sorted(ratios, key=ratios.get)
    within = sum(1 / 4 <= ratio <= 4 for ratio in ratios.values())
    print(
        f"Microseconds for each step, over {len(ratios)} expressions: median {statistics.median(ratios.values()):.2f}"
    )
    print(f"{within} are within a factor of 4. The extremes:")
    for text in ranked[:5] + ranked[-5:]:
        print(f"{ratios[text]:8.2f}  {text}")


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE, PATIENCE))


def refusal(text):
    """The seconds of CPU until it is refused: infinite if it runs out of patience, and None if it is answered."""
    command = [sys.executable, "-P", "-m", "exactdice", "odds", text]  # the copy that is installed, and was compiled
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=capped) as process:
        said = process.stderr.read().decode()
        _, status, used = os.wait4(process.pid, 0)
    if not status:
        return None
    if os.waitstatus_to_exitcode(status) == -signal.SIGKILL:
        return float("inf")
    assert "--limit" in said, (text, said)
    return used.ru_utime + used.ru_stime


def refusals():
    compileall.compile_dir(Path(exactdice.__file__).parent, quiet=1)
    chance = random.Random(0)
    texts = [generated(chance, template, over, 4 * over) for template, over in KINDS for _ in range(EACH)]
    times = {text: seconds for text in texts if (seconds := refusal(text)) is not None}
    slow = sorted((text for text in times if times[text] > 1), key=times.get)
    print(f"Seconds to refuse {len(times)} expressions: median {statistics.median(times.values()):.2f}")
    print(f"{len(times) - len(slow)} are refused within 1 s. The others:")
    for text in slow:
        seconds = f"over {PATIENCE}" if times[text] > PATIENCE else f"{times[text]:.2f}"
        print(f"{seconds:>8}  {text}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["model", "refusals"]:
        {"model": model, "refusals": refusals}[part]()
