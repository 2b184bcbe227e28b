"""Plain text, for a terminal."""

from fractions import Fraction

from exactdice.combinatorics.long_fractions import quotient
from exactdice.render.align import padded, width
from exactdice.render.model import Sheet, Spanner, Table
from exactdice.render.page import Layout

_LINE = 100
_BAR = 30
_GAP = "  "


def render(sheet: Sheet, layout: Layout) -> str:
    parts = ["\n".join(filter(None, [sheet.title, *map(_wrapped, sheet.opening())]))]
    parts += map(_table, sheet.tables)
    parts.append("\n".join(map(_wrapped, sheet.closing())))
    return "\n\n".join(filter(None, parts)) + "\n"


def _wrapped(paragraph: str) -> str:
    if len(paragraph) <= _LINE:
        return paragraph
    import textwrap  # seldom needed, and `odds` should start quickly

    return textwrap.fill(paragraph, _LINE, break_long_words=False, break_on_hyphens=False)


def _table(table: Table) -> str:
    grid = _grid(table)
    widths = _widths(table, grid)
    lines = [table.title, _wrapped(table.caption)]
    for row in table.spanners():
        blanks = [" " * room for room in widths[: len(table.stub)]]
        spanners = [_spanner(spanner.text, _room(spanner, widths)) for spanner in row]
        lines.append(_GAP.join(blanks + spanners))
    left = _on_the_left(table)
    headings, *body = [_GAP.join(map(padded, row, widths, left)) for row in grid]
    lines.append(headings)
    lines.append(_GAP.join("-" * room for room in widths))
    lines += [line + _GAP + bar for line, bar in zip(body, _bars(table), strict=True)]
    lines += map(_wrapped, table.footnotes())
    return "\n".join(line.rstrip() for line in lines if line)


def _grid(table: Table) -> list[list[str]]:
    """The text of every cell, headings first. Footnote signs get room of their own, so that digits stay in line."""
    signs = table.signs()
    hanging = [max(map(len, column)) for column in zip(*signs, strict=True)]
    headings = [text + " " * room for text, room in zip(table.headings(), hanging, strict=True)]
    grid = [[*table.stub, *headings]]
    for labels, row, marks in zip(table.stub_labels(), table.rows, signs, strict=True):
        figures = [cell.text + sign.ljust(room) for cell, sign, room in zip(row.cells, marks, hanging, strict=True)]
        grid.append([*labels, *figures])
    return grid


def _widths(table: Table, grid: list[list[str]]) -> list[int]:
    """The width of each column. A heading too long for the columns that it spans widens the first of them."""
    widths = [max(map(width, column)) for column in zip(*grid, strict=True)]
    for row in table.spanners():
        for spanner in row:
            widths[spanner.start] += max(0, width(spanner.text) - _room(spanner, widths))
    return widths


def _room(spanner: Spanner, widths: list[int]) -> int:
    return sum(widths[spanner.start : spanner.stop]) + len(_GAP) * (spanner.columns - 1)


def _on_the_left(table: Table) -> list[bool]:
    """Which columns line up on the left: those of words, and those of labels that are not all whole numbers."""
    numbered = [all(row.labels[i].lstrip("-").isdigit() for row in table.rows) for i in range(len(table.stub))]
    return [not digits for digits in numbered] + table.wordy()


def _spanner(text: str, room: int) -> str:
    dashes = room - width(text) - 2
    if not text or dashes < 2:
        return padded(text, room, left=False)
    return f"{'-' * (dashes // 2)} {text} {'-' * (dashes - dashes // 2)}"


def _bars(table: Table) -> list[str]:
    if table.bars is None:
        return [""] * len(table.rows)
    chances = [Fraction(row.cells[table.bars].value or 0) for row in table.rows]
    above, below = (max(chances) or 1).as_integer_ratio()
    return ["#" * round(quotient(_BAR * chance.numerator * below, chance.denominator * above)) for chance in chances]
