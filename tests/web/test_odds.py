"""The Odds screen's answers, and the citation behind each of its figures."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from builder import examples
from tests.web.asking import answer, reply, tables, texts

EXAMPLES = [example["odds"] for example in examples.from_docs()]
STATES = [
    {"roll": ["4d6kh3"], "view": "at-most"},
    {"roll": ["d6!"]},
    {"roll": ["d4 - d6!"], "view": "at-least"},
    {"roll": ["d6 / 4"]},
    {"roll": ["2d6 + bonus >= 8"], "value": {"bonus": "-1"}},
    {"roll": ["let r = 2d4 in r given r > 3"]},
    {"roll": ["if d4 > 1 then d2 else 5"]},
    {"roll": ['bands(2d6, "Miss", 7, "Hit")']},
    {"roll": ["2d4", "d8 + bonus"]},
    {"roll": ["d6 > 2", "d8 > 3"]},
    {"roll": ["d6 > 2", "d3"]},
    {"roll": ["(n)d4 >= tn"], "rows": "n", "columns": "tn", "range": {"n": "1..2", "tn": "2, 4"}},
    {"roll": ["(n)d4"], "columns": "n", "range": {"n": "1..3"}},
    {"roll": ['bands(2d6 + n, "Miss", 7, "Hit")'], "rows": "n", "range": {"n": "-1..1"}},
    {"roll": ["/roll 2d4 + @{str}"]},
]


def test_a_roll_against_enumeration():
    ways = Counter(sum(sorted(dice)[1:]) for dice in product(range(1, 7), repeat=4))
    averages, listing = tables(answer("odds", roll=["4d6kh3"]))
    assert {int(row[0]): Fraction(row[-1]) for row in texts(listing)} == {x: Fraction(n, 6**4) for x, n in ways.items()}
    assert Fraction(texts(averages)[0][1]) == Fraction(sum(ways.elements()), 6**4)


def test_two_names_as_axes_and_one_as_a_slider():
    state = {"rows": "n", "columns": "tn", "range": {"n": "1..2", "tn": "5, 8"}, "value": {"bonus": "1"}}
    found = answer("odds", roll=["(n)d6 + bonus >= tn"], style="fraction", **state)
    assert [slider["name"] for slider in found["sliders"]] == ["n", "bonus", "tn"]
    assert texts(tables(found)[0]) == [["1", "1/2", "0"], ["2", "11/12", "7/12"]]


def check_citations(state):
    found, checked = answer("odds", **state), 0
    styling = {key: state[key] for key in ("style", "digits", "outOf") if key in state}
    assert [box["problem"]["message"] for box in found["boxes"] if "problem" in box] == []
    for cell in [cell for table in tables(found) for row in table["rows"] for cell in row["cells"]]:
        if "cite" in cell:
            citations = [answer("cite", **{"roll": "", **options, **cell["cite"]}) for options in (styling, {})]
            assert cell["text"] in [style["text"] for one in citations for style in one["styles"]], cell
            checked += 1
    assert checked


@pytest.mark.parametrize("state", STATES, ids=lambda state: state["roll"][0])
def test_each_figure_is_the_one_that_it_cites(state):
    check_citations(state)


@pytest.mark.slow
@pytest.mark.parametrize("state", EXAMPLES, ids=lambda state: state["roll"][0][:30])
def test_so_is_each_of_the_examples(state):
    check_citations(state)


@pytest.mark.slow
@pytest.mark.parametrize("state", STATES + EXAMPLES, ids=lambda state: state["roll"][0][:30])
def test_any_table_makes_a_card(state):
    assert answer("pages", **answer("start_card", **state))["pages"][0]["svg"].startswith("<svg")


@pytest.mark.parametrize(
    ("view", "curve"), [("", "each outcome"), ("at-least", "target or more"), ("at-most", "outcome or less")]
)
def test_the_chart_of_a_comparison(view, curve):
    assert curve in answer("odds", roll=["2d6", "d12"], view=view)["sheets"][0]["blocks"][0]["title"]


def test_a_fault_stands_by_its_own_box_with_its_place_and_rewrites():
    first, second = answer("odds", roll=["d6", "d4[🎲] + 2d6r1"])["boxes"]
    assert "problem" not in first
    assert second["problem"]["position"] == 12  # the die counts as two
    assert [remedy["text"] for remedy in second["problem"]["remedies"]] == ["d4[🎲] + 2d6ro1", "d4[🎲] + 2d6rr1"]


def test_a_macro_that_tools_read_differently_is_asked_about():
    choices = answer("odds", roll=["/r 2d6r1"])["boxes"][0]["problem"]["choices"]
    means = {
        choice["value"]: texts(tables(answer("odds", roll=["/r 2d6r1"], tool=choice["value"]))[0])[0][0]
        for choice in choices
    }
    assert means == {"roll20": "8.00", "foundry": "7.83"}


def test_the_tool_that_was_chosen_bears_on_macros_alone():
    assert texts(tables(answer("odds", roll=["2d6 >= 8"], tool="roll20"))[0])[0][:2] == ["41.7%", "5/12"]


def test_tools_that_agree_are_one_choice():
    choices = answer("odds", roll=["/r 4d6k3"])["boxes"][0]["problem"]["choices"]
    assert choices[0]["label"] == "Roll20 or Foundry: 4d6kh3"


@pytest.mark.parametrize("text", ["output [highest 3 of 4d6]", "output [explode d6] + 5 >= 9", "output -1 + d6"])
def test_a_program_that_is_also_notation_is_a_program(text):
    found = answer("odds", roll=[text])
    assert found["boxes"][0]["isProgram"]
    assert found["sheets"] == answer("odds", roll=[text], dialect="anydice")["sheets"]


@pytest.mark.parametrize("text", ["d6 + output", "let output = d6 in output [fire]"])
def test_output_can_be_a_name(text):
    assert "isProgram" not in answer("odds", roll=[text])["boxes"][0]


@pytest.mark.parametrize(
    ("roll", "value", "values"),
    [("d100 <= skill", "50", "5..95 by 5"), ("5d10cs>=(tn)", "8", "2..10"), ("d20 + skill", "2", "-2..6")],
)
def test_a_slider_starts_where_the_die_makes_it_matter(roll, value, values):
    (slider,) = answer("odds", roll=[roll])["sliders"]
    assert (slider["value"], slider["range"]) == (value, values)


@pytest.mark.parametrize(("other", "is_said"), [("3d4!", True), ("3d4", False)])
def test_a_comparison_says_if_it_has_only_one_chart(other, is_said):
    assert ("other charts" in str(answer("odds", roll=["2d6", other])["sheets"][0]["closing"])) == is_said


def test_a_slip_in_a_die_gets_no_slider():
    found = answer("odds", roll=["2d6 + d2O"])
    assert found["boxes"][0]["problem"]
    assert not found["sliders"]


def test_a_query_with_a_default_can_be_filled_in():
    state = {"roll": ["/roll 1d4 + ?{Bonus|0}"]}
    assert answer("odds", **state)["fills"] == ["bonus"]
    assert texts(tables(answer("odds", **state, fill={"bonus": "3"}))[0])[0][0] == "5.50"


@pytest.mark.parametrize(
    "text", ["2d6r1", "3d6 > 4 + d8/2", "1000000d1000000", "30d20", "/roll d6 + ?{A|0} + ?{B|x,1|y,2}", "[[d4]] [[d6]]"]
)
def test_no_message_speaks_of_the_command_line(text):
    assert " --" not in str(reply("odds", roll=[text])).replace("(--", " --")


@pytest.mark.parametrize("field", [{"digits": "x"}, {"style": "odd"}, {"outOf": "0"}])
def test_a_bad_option_is_a_problem(field):
    assert next(iter(field.values())) in reply("odds", **field)["problem"]["message"]
