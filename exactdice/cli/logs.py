"""What `verify` and `audit` share: the options on reading a log, and how a verdict goes out."""

import sys
from typing import NoReturn

import click

from exactdice.cli import options
from exactdice.errors import DiceError
from exactdice.render.json import dumped
from exactdice.verify.files.hints import where_from
from exactdice.verify.statistics import LEVEL
from exactdice.verify.verdict import EXIT_STATUS, Verdict

SHARE = click.FloatRange(0, 0.5, min_open=True, max_open=True)


def _conditions(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[str]]:
    try:
        return where_from(texts)
    except DiceError as error:
        raise click.BadParameter(str(error)) from None


testing = click.option(
    "--level",
    type=SHARE,
    default=LEVEL,
    show_default=True,
    metavar="P",
    help="The most often that correct dice may fail.",
)


reading = options.stack(
    click.option("--column", multiple=True, metavar="NAME_OR_NUMBER", help="The column of rolls, or all. Repeatable."),
    click.option("--count-column", metavar="NAME_OR_NUMBER", help="The column of counts in a tally."),
    click.option(
        "--where", multiple=True, callback=_conditions, metavar="COLUMN=VALUE", help="Take only such rows. Repeatable."
    ),
    click.option("--skip-unreadable", is_flag=True, help="Skip and count the cells and lines that cannot be read."),
    click.option("--worksheet", metavar="NAME", help="Which of a workbook's to read, or all."),
)


def rendered(run: options.Shared, verdict: Verdict, format: str) -> str | bytes:
    if format == "json":
        return dumped(verdict.details)
    return run.rendered(verdict.model, format)


def finish(run: options.Shared, verdict: Verdict, made: str | bytes, notes: list[str]) -> NoReturn:
    if run.format() in ("csv", "svg", "png"):  # they have no place for the verdict itself
        notes = [*notes, verdict.model.title, *verdict.model.rule]
    run.finish(made, notes)
    sys.exit(EXIT_STATUS[verdict.verdict])
