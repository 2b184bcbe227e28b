"""Where a file is unclear, the error lists the ways to read it, and each is an argument that settles it."""

import json
import random

import pytest
from openpyxl import Workbook

from exactdice import audit, verify_rolls
from exactdice.errors import UnclearError

ROLLS = random.Random(4).choices(range(1, 7), k=600)


def choices_of(call, *arguments, **options):
    with pytest.raises(UnclearError) as caught:
        call(*arguments, **options)
    return [(choice.argument, choice.value) for choice in caught.value.choices]


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        (
            "trial,red,blue\n" + "\n".join(f"{n},{face},{7 - face}" for n, face in enumerate(ROLLS)),
            [("column", 2), ("column", 3), ("column", (2, 3))],
        ),
        (
            "Face,Mine,Count\n" + "\n".join(f"{face},{100 + face},{50 * face}" for face in range(1, 7)),
            [("count_column", 2), ("count_column", 3)],
        ),
        (json.dumps({"red": ROLLS, "blue": ROLLS}), [("column", "red"), ("column", "blue")]),
        ("167 160 171 158 175 169", [("kind", "rolls"), ("kind", "tallies")]),
        ("\n".join(map(str, [*ROLLS, "cocked", *ROLLS])), [("skip_unreadable", True)]),
    ],
)
def test_each_choice_gives_a_verdict(write, content, choices):
    assert choices_of(verify_rolls, "d6", write("rolls", content)) == choices
    for argument, value in choices:
        assert verify_rolls("d6", "rolls", **{argument: value}).details["rolls"] >= 6


def test_worksheets():
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Monday")):
        for face in ROLLS:
            sheet.append([face])
    book.save("rolls.xlsx")
    found = choices_of(verify_rolls, "d6", "rolls.xlsx")
    assert found == [("worksheet", "Sheet"), ("worksheet", "Monday"), ("worksheet", "all")]


def test_what_only_the_user_knows_has_no_value(write):
    assert choices_of(audit, write("rolls", "\n".join(map(str, ROLLS)))) == [("die", None)]
    shares = "\n".join(f"{face},{share}%" for face, share in enumerate([16, 17, 15, 18, 16, 18], 1))
    assert choices_of(verify_rolls, "d6", write("shares", shares)) == [("total", None), ("kind", "chances")]


def test_a_column_to_group_by(write):
    found = choices_of(audit, write("chat", "Ash: 2d6 (4, 2)\n"), "table")
    assert ("by", "player") in found
    assert audit("chat", "player").details["tests"][0]["group"] == "Ash"
