"""How a sheet looks. Every shade follows from three colours and runs by lightness, so that it still reads in grey."""

import warnings
from colorsys import hls_to_rgb, rgb_to_hls
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from exactdice.render.model import Cell, Table

WHITE, BLACK = "#ffffff", "#000000"
LEGIBLE = 4.5  # the least contrast for small text, by WCAG 2
_LEGIBLE_IF_BOLD = 3

_OTHER_LINES = ("#c8551b", "#2a8572", "#8a4f9e", "#a98400", "#6b7280", "#24406b")


def channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def between(a: str, b: str, share: float) -> str:
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in zip(channels(a), channels(b), strict=True))


@cache
def _luminance(colour: str) -> float:
    linear = [c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in channels(colour)]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(a: str, b: str) -> float:
    """WCAG's ratio, from 1 for two alike to 21 for black on white."""
    darker, lighter = sorted(map(_luminance, (a, b)))
    return (lighter + 0.05) / (darker + 0.05)


def _apart(a: str, b: str) -> int:
    return sum(abs(x - y) for x, y in zip(channels(a), channels(b), strict=True))


@cache
def _legible_on(other: str, start: str, end: str, share: float) -> str:
    """That share of the way from `start` to `end`, or less if it would be hard to tell from `other`."""
    while share > 0 and contrast(between(start, end, share), other) < LEGIBLE + 1.5:
        share -= 0.03
    return between(start, end, max(share, 0))


@cache
def _deepest_tint(paper: str, accent: str, ink: str) -> str:
    """Towards the accent's hue at its most vivid, since a dark accent mixed with white is nearly grey."""
    hue, _, saturation = rgb_to_hls(*[channel / 255 for channel in channels(accent)])
    vivid = "#" + "".join(f"{round(255 * channel):02x}" for channel in hls_to_rgb(hue, 0.46, min(saturation, 0.55)))
    return _legible_on(ink, paper, vivid, 0.52)


class Picture(NamedTuple):
    """A logo or a background, checked and held whole. Its size is in its own units."""

    media_type: str
    data: bytes
    width: float
    height: float
    colour: str = WHITE  # on average
    opacity: float = 0  # likewise

    @property
    def url(self) -> str:
        from base64 import b64encode

        return f"data:{self.media_type};base64,{b64encode(self.data).decode()}"


class Look(NamedTuple):
    """What sets the built-in themes apart, besides their fonts and colours."""

    title_band: bool = False  # a card's title stands on the accent
    edge: bool = False  # the top of the page is in the accent
    title_rules: tuple[float, ...] = ()  # the weight of each under the title
    centred: bool = False
    small_caps: bool = False  # in headings
    frame: float = 0  # the weight of the rules over and under a table
    filled_header: bool = False
    row_rules: bool = False
    band: float = 0  # how much accent lies behind every other row


_LOOKS = {
    "classic": Look(title_band=True, title_rules=(1.5,), frame=0.8, band=0.07),
    "old-school": Look(title_rules=(1.6, 0.5), centred=True, small_caps=True, band=0.13),
    "modern": Look(edge=True, filled_header=True, row_rules=True),
    "black": Look(title_rules=(2.2,), frame=1.0, row_rules=True),
}


class Theme(NamedTuple):
    """Colours are "#rrggbb". `fonts` are folders to look for `font` and `heading_font` in."""

    font: str = "Libertinus Serif"
    heading_font: str = ""  # the same as `font`, unless given
    fonts: tuple[str, ...] = ()
    accent: str = "#24406b"
    ink: str = "#1b1f27"
    paper: str = WHITE
    logo: Picture | None = None
    background: Picture | None = None
    footer: str = ""
    look: str = "classic"  # the built-in theme that it starts from, which decides its rules and bands
    is_fixed: bool = False  # chosen on the command line, so that no file changes its look

    def looking(self, name: str) -> "Theme":
        """A built-in theme, with this one's logo and footer, which say whose sheet it is."""
        return THEMES[name]._replace(fonts=self.fonts, logo=self.logo, footer=self.footer, is_fixed=True)

    @property
    def style(self) -> Look:
        return _LOOKS[self.look]

    def doubts(self) -> list[str]:
        """Notes on colours that would be hard to read."""
        paper, name = self.paper, "paper"
        if self.background:
            paper, name = between(paper, self.background.colour, self.background.opacity), "background"
        notes = []
        for key, colour, least in (("ink", self.ink, LEGIBLE), ("accent", self.accent, _LEGIBLE_IF_BOLD)):
            if (ratio := contrast(colour, paper)) < least:
                notes.append(
                    f"The theme's {key}, {colour}, has a contrast of {int(ratio * 10) / 10} to 1 with its {name}, "
                    f"and is hard to read under {least:g} to 1."
                )
        return notes

    def warn(self) -> None:
        for note in self.doubts():
            warnings.warn(note, stacklevel=1)

    @property
    def quiet(self) -> str:
        """For notes and the scales of charts."""
        if self.look == "black":
            return self.ink
        return _legible_on(self.paper, between(self.ink, self.accent, 0.2), self.paper, 0.24)

    @property
    def rule(self) -> str:
        return between(self.paper, between(self.accent, self.ink, 0.3), 0.3)

    @property
    def band(self) -> str:
        """Behind every other row."""
        return between(self.paper, self.accent, self.style.band)

    def on(self, colour: str) -> str:
        """The ink or the paper, whichever reads better on that colour; or black or white if neither does well."""
        best = max(self.ink, self.paper, key=lambda text: contrast(text, colour))
        if contrast(best, colour) < LEGIBLE:
            return max(BLACK, WHITE, key=lambda text: contrast(text, colour))
        return best

    def tint(self, table: "Table", cell: "Cell") -> str | None:
        """The shade behind a chance: from the paper towards the accent, as far as leaves the digits easy to read."""
        if not (table.shade and cell.chance and isinstance(cell.value, int | Fraction)) or self.look == "black":
            return None
        over, under = cell.value.as_integer_ratio()
        return between(self.paper, _deepest_tint(self.paper, self.accent, self.ink), min(max(over, 0), under) / under)

    def lines(self, count: int) -> list[str]:
        """Colours for the curves of a chart, which also differ in their dashes."""
        colours = [self.accent]
        if self.look != "black":
            others = [colour for colour in _OTHER_LINES if _apart(colour, self.accent) > 110]
            colours += [between(c, self.ink, 0.5) if contrast(c, self.paper) < 2.5 else c for c in others]
        return [colours[i % len(colours)] for i in range(count)]

    def ramp(self, count: int) -> list[str]:
        """Colours for ordered bands, from near the paper through the accent to near the ink."""
        stops = [between(self.paper, self.accent, share) for share in (0.12, 0.38, 0.66, 1)]
        stops.append(between(self.accent, self.ink, 0.75))
        if contrast(stops[-1], stops[-2]) < 1.25:
            stops.pop()
        colours = []
        for i in range(count):
            place = i * (len(stops) - 1) / max(count - 1, 1)
            below = min(int(place), len(stops) - 2)
            colours.append(between(stops[below], stops[below + 1], place - below))
        return colours


SANS = "Source Sans Pro"
THEMES = {
    "classic": Theme(),
    "old-school": Theme(
        "Libertinus Serif", "New Computer Modern", (), "#7a1f14", "#2a1d12", "#f6ecd4", look="old-school"
    ),
    "modern": Theme(SANS, accent="#0b6e75", ink="#16232a", look="modern"),
    "black": Theme(SANS, "Libertinus Serif", (), BLACK, BLACK, look="black"),
}
USUAL = THEMES["classic"]
