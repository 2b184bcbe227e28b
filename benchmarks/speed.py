"""Beside icepool and dyce: python benchmarks/speed.py [peers] [neighbours] [others] [rules] [scaling] [commands]

Needs Python 3.12 and the `bench` extra. Every timing is a fresh process that has only imported its library. It covers
building the roll and producing all of its integer weights, and the libraries' answers are asserted equal.
"""

import compileall
import hashlib
import importlib.util
import json
import math
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from fractions import Fraction
from pathlib import Path

PATIENCE = 300  # seconds, after which a peer is given up on
RUNS = 11  # at most; a library is not run again once its runs have taken a second

LARGEST_SET = (
    "(50 @ P(10)).survey(accumulate=lambda most, _, n: max(most or 0, n), order=p.survey_outcome_order_ascending)"
)

# Our notation, then the same roll as icepool's and dyce's own docs would write it. dyce is not run on large keeps: it
# takes over 200 times as long as icepool on `10d10!!kh5 >= 60`, and over a minute on those here that are larger.
HEADLINE = [
    ("100d6", "100 @ d6", "100 @ H(6)"),
    ("1000d6", "1000 @ d6", "1000 @ H(6)"),
    ("100d100", "100 @ d100", "100 @ H(100)"),
    ("20d10kh10", "d10.highest(20, 10)", "(20 @ P(10)).at(slice(-10, None))"),
    ("100d20kh50", "d20.highest(100, 50)", None),
    ("100d100kh10", "d100.highest(100, 10)", None),
    (
        "{10d4 + 10d6 + 10d8 + 10d10 + 10d12}kh10",
        "Pool({d4: 10, d6: 10, d8: 10, d10: 10, d12: 10}).highest(10).sum()",
        None,
    ),
    ("largest_set(50d10)", "d10.pool(50).largest_count()", LARGEST_SET),
    # Depth 5 is the least that is exact here: a die cut off at 50 could leave the total short of 60.
    (
        "10d10!!kh5 >= 60",
        "d10.explode(depth=5).highest(10, 5) >= 60",
        None,
    ),
]
SMALL = [
    ("3d6", "3 @ d6", "3 @ H(6)"),
    ("4d6kh3", "d6.highest(4, 3)", "(4 @ P(6)).at(slice(-3, None))"),
    ("2d20kh1", "d20.highest(2, 1)", "(2 @ P(20)).at(-1)"),
    ("1000d6kh3", "d6.highest(1000, 3)", "(1000 @ P(6)).at(slice(-3, None))"),
]
NEIGHBOURS = [
    ("100d20kl50", "d20.lowest(100, 50)", None),
    ("60d12kh30", "d12.highest(60, 30)", None),
    ("100d{1,2,2,3,5,8,13}kh50", "Die([1, 2, 2, 3, 5, 8, 13]).highest(100, 50)", None),
    ("100d20ro1kh50", "d20.reroll([1], depth=1).highest(100, 50)", None),
    ("300d{0,0,1,3}", "300 @ Die([0, 0, 1, 3])", "300 @ H([0, 0, 1, 3])"),
    ("200d6dl5", "d6.highest(200, 195)", None),
    ("{20d6 + 20d8 + 20d12}kl15", "Pool({d6: 20, d8: 20, d12: 20}).lowest(15).sum()", None),
    ("60d20dh20dl20", "d20.middle(60, 20)", None),
    ("largest_set(80d6)", "d6.pool(80).largest_count()", None),
    ("longest_run(50d10)", "d10.pool(50).largest_straight()", None),
    ("8d6!!kh4 >= 40", "d6.explode(depth=6).highest(8, 4) >= 40", None),
    ("100d{1,10,100,1000}", "100 @ Die([1, 10, 100, 1000])", "100 @ H([1, 10, 100, 1000])"),
    ("60d{1,10,100,1000}kh30", "Die([1, 10, 100, 1000]).highest(60, 30)", None),
    ("100d10dh10dl10", "d10.middle(100, 80)", None),
    ("{15d6 + 15d8 + 15d10}dh15dl15", "Pool({d6: 15, d8: 15, d10: 15})[15:30].sum()", None),
    ("20d8!!kl10 >= 50", "d8.explode(depth=5).lowest(20, 10) >= 50", None),
]
# Other kinds of roll, with those that gain least.
OTHERS = [
    ("let r = 20d20 in highest(r, 3) - lowest(r, 3)", "d20.pool(20)[-1, -1, -1, ..., 1, 1, 1].sum()", None),
    ("{15d{1,100,10000} + 15d6}kh10", "Pool({Die([1, 100, 10000]): 15, d6: 15}).highest(10).sum()", None),
    ("30d{1,5,25,125,625}kh15", "Die([1, 5, 25, 125, 625]).highest(30, 15)", None),
    (
        "{12d{0,1,1000000} + 10d20 + 6d6}dh8dl8",
        "Pool({Die([0, 1, 1000000]): 12, d20: 10, d6: 6})[8:20].sum()",
        None,
    ),
    ("126d{1,2,3,4,5,100}dh18dl18", "Die([1, 2, 3, 4, 5, 100]).middle(126, 90)", None),
    ("76d{0,1,1000000} + 19d100", "76 @ Die([0, 1, 1000000]) + 19 @ d100", "76 @ H([0, 1, 1000000]) + 19 @ H(100)"),
    ("largest_set({10d6 + 10d8 + 10d10})", "Pool({d6: 10, d8: 10, d10: 10}).largest_count()", None),
    ("20d10!cap2kh5", "d10.explode_to_pool(20, depth=2).highest(5).sum()", None),
    ("largest_set(10d10!cap2)", "d10.explode_to_pool(10, depth=2).largest_count()", None),
    ("largest_set(30d10dl6)", "d10.pool(30).highest(24).largest_count()", None),
    ("longest_run(40d20kh25)", "d20.pool(40).highest(25).largest_straight()", None),
    ("longest_run(90d10dh5dl10)", "d10.pool(90)[10:85].largest_straight()", None),
    ("unique(60d20)", "d20.pool(60).unique().sum()", None),
    ("sets({20d8ro1 + 20d10}, 3)", "(Pool({d8.reroll([1], depth=1): 20, d10: 20}) // 3).unique().size()", None),
    ("only(60d12kh30, >= 9)", "d12.pool(60).highest(30).keep_outcomes(lambda face: face >= 9).sum()", None),
    (
        "let r = {25d{0,1,1000000} + 16d8} in highest(r, 3) - lowest(r, 3)",
        "Pool({Die([0, 1, 1000000]): 25, d8: 16})[-1, -1, -1, ..., 1, 1, 1].sum()",
        None,
    ),
    ("wins(20d10kh5, 20d10kh5)", "d10.pool(20).highest(5).sort_pair('>', d10.pool(20).highest(5)).size()", None),
    ("draw(40, deck{1..13: 24})kh20", "Deck(dict.fromkeys(range(1, 14), 24)).deal(40).highest(20).sum()", None),
    ("longest_run(draw(21, deck{1..78}))", "Deck(range(1, 79)).deal(21).largest_straight()", None),
    ("d300 * d300", "d300 * d300", "H(300) * H(300)"),
    ("floor(d200 / d200)", "d200 // d200", "H(200) // H(200)"),
]
SYMBOL_DIE = "d{0, (hit: 1):2, (hit: 2), (edge: 1):2, (hit: 1, edge: 1), (edge: 2)}"
# Our notation, then the function of in_icepool.py that gives the same.
RULES = [
    ("highest(cancel(10d6, 8d6))", "cancel"),
    ("cancel(10d6, 8d6)", "cancel_total"),
    ("wins(15d10, 15d10)", "pair_off"),
    (
        "let a = 5d{1..14, 0:6}, b = 5d{1..12, 0:8} in count(a, > highest(b)) > count(b, > highest(a))",
        "face_to_face",
    ),
    (f"20{SYMBOL_DIE}", "symbols"),
    ("draw(13, deck{1..13: 4})", "hand_total"),
    ("largest_set(draw(13, deck{1..13: 4}))", "hand_sets"),
    (
        "let fight(a, b) = if b == 0 then 1 else if a == 0 then 0 else "
        "let w = wins((min(a, 3))d6, (min(b, 2))d6) in fight(a - min(a, b, 2) + w, b - w) in fight(30, 30)",
        "risk",
    ),
    (
        "let hit() = if d20 >= 11 then d8 else 0, "
        "duel(a, b) = if b <= 0 then 1 else if a <= 0 then 0 else duel(a - hit(), b - hit()) in duel(20, 20)",
        "duel",
    ),
]
SCALING = [
    ("1000d6", "10000d6"),
    ("100d100", "1000d100"),
    ("20d10kh10", "200d10kh100"),
    ("100d20kh50", "1000d20kh500"),
    ("100d100kh10", "1000d100kh100"),
    ("{10d4 + 10d6 + 10d8 + 10d10 + 10d12}kh10", "{100d4 + 100d6 + 100d8 + 100d10 + 100d12}kh100"),
    ("100d10dh10dl10", "1000d10dh100dl100"),
    ("60d20dh20dl20", "600d20dh200dl200"),
    ("largest_set(50d10)", "largest_set(500d10)"),
    ("10d10!!kh5 >= 60", "100d10!!kh50 >= 600"),
]


def child(library, code):
    module = importlib.import_module(library)
    if library == "exactdice":
        start = time.perf_counter()
        weights = module.evaluate(code).weights()
    elif code.isidentifier():
        rule = getattr(importlib.import_module("in_icepool"), code)
        start = time.perf_counter()
        weights = dict(rule().items())
    else:
        warnings.simplefilter("ignore")  # dyce calls its folds experimental
        names = {
            name: getattr(module, name) for name in ("H", "P", "p", "Die", "Pool", "Deck") if hasattr(module, name)
        }
        sys.setrecursionlimit(10_000)  # icepool needs it for 1000d6
        compiled = compile(code, "<workload>", "eval")  # our own constant from the lists above
        used = [name for name in compiled.co_names if name[0] == "d" and name[1:].isdigit()]
        names |= {name: getattr(module, name) for name in used}
        start = time.perf_counter()
        weights = dict(eval(compiled, names).items())
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    common, digest = math.gcd(*weights.values()), hashlib.sha256()
    for outcome, weight in sorted((numbers(outcome), weight) for outcome, weight in weights.items() if weight):
        digest.update(f"{outcome}:{weight // common:x};".encode())
    size = sum(weight.bit_length() for weight in weights.values()) / 8e6
    print(json.dumps({"seconds": seconds, "answer": digest.hexdigest(), "peak": peak, "size": size}))


def numbers(outcome):
    """An outcome, or the fields of one, in a form that is the same for every library."""
    if isinstance(outcome, int | Fraction):
        return [Fraction(outcome)]
    return [Fraction(amount) for amount in outcome]


def measure(*jobs):
    """For each (library, code), its median over a few runs; or None if it has no code or takes too long.

    The jobs take turns, so that a busy moment slows them all.
    """
    runs = {job: [] for job in jobs if job[1]}
    for _ in range(RUNS):
        for job, done in list(runs.items()):
            if sum(run["seconds"] for run in done) < 1:
                command = [sys.executable, __file__, "--child", *job]
                try:
                    done.append(json.loads(subprocess.check_output(command, timeout=PATIENCE)))
                except subprocess.TimeoutExpired:
                    del runs[job]
    medians = {
        job: done[0] | {"seconds": statistics.median(run["seconds"] for run in done)} for job, done in runs.items()
    }
    return [medians.get(job) for job in jobs]


def shown(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def against_peers(workloads):
    print("\n| Roll | exactdice | icepool | dyce | Against the faster |\n| :-- | --: | --: | --: | --: |")
    ratios = []
    for ours, *codes in workloads:
        mine, *peers = measure(*zip(("exactdice", "icepool", "dyce"), (ours, *codes), strict=True))
        assert any(peers), f"no peer finished {ours}, so nothing checks the answer: raise PATIENCE"
        assert all(peer["answer"] == mine["answer"] for peer in peers if peer), f"the answers differ for {ours}"
        ratios.append(min(peer["seconds"] for peer in peers if peer) / mine["seconds"])
        cells = [
            shown(p["seconds"]) if p else f"over {PATIENCE} s" if c else "not run"
            for p, c in zip(peers, codes, strict=True)
        ]
        print(f"| `{ours}` | {shown(mine['seconds'])} | {' | '.join(cells)} | {ratios[-1]:,.1f}x |", flush=True)
    summarise(ratios)
    return ratios


def summarise(ratios, of=""):
    print(f"\nGeometric mean{of} {statistics.geometric_mean(ratios):,.1f}x; least {min(ratios):,.1f}x.")


def rules():
    print("\n| Mechanic | exactdice | icepool | Faster by |\n| :-- | --: | --: | --: |")
    ratios = []
    for ours, name in RULES:
        mine, peer = measure(("exactdice", ours), ("icepool", name))
        assert peer["answer"] == mine["answer"], f"the answers differ for {name}"
        ratios.append(peer["seconds"] / mine["seconds"])
        print(f"| {name} | {shown(mine['seconds'])} | {shown(peer['seconds'])} | {ratios[-1]:,.1f}x |", flush=True)
    summarise(ratios)


def scaling():
    print(
        "\n| Roll | Time | Peak memory | Size of the answer | Time grew | "
        "Answer grew |\n| :-- | --: | --: | --: | --: | --: |"
    )
    for small, large in SCALING:
        a, b = measure(("exactdice", small), ("exactdice", large))
        growth = f"{b['seconds'] / a['seconds']:,.0f}x | {b['size'] / a['size']:,.0f}x"
        print(f"| `{large}` | {shown(b['seconds'])} | {b['peak']:.0f} MB | {b['size']:.3g} MB | {growth} |", flush=True)


def commands():
    exactdice = shutil.which("exactdice", path=Path(sys.executable).parent)
    with tempfile.TemporaryDirectory() as folder:
        runs = {
            "`exactdice odds 4d6kh3`": [exactdice, "odds", "4d6kh3"],
            "The same in one line of icepool": [
                sys.executable,
                "-c",
                "import icepool; print(icepool.d6.highest(4, 3))",
            ],
            "Every sheet as Markdown and LaTeX": [
                exactdice,
                "sheet",
                "--all",
                "--format=markdown",
                "--format=latex",
                "-o",
                folder,
            ],
        }
        times = {name: [] for name in runs}
        for turn in range(31):  # in turns, so that a busy moment slows them all
            for name, command in list(runs.items())[: 3 if turn < 5 else 2]:
                start = time.perf_counter()
                subprocess.run(command, capture_output=True, check=True)
                times[name].append(time.perf_counter() - start)
    print("\n| Whole process | Time |\n| :-- | --: |")
    for name, found in times.items():
        print(f"| {name} | {shown(statistics.median(found))} |")


def main(parts):
    compileall.compile_dir(Path(importlib.util.find_spec("exactdice").origin).parent, quiet=1)  # as pip does
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    if "peers" in parts:
        large = against_peers(HEADLINE)
        against_peers(SMALL)
    if "neighbours" in parts:
        neighbouring = against_peers(NEIGHBOURS)
        if "peers" in parts:
            summarise(large + neighbouring, " over the large and neighbouring rolls")
    if "others" in parts:
        against_peers(OTHERS)
    if "rules" in parts:
        rules()
    if "scaling" in parts:
        scaling()
    if "commands" in parts:
        commands()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        child(*sys.argv[2:])
    else:
        main(sys.argv[1:] or ["peers", "neighbours", "others", "rules", "scaling", "commands"])
