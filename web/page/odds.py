"""The Odds screen. A fault is part of the answer, so that it stands by its own box and the sliders stay."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from exactdice.dialects.translation import TOOLS
from exactdice.errors import Choice, DiceError
from page import Data, problems, reports, rolls
from page.fields import style_of
from page.rolls import Names, Typed, WhichTool
from page.subjects import Subject


class _Reported(Exception):
    """A fault that has been put by its box."""


class _Screen:
    def __init__(self, request: Data) -> None:
        self.request, self.texts = request, request["roll"]
        self.boxes: list[Data] = [{"notes": []} for _ in self.texts]
        self.shown: Data = {"boxes": self.boxes, "sliders": [], "fills": [], "sheets": [], "isMacro": False}

    @contextmanager
    def blaming(self, place: int, is_as_typed: bool = True) -> Iterator[None]:
        try:
            yield
        except DiceError as error:
            found = problems.problem(error, self.texts[place] if is_as_typed else None)
            if isinstance(error, WhichTool):
                found["choices"] = [
                    Choice(f"{' or '.join(TOOLS[tool] for tool in tools)}: {notation}", "tool", tools[0])._asdict()
                    for notation, tools in error.tools.items()
                ]
            self.boxes[place]["problem"] = found
            raise _Reported from None

    def fill(self) -> None:
        typed: dict[int, Typed] = {}
        for place, text in enumerate(self.texts):
            if not text.strip():
                continue
            with self.blaming(place):
                if rolls.is_program(text, self.request):
                    self.boxes[place]["isProgram"] = True
                    self.shown["sheets"].append(reports.of_program(text, self.request))
                else:
                    typed[place] = self._read(place, text)
        if typed:
            self._expressions(typed)

    def _read(self, place: int, text: str) -> Typed:
        typed = rolls.read(text, self.request)
        rolls.unset(typed.notation)  # which finds any fault in its form
        if typed.dialect:
            notes = [f"Read as a {TOOLS[typed.dialect]} macro, which here is {typed.notation}", *typed.notes]
            self.boxes[place]["notes"] += map(problems.note, notes)
            self.shown["fills"] = sorted({*self.shown["fills"], *typed.filled})
            self.shown["isMacro"] = True
        return typed

    def _expressions(self, typed: dict[int, Typed]) -> None:
        names = Names(list(typed.values()), self.request)
        self.shown["sliders"] = names.sliders
        worked_out, subjects = [], []
        for place, one in typed.items():
            with self.blaming(place, is_as_typed=not one.dialect):
                subjects.append(Subject(one.notation, names.read_by(one)))
                if names.rows or names.columns:
                    notes = (
                        names.environment(one).with_varying([*names.rows, *names.columns]).compile(one.notation).notes()
                    )
                    self.shown["sheets"].append(reports.table_of(one, names, subjects[-1], self.request))
                else:
                    worked_out.append(reports.odds_of(one, names))
                    notes = worked_out[-1].notes
                self.boxes[place]["notes"] += map(problems.note, notes)
        with self.blaming(place, is_as_typed=False):
            if len(worked_out) == 1:
                self.shown["sheets"].append(reports.one_roll(worked_out[0], subjects[0], self.request))
            elif worked_out:
                self.shown["sheets"].append(reports.comparison(worked_out, subjects, self.request))
        self.shown["values"] = ", ".join(f"{name} = {value}" for name, value in names.values.items())


def odds(request: Data) -> Data:
    style_of(request)  # a fault in it belongs to no box
    screen = _Screen(request)
    with suppress(_Reported):
        screen.fill()
    return screen.shown
