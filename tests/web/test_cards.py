"""The form of a card, and the files that come of it."""

from base64 import b64decode
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from exactdice import sheet
from exactdice.sheets import library
from page import jobs
from tests.web.asking import answer, reply


def downloaded(format, **state):
    return b64decode(answer("download", format=format, **state)["base64"]).decode()


def test_the_form_changes_what_the_command_line_would(run):
    state = {"sheet": "celestial-card", "set": {"dice": "3..5", "threshold": "3, 5"}, "language": "de"}
    options = ["--set", "dice=3..5", "--set", "threshold=3,5", "--language", "de", "--format", "markdown"]
    assert downloaded("markdown", **state) == run("sheet", "celestial-card", *options).stdout


def test_the_file_holds_the_changes_and_keeps_its_comments(write):
    state = {"sheet": "house-rule", "title": 'A "new" rule', "set": {"helped": "4"}, "theme": "old-school"}
    source = downloaded("source", **state)
    assert "# A sheet file for exactdice." in source
    assert sheet(write("own.toml", source)).render("markdown") == downloaded("markdown", **state)
    assert "With 4 dice" in downloaded("markdown", text=source)


def test_a_file_with_a_fault_can_be_saved():
    assert downloaded("source", text="size = poker") == "size = poker"


def test_axes_of_one_name_and_other_values_are_separate_settings():
    settings = {one["key"]: one["value"] for one in answer("form", sheet="celestial-card")["settings"]}
    assert (settings["tn"], settings["tn.2"]) == ("6..12", "6..12 by 2")


@pytest.mark.slow
@pytest.mark.parametrize("name", library.names())
def test_a_form_filled_in_with_its_own_values_changes_nothing(name):
    own = {one["key"]: one["value"] for one in answer("form", sheet=name)["settings"]}
    assert downloaded("markdown", sheet=name, set=own) == sheet(name).render("markdown")


@pytest.mark.parametrize(
    ("name", "key", "typed", "fault"),
    [
        ("celestial-card", "dice", "2d6, 3d6", "Dice takes numbers alone, such as 2..6."),
        ("celestial-card", "dice", "2 to 5", "Dice takes numbers alone, such as 2..6."),
        ("house-rule", "helped", "3..5", "Helped takes one number, such as 3."),
    ],
)
def test_a_field_of_numbers_takes_nothing_else(name, key, typed, fault):
    state = {"sheet": name, "set": {key: typed}}
    assert {one["key"]: one["fault"] for one in answer("form", **state)["settings"] if one["fault"]} == {key: fault}
    assert reply("download", format="markdown", **state)["problem"]["message"].startswith(fault)


def test_the_form_is_told_of_a_fault_without_the_text_of_the_file():
    problem = reply("download", format="markdown", sheet="celestial-card", set={"dice": "1..4"})["problem"]
    assert problem["brief"].startswith("cell tn=6, dice=1: celestial() takes")
    assert "^" in problem["message"]
    assert "^" not in problem["brief"]


def test_pages_that_repeat_are_given_once():
    one = answer("pages", sheet="house-rule", paper="a4", copies="1")
    many = answer("pages", sheet="house-rule", paper="a4", copies="100")
    assert one["count"] == 1
    assert many["count"] > 10
    assert len(many["pages"]) <= 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_saved_file_opens(encoding, line_end):
    Path("own.toml").write_bytes(f'title = "Würfel"{line_end}'.encode(encoding))
    assert jobs.run("open_card", {"file": "own.toml"})["answer"] == {"text": 'title = "Würfel"\n'}


def test_a_card_of_the_table_in_hand():
    card = answer("start_card", roll=["2d4 + bonus"], value={"bonus": "1"}, style="fraction")
    rows = [line.replace(" ", "") for line in downloaded("markdown", **card).splitlines()]
    assert {"|3|1/16|1|", "|6|1/4|5/8|", "|9|1/16|1/16|"} <= set(rows)


def test_a_fault_in_the_text_has_its_line():
    assert reply("pages", text='title = "A"\n\nsize = poker')["problem"]["line"] == 3


@pytest.mark.parametrize("state", [{"sheet": "own.toml"}, {"text": 'use = "own.py"\n[[table]]\ncell = "d6"'}])
def test_a_link_names_no_file_to_read_or_run(write, state):
    write("own.toml", '[[table]]\ncell = "d6"')
    write("own.py", "open('ran', 'w')")
    assert "problem" in reply("pages", **state)
    assert not Path("ran").exists()


def test_a_title_stays_text():
    state = {"sheet": "house-rule", "title": r"\input{x} <script>"}
    assert r"\input{x}" not in downloaded("latex", **state)
    assert "&lt;script&gt;" in MarkdownIt().render(downloaded("markdown", **state))
    assert answer("download", format="latex", **state)["name"] == "input-x-script.tex"
