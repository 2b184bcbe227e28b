"""The command loads only what a question needs. A program that imports the package never waits for the engine."""

import subprocess
import sys

import pytest

from exactdice.cli import options
from exactdice.render.theme import THEMES

AS_COMMAND = """
import sys
sys.argv[0] = "exactdice"
from exactdice.cli import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""
UNNEEDED = """
    flint sympy typst rich tabulate babel markdown_it tomllib pathlib colorsys dataclasses heapq graphlib
    anydice cite dialects formulas games sheets verify language.cldr language.numbers render.rich render.theme
    combinatorics.chains combinatorics.line combinatorics.series dice.chains dice.comparison dice.decks dice.unbounded
    notation.binding notation.linking notation.memo notation.rehearsal notation.sighting notation.solver
    notation.uses combinatorics.fold
"""


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, encoding="utf-8", check=True)


def loaded_for(expression):
    return {name.removeprefix("exactdice.") for name in python(AS_COMMAND, "odds", expression).stderr.split()}


@pytest.mark.parametrize("expression", ["4d6kh3", "(4d6kh3)", "3d6 + 1 >= 12"])
def test_plain_odds_load_no_other_feature(expression):
    assert not loaded_for(expression) & set(UNNEEDED.split())


def test_the_commonest_rolls_load_no_evaluator():
    engine = {"notation.evaluator", "dice.pool", "dice.queries"}
    assert engine <= loaded_for("(4d6kh3)")
    assert not engine & loaded_for("4d6kh3")


def test_what_loads_on_use_gives_the_same(run):
    expression = "let r = 3d6 in highest(r) + r + tree(6).strength + 2d6!!kh1 + draw(2, deck{1..4: 2}) >= 30"
    arguments = ["odds", expression, "--format=html", "--language=de"]
    assert python(AS_COMMAND, *arguments).stdout == run(*arguments).stdout


def test_a_first_call_from_python_loads_nothing():
    code = """
import re, sys, exactdice
before = set(sys.modules)
re.compile = None
for text in ["3d6", "4d6kh3", "d20+5 >= 15", "9d8dh2dl2", "4d6!!kh2 >= 9", "let r = 4d6 in largest_set(r) + r"]:
    exactdice.evaluate(text).weights()
print(*set(sys.modules) - before)
"""
    assert python(code).stdout.split() == []


def test_every_theme_can_be_chosen():
    assert list(options.THEMES) == list(THEMES)
