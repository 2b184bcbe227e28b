"""A chart as plain shapes, in points from its top left corner, for any format to draw."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil, fsum
from statistics import median
from typing import NamedTuple

from exactdice.errors import DiceError
from exactdice.render.model import Chart, Sheet
from exactdice.render.scale import USUAL_ROOM, Scale
from exactdice.render.theme import Theme

Width = Callable[[str], float]  # of a text, in ems

_DASHES = ((), (5, 2), (1.5, 2), (6, 2, 1.5, 2), (3, 3), (9, 3))  # so that lines differ in grey too


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str


class Stroke(NamedTuple):
    points: list[tuple[float, float]]
    colour: str
    weight: float
    dash: tuple[float, ...] = ()


class Words(NamedTuple):
    """`y` is the middle of the line, and `anchor` is the start, middle or end of the text."""

    x: float
    y: float
    text: str
    anchor: str = "middle"
    colour: str = ""  # the ink, unless given


Shape = Box | Stroke | Words


class Drawing(NamedTuple):
    width: float
    height: float
    size: float  # of all its text
    shapes: list[Shape]


def rough_width(text: str) -> float:
    """For a font that is not known."""
    return fsum(0.62 if c.isascii() else 1 for c in text)


def only_chart(sheet: Sheet) -> Chart:
    """The chart for a format that holds one picture."""
    for block in sheet.blocks:
        if isinstance(block, Chart):
            return block._replace(title=block.title or sheet.title)
    raise DiceError("SVG and PNG hold a chart, and there is none here; choose another format, or give a table a chart")


def texts(chart: Chart) -> list[str]:
    """What a drawing of the chart may have to measure, but for its figures."""
    return [chart.axis, *chart.labels, *[name for name, _ in chart.series]]


def narrowest(chart: Chart, width_of: Width) -> float:
    """The least width in ems that leaves room for the plot beside its labels, and for each name beside its key."""
    names = [chart.axis, *[name for name, _ in chart.series]]
    plot = 8 if chart.kind == "bars" else 12
    return max(max(map(width_of, chart.labels)) + plot, max(map(width_of, names)) + USUAL_ROOM)


def draw(chart: Chart, sheet: Sheet, width: float, size: float, width_of: Width = rough_width) -> Drawing:
    """In the theme and language of `sheet`."""
    canvas = _Canvas(chart, sheet, width, size, width_of)
    top = 0.0
    if len(chart.series) > 1:
        top = canvas.legend()
    if pitch := row_pitch(chart, width, size, width_of):
        return canvas.finished(canvas.rows(top, pitch))
    return canvas.finished(canvas.plot(top))


@lru_cache(1)
def _numbers(labels: tuple[str, ...]) -> list[float] | None:
    """The number that each label starts with, if all do."""
    found = [re.match(r"[-+]?[0-9]{1,15}(?:/[0-9]{1,15})?(?= |$)", label) for label in labels]
    if not all(found):
        return None
    return [float(Fraction(number[0])) for number in found if number]


def row_pitch(chart: Chart, width: float, size: float, width_of: Width) -> float:
    """The height of a row, if each label gets one. Numbers under a plot can be thinned out, but words cannot."""
    if chart.kind == "stack":
        return 1.4 * size
    side_by_side = len(chart.labels) * (max(map(width_of, chart.labels)) + 0.5) * size
    if side_by_side > width - USUAL_ROOM * size and not _numbers(chart.labels):
        return (1.1 * len(chart.series) + 0.4) * size
    return 0


def _colours(chart: Chart, theme: Theme) -> list[str]:
    count = len(chart.series)
    if chart.kind == "curves" or count == 1:
        return theme.lines(count)
    if chart.kind == "stack":
        return theme.ramp(count)
    return theme.ramp(count + 1)[:0:-1]  # from dark to light, without the lightest


def _dash(series: int) -> tuple[float, ...]:
    return _DASHES[(series + series // len(_DASHES)) % len(_DASHES)]


class _Canvas:
    """Gathers the shapes of one chart. `legend`, `plot` and `rows` each return the y at which they end."""

    def __init__(self, chart: Chart, sheet: Sheet, width: float, size: float, width_of: Width) -> None:
        self.chart, self.width, self.size, self.width_of = chart, width, size, width_of
        self.theme, self.scale = sheet.theme, Scale(chart, sheet.language)
        self.colours = _colours(chart, sheet.theme)
        self.shapes: list[Shape] = []

    def finished(self, height: float) -> Drawing:
        shapes = [s._replace(colour=s.colour or self.theme.ink) if isinstance(s, Words) else s for s in self.shapes]
        return Drawing(self.width, height, self.size, shapes)

    def legend(self) -> float:
        size, curves = self.size, self.chart.kind == "curves"
        key = 2.2 * size if curves else 0.9 * size
        x, y = 0.0, 0.7 * size
        for i, (name, _) in enumerate(self.chart.series):
            room = key + (self.width_of(name) + 0.4) * size
            if x and x + room > self.width:
                x, y = 0, y + 1.35 * size
            if curves:
                self._curve(i, [(x, y), (x + key, y)])
            else:
                self.shapes.append(Box(x, y - key / 2, key, key, self.colours[i]))
            self.shapes.append(Words(x + key + 0.4 * size, y, name, "start"))
            x += room + size
        return y + 1.1 * size

    def plot(self, top: float) -> float:
        """Curves or upright bars, over a line of labels."""
        chart, size = self.chart, self.size
        left = self.scale.room * size
        height = min(max(0.36 * self.width, 7 * size), 17 * size)
        base = top + 0.7 * size + height
        slot = (self.width - left) / len(chart.labels)
        self._grid_lines(left, base, height)
        xs = self._places(left, slot)
        for i, (_, values) in enumerate(chart.series):
            ys = [base - height * self.scale.share(value) for value in values]
            points = list(zip(xs, ys, strict=True))
            if chart.kind == "curves" and len(points) > 1:
                self._curve(i, points)
            else:
                self._upright_bars(i, points, base - height * self.scale.share(Fraction(0)), slot)
        self._labels_under(xs, base, slot)
        self.shapes.append(Words((left + self.width) / 2, base + 2.2 * size, chart.axis, colour=self.theme.quiet))
        return base + 2.9 * size

    def _grid_lines(self, left: float, base: float, height: float) -> None:
        for mark in self.scale.marks():
            y = base - height * self.scale.share(mark)
            self.shapes.append(Stroke([(left, y), (self.width, y)], self.theme.rule if mark else self.theme.ink, 0.4))
            self.shapes.append(Words(left - 0.4 * self.size, y, self.scale.label(mark), "end", self.theme.quiet))

    def _places(self, left: float, slot: float) -> list[float]:
        """The x of each label: evenly spaced, but to scale for curves over rising numbers."""
        xs = [left + (i + 0.5) * slot for i in range(len(self.chart.labels))]
        numbers = _numbers(self.chart.labels) or []
        rising = len(numbers) > 1 and all(a < b for a, b in pairwise(numbers))
        if self.chart.kind == "curves" and rising:
            return [xs[0] + (xs[-1] - xs[0]) * (n - numbers[0]) / (numbers[-1] - numbers[0]) for n in numbers]
        return xs

    def _curve(self, series: int, points: list[tuple[float, float]]) -> None:
        self.shapes.append(Stroke(points, self.colours[series], 1.5, _dash(series)))

    def _upright_bars(self, series: int, tops: list[tuple[float, float]], base: float, slot: float) -> None:
        filled = slot
        if slot > 3:  # wide enough to leave a gap
            filled *= 0.8
        count = len(self.chart.series)
        bar = filled / count
        for x, y in tops:
            if y != base:
                left = x + (series - count / 2) * bar
                self.shapes.append(Box(left, min(y, base), bar, abs(base - y), self.colours[series]))

    def _labels_under(self, xs: list[float], base: float, slot: float) -> None:
        """Numbers are thinned out by a round step, and a label that would still touch the last is left out."""
        labels, size = self.chart.labels, self.size
        every = 1
        if _numbers(self.chart.labels):
            needed = ceil((median(map(self.width_of, labels)) + 0.8) * size / slot)
            every = next((n for n in (1, 2, 5, 10, 20, 25, 50, 100) if n >= needed), needed)
        clear = 0.0
        for x, label in zip(xs[::every], labels[::every], strict=True):
            half = self.width_of(label) * size / 2
            if clear <= x - half and x + half <= self.width:
                self.shapes.append(Words(x, base + 0.9 * size, label))
                clear = x + half + 0.4 * size

    def rows(self, top: float, pitch: float) -> float:
        """A row for each label, with its bars lying beside it."""
        chart = self.chart
        left = (max(map(self.width_of, chart.labels)) + 0.6) * self.size
        for row, label in enumerate(chart.labels):
            y = top + row * pitch
            shares = [values[row] for _, values in chart.series]
            self.shapes.append(Words(left - 0.5 * self.size, y + pitch / 2, label, "end"))
            if chart.kind == "stack":
                self._stacked_bar(shares, left, y, pitch)
            else:
                self._lying_bars(shares, left, y)
        return top + len(chart.labels) * pitch

    def _lying_bars(self, values: list[Fraction], left: float, y: float) -> None:
        """The longest takes all the room that its figure leaves."""
        size, scale = self.size, self.scale
        a_unit = (self.width - left - scale.room * size - 0.2 * size) / float(scale.most - scale.least or 1)
        for i, value in enumerate(values):
            start, end = (left + a_unit * float(edge - scale.least) for edge in sorted([Fraction(0), value]))
            middle = y + (1.1 * i + 0.75) * size
            self.shapes.append(Box(start, middle - size / 2, end - start, size, self.colours[i]))
            self.shapes.append(Words(end + 0.3 * size, middle, scale.figure(value), "start"))

    def _stacked_bar(self, shares: list[Fraction], left: float, y: float, pitch: float) -> None:
        edges = [left + (self.width - left) * float(edge) for edge in accumulate(shares, initial=0)]
        for i, share in enumerate(shares):
            if not share:
                continue
            room = edges[i + 1] - edges[i]
            self.shapes.append(Box(edges[i], y + 0.75, max(room - 0.5, room / 2), pitch - 1.5, self.colours[i]))
            if text := self._band_text(i, share, room):
                self.shapes.append(
                    Words(edges[i] + room / 2, y + pitch / 2, text, colour=self.theme.on(self.colours[i]))
                )

    def _band_text(self, series: int, share: Fraction, room: float) -> str:
        """As much as there is room for: the name and the percentage, the percentage, or nothing."""
        name, _ = self.chart.series[series]
        text = self.scale.figure(share)
        spare = room / self.size - 0.6 * len(text) - 0.6
        if spare <= 0:
            return ""
        if spare > self.width_of(name) + 0.4:
            return f"{name} {text}"
        return text


def picture(chart: Chart, sheet: Sheet, width_of: Width = rough_width) -> Drawing:
    """A chart that stands alone: on the theme's paper, with a margin and its title."""
    size, margin = 11, 16
    title = chart.title
    if len(title) > 90:
        title = title[:89] + "…"
    width = max(500, size * narrowest(chart, width_of), size * rough_width(title))
    inner = draw(chart, sheet, width, size, width_of)
    top = margin + 2 * size
    shapes: list[Shape] = [Box(0, 0, width + 2 * margin, top + inner.height + margin + 1, sheet.theme.paper)]
    shapes.append(Words(margin, margin + size / 2, title, "start", sheet.theme.accent))
    for shape in inner.shapes:
        if isinstance(shape, Stroke):
            shapes.append(shape._replace(points=[(x + margin, y + top) for x, y in shape.points]))
        else:
            shapes.append(shape._replace(x=shape.x + margin, y=shape.y + top))
    return Drawing(width + 2 * margin, top + inner.height + margin, size, shapes)
