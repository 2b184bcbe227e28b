"""The table model as plain data. The page makes its elements from this, and is never handed markup."""

from collections.abc import Mapping
from fractions import Fraction

from exactdice.figures import exact
from exactdice.render.drawing import Box, Stroke, Words, draw, narrowest, rough_width
from exactdice.render.model import Cell, Chart, Sheet, Table
from exactdice.render.theme import USUAL, Theme
from page import Data
from page.problems import reworded

Subjects = Mapping[tuple[int, int], Data]  # what a citation of a cell would say, by its row and column

_DARK = Theme(accent="#8fb2ec", ink="#e7e9ee", paper="#1a1f29")  # as in style/base.css
_TEXT = 12  # the size in a chart
_WIDTHS = {"wide": 680, "narrow": 320}


def sheet(model: Sheet, subjects: Mapping[int, Subjects] | None = None) -> Data:
    """`subjects` are by the place of their table among the blocks."""
    blocks = []
    for place, block in enumerate(model.blocks):
        if isinstance(block, Table):
            blocks.append(table(block, (subjects or {}).get(place, {})))
        else:
            blocks.append(chart(block, model))
    opening, closing = list(map(reworded, model.opening())), list(map(reworded, model.closing()))
    return {"title": model.title, "opening": opening, "blocks": blocks, "closing": closing}


def table(model: Table, subjects: Subjects) -> Data:
    rows = []
    for y, (labels, row, signs) in enumerate(zip(model.stub_labels(), model.rows, model.signs(), strict=True)):
        cells = [_cell(model, cell, signs[x], subjects.get((y, x))) for x, cell in enumerate(row.cells)]
        rows.append({"labels": labels, "cells": cells})
    notes = list(map(reworded, model.footnotes()))
    about = {"kind": "table", "title": model.title, "caption": model.caption, "notes": notes}
    return about | {"stub": model.stub, "header": model.header(), "wordy": model.wordy(), "rows": rows}


def _cell(model: Table, cell: Cell, sign: str, subject: Data | None) -> Data:
    found: Data = {"text": cell.text, "sign": sign, "strong": cell.strong}
    if light := USUAL.tint(model, cell):
        found["tint"] = _either(light, _DARK.tint(model, cell))
    if subject:
        found["cite"] = subject
    elif isinstance(cell.value, int | Fraction) and not isinstance(cell.value, bool):
        found["cite"] = {"chance" if cell.chance else "number": exact(cell.value)}
    if "cite" in found and isinstance(cell.value, Fraction) and "/" in cell.text and cell.text == exact(cell.value):
        found["cite"] = found["cite"] | {"style": "fraction"}
    return found


def _either(light: str, dark: str | None) -> str:
    return f"light-dark({light}, {dark})"


def chart(model: Chart, around: Sheet) -> Data:
    """Drawn for each width and in each theme at once, so that a change of either needs no new answer."""
    found: Data = {"kind": "chart", "title": model.title, "axis": model.axis}
    least = _TEXT * narrowest(model, rough_width)
    for name, width in _WIDTHS.items():
        light = draw(model, around._replace(theme=USUAL), max(width, least), _TEXT)
        dark = draw(model, around._replace(theme=_DARK), max(width, least), _TEXT)
        shapes = [_shape(*pair) for pair in zip(light.shapes, dark.shapes, strict=True)]
        found[name] = {"width": light.width, "height": light.height + 1, "size": _TEXT, "shapes": shapes}
    return found


def _shape(light: Box | Stroke | Words, dark: Box | Stroke | Words) -> Data:
    key = "fill" if isinstance(light, Box) else "colour"
    colour = _either(getattr(light, key), getattr(dark, key))
    return light._asdict() | {"kind": type(light).__name__, key: colour}
