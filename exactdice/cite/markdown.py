"""Citations in Markdown, which are filled in place."""

import html
import re
from difflib import get_close_matches
from functools import lru_cache
from urllib.parse import quote

from exactdice.cite import ownership, spans
from exactdice.cite.figures import OPTIONS
from exactdice.cite.markdown_blocks import Block, Blocks, ruled_lines
from exactdice.cite.markers import Cited, Kind, Manuscript, Marker
from exactdice.errors import DiceError
from exactdice.render import markdown
from exactdice.render.align import width
from exactdice.render.model import Chart, Sheet

_ATTRIBUTE = re.compile(r"""\s+([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'=<>`“”‘’]+)))?""")
_TAG = re.compile(rf"<([a-z][a-z0-9]*)((?:{_ATTRIBUTE.pattern})*+)\s*(/?)>", re.IGNORECASE)
_NEXT = re.compile(r"\\[\\`<]|`+|<!--|<(pre|code|script|style|textarea)\b|<[a-z][a-z0-9]*\s", re.IGNORECASE)
_BLOCK_MARKER = re.compile(r"<!--\s*(/?)odds-(\w+)")
_SUBJECTS = {"table": "cell", "chart": "cell", "sheet": "name"}  # the option that says what each kind of block cites
_MALFORMED = 'this marker is malformed; write <span data-odds="2d6 >= 8"></span>, in straight quotes'


class _Scanner:
    def __init__(self, source: Manuscript) -> None:
        self.source, self.text, self.blocks = source, source.text, Blocks(source)
        self.ruled = ruled_lines(source)

    def scan(self) -> None:
        position = 0
        while found := _NEXT.search(self.text, position):
            start, position = found.span()
            block = self.blocks.at(start)
            if block.kind == "code":
                position = block.end
            elif found[0][0] == "`" and block.kind != "html":
                position = self._after(f"(?<!`){found[0]}(?!`)", position, block) or position
            elif found[1]:
                position = self._after(f"</{found[1]}", position, block) or position
            elif found[0] == "<!--":
                position = self._comment(start, self._after("-->", start + 2, block))
            elif found[0][0] == "<":
                position = self._tag(start, block.end) or position

    def _after(self, closing: str, position: int, block: Block) -> int | None:
        found = re.compile(closing, re.IGNORECASE).search(self.text, position, block.end)
        return found.end() if found else None

    def _before(self, position: int) -> str:
        return self.text[self.source.line_start(self.source.line(position)) : position]

    def _attributes(self, text: str, start: int) -> dict[str, str] | None:
        if self._before(start).lstrip().startswith(">"):  # in a block quote, the > that starts a line is no comparison
            text = re.sub(r"[\r\n][ \t>]*", " ", text)
        pairs = [(found[1].lower(), found[2] or found[3] or found[4] or "") for found in _ATTRIBUTE.finditer(text)]
        if len(dict(pairs)) < len(pairs) or _ATTRIBUTE.sub("", text).strip():
            self.source.problem(start, 'each option of a marker is written once, as name="value" in straight quotes')
            return None
        return {name: " ".join(html.unescape(value).split()) for name, value in pairs}

    def _tag(self, start: int, end: int) -> int | None:
        tag = _TAG.match(self.text, start, end)
        if not tag or not re.search(r"\sdata-odds\b", tag[2], re.IGNORECASE):
            if re.compile(r"<[^<>]{0,500}\bdata-?_?od+s?\s*=", re.IGNORECASE).match(self.text, start, end):
                self.source.problem(start, _MALFORMED)
            return tag.end() if tag else None
        figure = re.compile(rf"(?:[^<]|<(?![a-z/!]))*+(?=</{tag[1]}\s*>)", re.IGNORECASE).match(
            self.text, tag.end(), end
        )
        if tag[0].endswith("/>") or not figure:
            self.source.problem(start, f"this marker is not closed: </{tag[1]}> must follow its figure")
        elif attributes := self._attributes(tag[2], start):
            options = {name[5:]: value for name, value in attributes.items() if name.startswith("data-")}
            subject = options.pop("odds", "")
            line, options = self.source.line(start), {name: options[name] for name in options if _is_ours(name)}
            marker = Marker(self.source.path, line, "figure", subject, options, *figure.span())
            self.source.add(marker._replace(ruled=bool(self.ruled[line])))
        return tag.end()

    def _comment(self, start: int, end: int | None) -> int:
        if not (marker := _BLOCK_MARKER.match(self.text, start)):
            return end or start + 4
        kind, following = marker[2], _BLOCK_MARKER.search(self.text, end or marker.end())
        closing = None
        if end and following and following.groups() == ("/", kind) and not marker[1]:
            closing = following
        if kind not in _SUBJECTS:
            self.source.problem(start, f"there is no marker odds-{kind}; use odds-table, odds-chart or odds-sheet")
        elif marker[1]:
            self.source.problem(start, f"this ends an odds-{kind} that never began")
        elif self._before(start).strip(" \t>\ufeff"):
            self.source.problem(start, "a table's marker must start its line")
        elif not end or not closing:
            self.source.problem(start, f"this marker is not closed: <!-- /odds-{kind} --> must follow")
        elif (options := self._attributes(self.text[marker.end() : end - 3], start)) is not None:
            name = _SUBJECTS[kind]
            if subject := options.pop(name, None):
                self.source.add(
                    Marker(self.source.path, self.source.line(start), kind, subject, options, end, closing.start())
                )
            else:
                self.source.problem(start, f'odds-{kind} needs {name}="..."')
        if closing:
            return closing.end()
        return end or marker.end()


@lru_cache
def _is_ours(option: str) -> bool:
    """Other data attributes are the author's own business, unless they look like slips for ours."""
    return option.startswith("odds") or bool(get_close_matches(option, OPTIONS["figure"], cutoff=0.75))


def _written(source: Manuscript, cited: Cited) -> str:
    marker, result, labels, language = cited
    old = source.text[marker.start : marker.end]
    if isinstance(result, Sheet):
        text = "\n\n".join(_paragraphs(source, marker, result))
        if old == _placed(source, marker, text):
            return _placed(source, marker, ownership.stamped(text))
        if ownership.reads_alike(old, text):
            return old
        ownership.check_block(old, text, marker.kind)
        return _placed(source, marker, ownership.stamped(text))
    spans.check_figure(old, result.text, labels, language)
    text = _encodable(source, in_a_span(result.text))
    if marker.ruled and width(text) != width(old):
        raise DiceError(
            "pandoc cuts this table into cells by position, so a figure of another length would break it; "
            f"write {text} in the marker and line the columns up again, or make it a pipe table"
        )
    return text


def _paragraphs(source: Manuscript, marker: Marker, sheet: Sheet) -> list[str]:
    """Titles are bold text, so that they stay out of the book's own outline."""
    markup = markdown.MARKDOWN._replace(heading=lambda text, _: f"**{text}**")
    if marker.kind == "chart":
        if "file" not in marker.options:
            raise DiceError('odds-chart needs the picture to write, as in file="skill.svg"')
        alternative = markdown.escaped(marker.options.get("title") or marker.subject)
        return [f"![{alternative}]({quote(marker.options['file'])})", *map(markup.paragraph, sheet.notes)]
    if any(isinstance(block, Chart) for block in sheet.blocks):
        source.notes.append((marker.line, "this sheet's charts are left out; to show one, cite it with odds-chart"))
    parts = markup.body(sheet)
    if sheet.title:
        parts.insert(0, markup.heading(markdown.escaped(sheet.title), 1))
    return parts


def _placed(source: Manuscript, marker: Marker, text: str) -> str:
    """Paragraphs with the indent and line ends of their marker."""
    start = source.line_start(marker.line)
    indent = source.text[start : source.text.index("<!--", start)].lstrip("\ufeff")
    ending = re.compile(r"\r\n?|\n").search(source.text, start) or re.search(r"\r\n?|\n", source.text)
    lines = [(indent + line).rstrip() for line in ["", *text.split("\n"), ""]]
    return _encodable(source, (ending[0] if ending else "\n").join(["", *lines, indent]))


def in_a_span(text: str) -> str:
    """Entities are text both in Markdown and inside raw HTML, where a backslash would show."""
    return re.sub(r"[\\`*_\[\]|$~^]", lambda sign: f"&#{ord(sign[0])};", html.escape(text, quote=False))


def _encodable(source: Manuscript, text: str) -> str:
    return text.encode(source.encoding, "xmlcharrefreplace").decode(source.encoding)


KIND = Kind(lambda source: _Scanner(source).scan(), _written)
