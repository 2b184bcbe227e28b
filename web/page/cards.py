"""A card's pages and files."""

import io
import re
import zipfile
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from exactdice.errors import DiceError, no_such
from exactdice.figures import Style
from exactdice.files.reading import as_typed, read_text
from exactdice.language import ENGLISH
from exactdice.notation.environment import STANDARD
from exactdice.project import toml
from exactdice.project.language import chosen_language
from exactdice.render.formats import FORMATS, encoded, render
from exactdice.render.model import Sheet
from exactdice.render.page import DPI, Layout, Pages, page
from exactdice.render.theme import THEMES
from exactdice.reports.listing import longest_listing
from exactdice.sheets.build import build
from page import Data, form, reports
from page.fields import whole


def open_card(request: Data) -> Data:
    """A file that the worker has put in the current folder, as the state of a card."""
    path = Path(request["file"])
    text = as_typed(read_text(path)[0])
    if not text.strip():
        raise DiceError(f"{path} is empty")
    return {"program" if path.suffix.lower() == ".anydice" else "text": text}


def sheet_of(request: Data) -> Sheet:
    if not request["program"]:
        return build(toml.parse(form.edited(request, is_strict=True), form.NAME), STANDARD, {}, Style())
    language, theme = ENGLISH, request["theme"] or "classic"
    if request["language"]:
        language = chosen_language(request["language"], ENGLISH)
    if theme not in THEMES:
        raise DiceError(no_such("theme", theme, THEMES))
    made = reports.program(request["program"], Style(language=language), most=longest_listing("pdf"))
    title, size = request["title"] or made.title, request["size"] or None
    return made._replace(title=title, size=size, theme=THEMES[theme], language=language)


def _pictures(request: Data, sheet: Sheet, format: str) -> Pages:
    from exactdice.render.typeset import pages  # with Typst, which a text format does without

    return pages.pictures(sheet, _layout(request), format, DPI)


def _layout(request: Data) -> Layout:
    copies = whole(request["copies"], "the number of copies") or 1
    if request["paper"] == "bleed":
        return Layout(bleed=True)
    if request["paper"]:
        return Layout(cards_on=request["paper"], copies=copies)
    return Layout()


def pages(request: Data) -> Data:
    """As SVG, which the page shows only as images, where no script can run. One that repeats is given once."""
    sheet = sheet_of(request)
    drawn = _pictures(request, sheet, "svg").pictures
    numbers: dict[bytes, int] = {}
    for number, svg in enumerate(drawn, 1):
        numbers.setdefault(svg, number)
    return {
        "title": sheet.title,
        "areCards": page(_layout(request).cards_on or sheet.size or "a4").card,
        "count": len(drawn),
        "pages": [{"number": number, "svg": svg.decode()} for svg, number in numbers.items()],
    }


def download(request: Data) -> Data:
    """`format` is pdf, png, markdown, latex or source. Several pictures come as one zip file."""
    if (format := request["format"]) == "source":
        return _source(request)
    sheet = sheet_of(request)
    stem = _stem(sheet.title)
    if format != "png":
        layout = _layout(request) if format == "pdf" else Layout()
        return _file(stem + FORMATS[format].suffixes[0], render(sheet, format, layout))
    made = _pictures(request, sheet, "png")
    if len(made.pictures) == 1:
        return _file(f"{stem}.png", made)
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w") as archive:
        for name, picture in made.files(stem).items():
            archive.writestr(name, picture)
    return _file(f"{stem}.zip", held.getvalue())


def _source(request: Data) -> Data:
    """Work that has a fault can still be saved."""
    title = ""
    with suppress(DiceError):
        title = sheet_of(request).title
    if request["program"]:
        return _file(f"{_stem(title)}.anydice", request["program"])
    return _file(f"{_stem(title)}.toml", form.edited(request))


def _stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "card"


def _file(name: str, content: str | bytes) -> Data:
    return {"name": name, "base64": b64encode(encoded(content)).decode()}
