"""The notation's reference, as HTML made from the docs."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from builder import ROOT
from page import Data

_PAGES = ("notation.md", "rules.md")
_LEFT_OUT = ("Mechanics in Python",)  # the page runs none

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def _for_the_page(tokens: list[Token]) -> None:
    """An example in a table's first column becomes a button that tries it, and a link becomes its words."""
    dialect = ""
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            dialect = tokens[place + 1].content.lower()
            if dialect not in ("roll20", "foundry", "avrae"):
                dialect = ""
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrs["class"] = "right"
        if token.type != "inline":
            continue
        token.children = [child for child in token.children or [] if not child.type.startswith("link_")]
        starts_row = tokens[place - 2].type == "tr_open"
        if starts_row and [child.type for child in token.children] == ["code_inline"]:
            roll = escape(token.children[0].content)
            button = f'<button type="button" data-roll="{roll}" data-dialect="{dialect}">{roll}</button>'
            token.children = [Token("html_inline", "", 0, content=button)]


def _html(markdown: str) -> str:
    tokens = _MARKDOWN.parse(re.sub(r"(?m)^<!--.*-->\n", "", markdown))
    _for_the_page(tokens)
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return re.sub(r"(?<=[0-9])/(?=[0-9]+</td>)", "/<wbr>", html)  # a narrow column breaks a fraction there first


def sections() -> list[Data]:
    found = []
    for name in _PAGES:
        for section in (ROOT / "docs" / name).read_text(encoding="utf-8").split("\n## ")[1:]:
            title, _, body = section.partition("\n")
            if title not in _LEFT_OUT:
                found.append({"title": title, "html": _html(body)})
    return found
