"""Errors and notes as the page shows them."""

import re

from exactdice.errors import Choice, DiceError, LimitError, NotationError, SheetError, UnclearError, remedies_in
from page import Data
from page.fields import as_items

# Messages name the options of the command line. The page has a control for each, and these are its words for them.
_WORDING = {
    r" with --limit \w+ \(in Python, raised_limits\(\w+\)\)": "",
    r"Try --limit \w+": "Raise the limits",
    r"; --full (lists|shows)": r"; “Every outcome” \1",
    r"add --dialect roll20, foundry or avrae": "choose its tool under “Read as”",
    r"(?:, or|with) --set \w+=(?:3|VALUE)": "",
    r"--set (\w+)=(?:VALUE|CHOICE)": r"the field “\1”",
    r"give each its own value, with .* --set target_ac=15": "in the macro, write a number for one of them",
    r"a value with --set, or get exact .* table command": "a value",
    r"--dialect roll20, foundry or avrae reads a macro as that": "“Read as” takes a macro as its",
    r"name one with --use FILE.anydice; .* FILE": "it needs the command line; here, paste the program alone",
    r"Save it in a file, and run: exactdice anydice FILE": "Paste it alone under Odds",
    r"--pick(?: N)?": "“Which roll”",
    r"(?:give a card size with )--size": "choose a card’s size",
    r"--size ": "",
    r" at this --dpi": "",
    r", add a font with --fonts FOLDER, or use HTML": "",
    r"\. To run AnyDice's own text, as a program: exactdice anydice FILE": ". For AnyDice, start with the word output",
    r"say so with --unordered": "tick “The rolls were sorted”",
    r"--count-column": "“Column of counts”",
    r"--column": "“Column of rolls”",
    r"--worksheet": "“Worksheet”",
    r"--where": "“Only rows where”",
    r"^it takes COLUMN": "“Only rows where” takes COLUMN",
    r"--rolls": "“Number of rolls”",
    r"(?:give|add|use) --as (\w+)": r"set “The file holds” to \1",
    r"--as (\w+)": r"“The file holds: \1”",
    r"--skip-unreadable": "“Skip what cannot be read”",
    r"with --die d20": "under “What was rolled”",
    r"--by ": "testing apart by ",
}

# Where a file's error has choices, they take the place of its advice.
_ADVICE = r"(; say which|; say where|; say what was|\. --skip-unreadable|; mend it|; give that with|, or give --as) ?.*"
# What means nothing to someone who has only the form: a place in the file, and its text with a caret.
_IN_THE_FILE = r"^sheet, line \d+(, table \d+( \(\".*?\"\))?)?[,:] | \(column \d+\)|\n.*"


def reworded(message: str) -> str:
    for option, control in _WORDING.items():
        message = re.sub(option, control, message)
    return message


def note(message: str) -> Data:
    return {"message": reworded(str(message)), "remedies": [remedy._asdict() for remedy in remedies_in(message)]}


def _choices(choices: tuple[Choice, ...]) -> list[Data]:
    if choices[0].argument == "by":
        choices = (Choice("test all the rolls together", "by", ""), *choices)
    return [
        choice._asdict() | ({"value": as_items(choice.value)} if choice.argument == "column" else {})
        for choice in choices
    ]


def problem(error: DiceError, text: str | None = None) -> Data:
    """`text` is what was typed. A place or a rewrite is given only if it is in that, and not in a translation."""
    found = note(str(error))
    if isinstance(error, NotationError) and error.text == text:
        found = note(error.problem)
        before = error.text[: error.position].encode("utf-16-le", "surrogatepass")  # which is how JavaScript counts
        found["position"] = len(before) // 2
    elif text is not None and not isinstance(error, NotationError):
        found["remedies"] = [remedy._asdict() for remedy in error.remedies]
    if isinstance(error, SheetError) and error.line:
        found["line"] = error.line
        found["brief"] = re.sub(_IN_THE_FILE, "", found["message"])
    if isinstance(error, UnclearError) and error.choices:
        found = note(re.sub(_ADVICE, ".", str(error)))
        found["choices"] = _choices(error.choices)
    return found | {"overLimit": isinstance(error, LimitError)}
