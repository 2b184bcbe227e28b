"""The built-in sheets, each with a picture of its first page; and the choices that the forms offer."""

import io
from pathlib import Path

from babel import Locale
from PIL import Image

from builder import publish
from exactdice.dialects.translation import TOOLS
from exactdice.figures import STYLES, Style
from exactdice.language.words import TRANSLATED
from exactdice.notation.environment import STANDARD
from exactdice.project import toml
from exactdice.render.page import INCH, SIZES, Layout, page
from exactdice.render.theme import THEMES
from exactdice.render.typeset.pages import pictures
from exactdice.sheets import library
from exactdice.sheets.build import build
from page import Data, form

_HEIGHT = 560  # pixels
_STARTER = "A commented file to make your own, for a house rule."


def _entry(site: Path, name: str) -> Data:
    top = toml.parse(form.original({"text": "", "sheet": name}), name)
    sheet = build(top, STANDARD, {}, Style())
    paper = page(sheet.size or "a4")
    dpi = round(_HEIGHT * INCH / max(paper.width, paper.height))
    picture, held = Image.open(io.BytesIO(pictures(sheet, Layout(), "png", dpi))), io.BytesIO()
    picture.save(held, "webp", quality=88)
    return {
        "name": name,
        "title": sheet.title,
        "description": top.text("description") or _STARTER,
        "kind": "card" if paper.card else "screen" if paper.name == "screen" else "sheet",
        "picture": {
            "src": publish(site, f"{name}.webp", held.getvalue()),
            "width": picture.width,
            "height": picture.height,
        },
    }


def entries(site: Path) -> list[Data]:
    return [_entry(site, name) for name in [*library.names(), form.HOUSE_RULE]]


def choices() -> Data:
    """Each is a value with its label."""
    sizes = {}
    for name, (width, height) in SIZES.items():
        sizes[name] = name.capitalize()
        if name[0] != "a":
            sizes[name] += f", {width / INCH:g} × {height / INCH:g} in"
    return {
        "sizes": sizes,
        "themes": {name: name.replace("-", " ").capitalize() for name in THEMES},
        "languages": {code: str(Locale(code).get_display_name()).capitalize() for code in TRANSLATED},
        "styles": {name: name.replace("-", " ").capitalize() for name in STYLES},
        "tools": TOOLS,
    }
