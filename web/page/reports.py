"""The reports of `odds`, `compare`, `table` and `anydice`, arranged for a screen."""

from collections.abc import Sequence
from fractions import Fraction

from exactdice.anydice.program import NO_OUTPUT, run
from exactdice.dice.distribution import Distribution
from exactdice.errors import DiceError
from exactdice.figures import DASH, Style, chosen, printed
from exactdice.language import ENGLISH
from exactdice.mechanics import Measure
from exactdice.render.model import Cell, Chart, Row, Sheet, Table
from exactdice.reports import programs
from exactdice.reports.cells import field_names, number_cell
from exactdice.reports.comparison import Compared
from exactdice.reports.listing import longest_listing, spans
from exactdice.reports.odds import Odds, deviation
from exactdice.reports.overlay import Overlay, View
from exactdice.reports.records import RecordOdds
from exactdice.sheets.build import build
from exactdice.sheets.charts import chart_of
from exactdice.sheets.making import grid
from page import Data, blocks, subjects
from page.blocks import Subjects
from page.fields import style_of
from page.rolls import Names, Typed
from page.subjects import Subject

_VIEWS = {"at-least": View.AT_LEAST, "at-most": View.AT_MOST}
_LONGEST_FRACTION = 10**60  # in a table; a longer one shows when its figure is cited
_MOST_CURVES = 8


def _most(request: Data) -> int | None:
    return None if request["full"] else longest_listing("text")


def odds_of(typed: Typed, names: Names) -> Odds:
    expression = names.environment(typed).compile(typed.notation)
    answer = expression.answer()
    if field_names(answer.roll):
        return RecordOdds(expression, answer)
    return Odds(expression, answer)


def one_roll(odds: Odds, subject: Subject, request: Data) -> Data:
    style, most, at_most = style_of(request), _most(request), request["view"] == "at-most"
    if isinstance(odds, RecordOdds):
        return blocks.sheet(odds.sheet(style, most, at_most=at_most))
    listing = spans(odds.roll, most)
    is_short = all(span.chance.denominator < _LONGEST_FRACTION for span in listing)
    model = odds.sheet(style, most, exact_column=is_short and style.name != "fraction", at_most=at_most)
    (table,) = model.tables
    if not table.stub:  # it is one figure, in several forms
        if odds.test:
            model = model._replace(blocks=(table, _yes_or_no(odds.roll.chance())))
        return blocks.sheet(model, {0: {(0, x): subject.cited(subject.text) for x in range(len(table.columns))}})
    charts = [block for block in model.blocks if isinstance(block, Chart)]
    if request["view"] in _VIEWS:
        charts = [_cumulative(chart, table, request["view"]) for chart in charts]
    shown: list[Table | Chart] = [*charts, table]
    cited: dict[int, Subjects] = {}
    if odds.mean is not None:  # as a table of its own, in place of the first note
        averages, cited[0] = _averages(odds, odds.mean, subject, style)
        shown.insert(0, averages)
        model = model._replace(notes=model.notes[1:])
    cited[len(shown) - 1] = subjects.of_listing(table, listing, subject)
    return blocks.sheet(model._replace(blocks=tuple(shown)), cited)


def _yes_or_no(chance: Fraction) -> Chart:
    return Chart("bars", "", "", ("Succeeds", "Fails"), (("Chance", (chance, 1 - chance)),))


def _cumulative(chart: Chart, table: Table, view: str) -> Chart:
    """The chart of the table's column for that view, if it has one."""
    heading = view.replace("-", " ").capitalize()
    if heading not in table.headings():
        return chart
    cells = [row.cells[table.headings().index(heading)] for row in table.rows]
    chances = tuple(Fraction(1 if cell.value is None else cell.value) for cell in cells)  # an open end is certain
    return chart._replace(axis=heading, series=((heading, chances),))


def _averages(odds: Odds, mean: Fraction, subject: Subject, style: Style) -> tuple[Table, Subjects]:
    median = odds.roll.quantile(Fraction(1, 2))
    of_mean = subject.cited(f"mean({subject.text})")
    cells = {"Mean": number_cell(mean, Measure.SUMMARY, [style])}
    if 1 < mean.denominator < 10**12 and style.name != "fraction":
        cells["Exact mean"] = Cell(style.exactly(mean), mean)
    cited = {(0, x): of_mean for x in range(len(cells))}
    cited[0, len(cells)] = subject.cited(f"median({subject.text})")
    cells["Median"] = Cell(printed(median, style.language), median)
    cells["Standard deviation"] = Cell(deviation(odds.roll, chosen([style], for_chance=False)) or DASH)
    return Table("", (), tuple((heading,) for heading in cells), (Row((), tuple(cells.values())),)), cited


def comparison(odds: Sequence[Odds], about: Sequence[Subject], request: Data) -> Data:
    compared = Compared([one.expression for one in odds], ladder=False)
    model = compared.sheet(style_of(request))
    shown = sorted(model.blocks, key=lambda block: isinstance(block, Table))
    if overlay := _overlay(compared, request["view"]):
        shown[0] = overlay
    elif request["view"] != "at-least" and isinstance(shown[0], Chart) and not all(one.test for one in odds):
        model = model._replace(
            notes=(*model.notes, "The other charts are for rolls of whole numbers that do not explode.")
        )
    by_name, are_numbers = dict(zip(compared.names, about, strict=True)), all(roll.numeric for roll in compared.rolls)
    cited = {}
    for place, block in enumerate(shown):
        if isinstance(block, Table):
            cited[place] = subjects.of_comparison(block, by_name, are_numbers)
    return blocks.sheet(model._replace(blocks=tuple(shown)), cited)


def _overlay(compared: Compared, view: str) -> Chart | None:
    """For the views other than "at least", which is the comparison's own chart, and the only one for every roll."""
    rolls = [odds.roll for odds in compared.odds if isinstance(odds.roll, Distribution)]
    are_whole = all(type(outcome) is int for roll in rolls for outcome in roll.outcomes())
    if view == "at-least" or len(rolls) < len(compared.odds) or not are_whole:
        return None
    chosen_view = _VIEWS.get(view, View.EXACTLY)
    return Overlay(rolls, chosen_view).chart(chosen_view.value, compared.names, ENGLISH)


def table_of(typed: Typed, names: Names, subject: Subject, request: Data) -> Data:
    environment = names.environment(typed)
    top = grid(typed.notation, names.rows, names.columns, environment, shade=True)
    model = build(top, environment, {}, style_of(request))
    (table,) = model.tables
    sliders = {one["name"]: one for one in names.sliders}
    rows, columns = (sliders.get(next(iter(axis), "")) for axis in (names.rows, names.columns))
    reading = environment.with_varying([*names.rows, *names.columns]).compile(typed.notation).reading()
    model = model._replace(rule=(f"Read as: {reading}.",), blocks=(table, *_chart_of(table, model)))
    return blocks.sheet(model, {0: subjects.of_grid(table, subject, rows, columns)})


def _chart_of(table: Table, around: Sheet) -> list[Chart]:
    """None for a table of words, or of more curves than could be told apart."""
    curves = min(len(table.rows), len(table.columns))
    if curves > _MOST_CURVES:
        return []
    try:
        return [chart_of(table, "curves" if curves > 1 else "bars", "", around.language)]
    except DiceError:
        return []


def program(text: str, style: Style, view: str = "", most: int | None = None) -> Sheet:
    ran = run(text)
    if not ran.outputs:
        raise DiceError(NO_OUTPUT)
    report = programs.Report(style, _VIEWS.get(view, View.EXACTLY), most, everything=False, exact_column=False)
    return report.sheet(ran, style.language.say("AnyDice program"))


def of_program(text: str, request: Data) -> Data:
    """On a screen, each chart comes before the long table that it is made from."""
    model = program(text, style_of(request), request["view"], _most(request))
    shown: list[Table | Chart] = []
    for block in model.blocks:
        if isinstance(block, Chart) and shown:
            shown.insert(-1, block)
        else:
            shown.append(block)
    return blocks.sheet(model._replace(blocks=tuple(shown)))
