from typing import Any

import click

from exactdice.cli import dialect, options
from exactdice.errors import DiceError
from exactdice.notation.expression import Expression
from exactdice.project.settings import unread
from exactdice.reports.cells import check_style, field_names, figure
from exactdice.reports.listing import longest_listing
from exactdice.reports.odds import AT_MOST, Odds

_Answer = tuple[str | bytes, list[str]]  # the output, and notes on it


@click.command("odds", cls=options.ExpressionCommand)
@click.argument("words", nargs=-1, required=True, metavar="EXPR")
@click.option(
    "--figure", "one_figure", is_flag=True, help="Print just the figure of a test or a mean(...), for a text."
)
@click.option("--full", is_flag=True, help="List every outcome, however many.")
@click.option("--at-most", is_flag=True, help="Add a column with the chance of each outcome or less.")
@dialect.choosing
@options.naming
@options.styling
@options.output
def command(words: tuple[str, ...], one_figure: bool, full: bool, at_most: bool, **shared: Any) -> None:
    """The exact odds of one expression.

    \b
    exactdice odds 4d6kh3
    exactdice odds "2d6 + 1 >= 8" --style one-in --figure
    """
    run = dialect.started(shared)
    format = run.format()
    with run.working():
        expression = run.environment().compile(run.notation(" ".join(words)))
        if one_figure:
            made, notes = _figure(run, expression, format)
        elif format == "json":
            made, notes = _data(run, _odds(expression, format))
        else:
            made, notes = _report(run, _odds(expression, format), format, full, at_most)
    run.finish(made, notes + unread(run.settings, expression.names()))


def _odds(expression: Expression, format: str) -> Odds:
    answer = expression.answer()
    if format == "csv" or not field_names(answer.roll):  # programs read CSV as one table
        return Odds(expression, answer)
    from exactdice.reports.records import RecordOdds  # seldom needed, and `odds` should start quickly

    return RecordOdds(expression, answer)


def _figure(run: options.Shared, expression: Expression, format: str) -> _Answer:
    if format != "text":
        raise DiceError(f"--figure prints plain text, not {format}")
    cell = figure(expression, [run.style])
    check_style(run.style, [cell])
    run.unheeded(["--full", "--at-most"], "--figure prints one figure")
    return cell.text + "\n", [*expression.notes(), *cell.notes]


def _data(run: options.Shared, odds: Odds) -> _Answer:
    from exactdice.render.json import dumped

    run.unheeded(options.STYLE_OPTIONS, "JSON has exact values")
    run.unheeded(["--at-most"], "JSON has the chance of each outcome alone")
    return dumped(odds.data()), odds.notes


def _report(run: options.Shared, odds: Odds, format: str, full: bool, at_most: bool) -> _Answer:
    most = None if full else longest_listing(format)
    sheet = odds.sheet(run.style, most, exact_column=format == "csv", at_most=at_most)
    made = run.rendered(sheet, format)
    if format in ("svg", "png"):
        run.unheeded(["--at-most"], f"{format} holds the chart alone")
    elif not any(run.style.language.say(AT_MOST) in table.headings() for table in sheet.tables):
        run.unheeded(["--at-most"], "it is for a list of outcomes that have an order")
    if format in ("csv", "svg", "png"):  # they have no place for footnotes
        return made, odds.notes + odds.caveats
    return made, odds.notes
