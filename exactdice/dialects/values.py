"""The values of attributes and queries. The tools paste a value in as text, before they read the roll."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial

from exactdice import limits
from exactdice.dialects.macro import Blank, Macro, Text, without_blanks
from exactdice.errors import DiceError
from exactdice.notation.name_parser import name_problem
from exactdice.notation.scanner import DEEPEST


def name_of(spelled: str) -> str:
    """The name in the notation of an attribute or a query, however it is spelled.

    So @abilities.str.mod is abilities_str_mod, and d20, which would read as dice, is _d20.
    """
    name = re.sub(r"\W+", "_", spelled.lower()).strip("_")
    if name_problem(name):
        return "_" + name
    return name


class Values:
    """`given` has text for some names. Those in `open_names` stay names; with `all_open`, so do any with no value."""

    def __init__(self, given: Mapping[str, object], open_names: Collection[str], all_open: bool) -> None:
        self.given: dict[str, str] = {}
        for spelled, value in given.items():
            if name_of(spelled) in self.given:
                raise DiceError(f'the name "{name_of(spelled)}" is given twice, in different spellings')
            self.given[name_of(spelled)] = without_blanks(str(value))
        self.open_names = set(map(name_of, open_names))
        self.all_open = all_open
        self.read: dict[str, str] = {}  # what each name that was asked for first stood for
        self.defaulted: set[str] = set()  # the queries that took their own default

    def knows(self, name: str) -> bool:
        return name in self.given or name in self.open_names

    def filling(self, macro: Macro, spelled: str, name: str) -> str:
        """What to put in the place of an attribute or a query."""
        first = self.read.setdefault(name, spelled)
        if first.lower() != spelled.lower() and (self.knows(name) or self.all_open):
            macro.note(f"{name} stands for both {macro.quoted(first)} and {macro.quoted(spelled)}.")
        if name in self.given:
            return self.given[name]
        return macro.marked(Blank(spelled, name, is_open=self.all_open or name in self.open_names))


def expanded(text: Text, pattern: re.Pattern[str], filling: Callable[[Text, re.Match[str]], str]) -> Text:
    """Fill in every match, and those that the values bring with them."""
    for _ in range(DEEPEST):
        if not pattern.search(text.chars):
            return text
        text = text.replaced(pattern, partial(filling, text))
    raise limits.too_deep()
