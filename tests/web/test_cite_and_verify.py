"""Markers that `cite` reads back as the same figure, and questions about a log that settle it."""

import json
import random
from pathlib import Path

import pytest

from exactdice import update_citations
from tests.verify import play
from tests.web.asking import answer, reply

MANUSCRIPTS = {"Markdown": "book.md", "LaTeX": "book.tex", "Typst": "book.typ"}
ROLLS = random.Random(4).choices(range(1, 7), k=600)


@pytest.mark.parametrize(
    ("state", "figure"),
    [
        ({"roll": "2d6 >= 8"}, "41.7%"),
        ({"roll": "d% <= 45", "digits": "0"}, "45%"),
        ({"roll": "2d6 >= 8", "style": "count", "outOf": "36"}, "15 of 36"),
        ({"roll": "(n)d{1, 2} + bonus", "value": {"n": "3", "bonus": "-1"}, "style": "fraction"}, "7/2"),
        ({"roll": 'bands(d4, "Miss", 4, "Hit & run") == "Hit & run"', "style": "one-in"}, "1 in 4"),
    ],
)
def test_each_marker_gives_the_figure_that_is_shown(write, state, figure):
    citation = answer("cite", **state)
    assert {style["name"]: style["text"] for style in citation["styles"]}[citation["style"]] == figure
    assert [marker["name"] for marker in citation["markers"]] == list(MANUSCRIPTS)
    for marker in citation["markers"]:
        (found,) = update_citations(write(MANUSCRIPTS[marker["name"]], marker["text"] + "\n"))
        assert found.new.replace("\\%", "%").replace("~", " ").replace("\xa0", " ").strip('"') == figure


@pytest.mark.parametrize("label", [r"\input{x}", "} x {", "^^5c"])
def test_no_latex_marker_holds_a_command(label):
    citation = answer("cite", roll=f"d6[{label}] > 2")
    assert [marker["name"] for marker in citation["markers"]] == ["Markdown", "Typst"]


def test_a_program_is_not_cited_as_a_name():
    assert "AnyDice" in answer("cite", roll="output [explode d6]")["problem"]["message"]


def test_a_formula():
    citation = answer("cite", roll="mean((n)d6)", style="formula")
    assert citation["styles"][-1]["text"].replace("*", "").replace(" ", "") == "7n/2"


@pytest.mark.parametrize(
    ("content", "rolls"),
    [
        ("n,red,blue\n" + "\n".join(f"{n},{x},{7 - x}" for n, x in enumerate(ROLLS)), ["600", "600", "1,200"]),
        (json.dumps({"red, dark": ROLLS, "blue": ROLLS[:500]}), ["600", "500"]),
        ("Face,Mine,Yours\n" + "\n".join(f"{face},100,{50 * face}" for face in range(1, 7)), ["600", "1,050"]),
        ("167 160 171 158 175 169", ["6", "1,000"]),
        ("\n".join(map(str, [*ROLLS, "cocked", *ROLLS])), ["1,200"]),
    ],
    ids=["columns", "keys", "counts", "kind", "unreadable"],
)
def test_each_choice_gives_a_verdict(write, content, rolls):
    state = {"roll": "d6", "files": [write("log", content).name]}
    problem = reply("verify", **state)["problem"]
    assert "--" not in problem["message"]
    for choice, count in zip(problem["choices"], rolls, strict=True):
        assert f" {count} roll" in str(answer("verify", **state, choice={choice["argument"]: str(choice["value"])}))


def test_an_audit_of_some_rows(write):
    write("log", play.FORMATS["Foundry 10"](play.game()))
    found = str(answer("verify", files=["log"], choice={"by": "player", "where": "player=Ash"})["sheet"]["blocks"])
    assert "'Ash'" in found
    assert "'Björk'" not in found


def test_a_log_with_no_players_can_be_tested_as_one(write):
    state = {"roll": "d6", "files": [write("log", "\n".join(map(str, ROLLS))).name]}
    choice = reply("verify", **state, choice={"by": "player"})["problem"]["choices"][0]
    assert answer("verify", **state, choice={choice["argument"]: choice["value"]})["verdict"] == "consistent"


def test_two_logs_are_not_taken_for_one():
    Path("a").touch()
    Path("b").touch()
    assert "one log at a time" in reply("verify", files=["a", "b"])["problem"]["message"]
