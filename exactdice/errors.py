"""One base exception and its kinds."""

import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Remedy(NamedTuple):
    """A rewrite that a message offers: the `part` that it shows, what that is for, and the whole text with it."""

    part: str
    purpose: str
    text: str


class Advice(str):
    """A message that knows the rewrites that it offers. They last through `+`, but not through an f-string."""

    remedies: tuple[Remedy, ...] = ()

    @staticmethod
    def of(text: str, remedies: Iterable[Remedy]) -> "Advice":
        advice = Advice(text)
        advice.remedies = tuple(remedies)
        return advice

    def __add__(self, after: str) -> "Advice":
        return Advice.of(f"{self}{after}", remedies_in(self) + remedies_in(after))

    def __radd__(self, before: str) -> "Advice":
        return Advice.of(f"{before}{self}", self.remedies)


def remedies_in(message: object) -> tuple[Remedy, ...]:
    if isinstance(message, Advice):
        return message.remedies
    return ()


class DiceError(Exception):
    """Bad input, or a question that has no exact answer. The message says what would work.

    >>> evaluate("d6").quantile(2)
    Traceback (most recent call last):
    exactdice.errors.DiceError: ...
    """

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """The rewrites that the message offers.

        >>> try:
        ...     evaluate("2d6r1 + 3")
        ... except DiceError as error:
        ...     [remedy.text for remedy in error.remedies]
        ['2d6ro1 + 3', '2d6rr1 + 3']
        """
        return remedies_in(next(iter(self.args), ""))


class NotationError(DiceError):
    """A fault at one place in an expression.

    >>> try:
    ...     evaluate("2d6 + * 3")
    ... except NotationError as error:
    ...     error.position
    6
    """

    def __init__(self, problem: str, text: str = "", position: int = 0) -> None:
        super().__init__(problem, text, position)
        self.problem = problem
        self.text = text
        self.position = position

    def __str__(self) -> str:
        before = self.text[: self.position]
        column = len(before) - before.rfind("\n") - 1
        line = self.text[len(before) - column :].partition("\n")[0]
        place = self.place(before.count("\n") + 1, column + 1)
        left = max(0, column - 60)
        shown = "".join(c if c.isprintable() else " " for c in line[left : column + 40])
        return f"{self.problem} ({place})\n  {shown}\n  {' ' * (column - left)}^"

    def place(self, line: int, column: int) -> str:
        """In words. An expression of one line needs no line number.

        >>> NotationError("no such name", "2d6 + x", 6).place(1, 7)
        'column 7'
        """
        if "\n" in self.text.strip():
            return f"line {line}, column {column}"
        return f"column {column}"


class ImpossibleError(DiceError):
    """A condition that no roll meets. A table shows a dash for it.

    >>> d(6).given(lambda face: face > 6)
    Traceback (most recent call last):
    exactdice.errors.ImpossibleError: ...
    """


class UnboundedError(DiceError):
    """A use of exploding dice that has an exact answer only when their depth is capped.

    >>> evaluate("d6! * d6!")
    Traceback (most recent call last):
    exactdice.errors.UnboundedError: ...
    """


class LimitError(DiceError):
    """More work or memory than the limits allow.

    >>> evaluate("1000000d1000000")
    Traceback (most recent call last):
    exactdice.errors.LimitError: ...
    """


class NeverEnds(DiceError):
    """A rule that can reach states from which there is no way out."""


class Choice(NamedTuple):
    """One way to read a file: an argument of `verify_rolls` or `audit`. A value of None is for the user to give."""

    label: str
    argument: str
    value: str | int | bool | tuple[str | int, ...] | None = None


class UnclearError(DiceError):
    """A file of rolls that cannot be read until one of the `choices` is made."""

    def __init__(self, problem: str, choices: Iterable[Choice] = ()) -> None:
        super().__init__(problem)
        self.choices = tuple(choices)


class SheetError(DiceError):
    """A fault in a sheet file or a project file.

    >>> sheet("celestial", {"dcie": 3})
    Traceback (most recent call last):
    exactdice.errors.SheetError: ...did you mean dice?...
    """

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line  # of the file, from 1


def within(call: str, error: DiceError) -> DiceError:
    """An error that came about inside a call, which it then names."""
    if isinstance(error, NotationError):
        return NotationError(f"in {call}: {error.problem}", error.text, error.position)
    return type(error)(f"in {call}: {error}")


def unheeded(option: str, reason: str) -> None:
    """Say that something asked for has no effect. The command line shows a warning as a note."""
    warnings.warn(f"{option} changes nothing here, since {reason}.", stacklevel=2)


def no_such(kind: str, word: object, choices: Iterable[object]) -> str:
    """Say that `word` is not one of `choices`, with the nearest of them and the whole list."""
    from difflib import get_close_matches

    names = {str(choice).casefold(): str(choice) for choice in choices}
    problem, near = f"there is no {kind} {word}", []
    if isinstance(word, str):
        problem, near = f'there is no {kind} "{word}"', get_close_matches(word.casefold(), names, n=1)
    if near:
        problem += f"; did you mean {names[near[0]]}?"
    else:
        problem += "."
    if names:
        problem += f" Choose from: {', '.join(names.values())}"
    return problem


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def counted(number: int, thing: str) -> str:
    """As in "1 path" and "1,200 paths"."""
    if number == 1:
        return f"1 {thing}"
    return f"{number:,} {thing}s"
