"""The slips that people make in programs, and how to mend them. A mended line is shown only once it has been parsed."""

import re
from collections.abc import Callable
from typing import NamedTuple

from exactdice.anydice.library import LIBRARY
from exactdice.anydice.parser import CLOSERS, Parser, tokens
from exactdice.anydice.syntax import SLOT, Mistake
from exactdice.errors import Advice, Remedy

_LONGEST_LINE = 300
_MOST_SLIPS = 5  # in one line


class Slip(NamedTuple):
    cause: str
    pattern: str
    mend: str | Callable[[re.Match[str]], str]


def _kept(found: re.Match[str]) -> str:
    """Of 4d6kh3, 4d6 drop lowest and the like."""
    count, dice, words = int(found["count"] or 1), found["dice"], found["words"].lower()
    number = int(found["before"] or found["after"] or 1)
    drops = words.startswith(("d", "-", "minus", "subtract"))
    if re.search("low|worst|l$", words):
        end = "highest" if drops else "lowest"
    elif re.search("high|best|h$", words):
        end = "lowest" if drops else "highest"
    else:
        end = "middle" if words == "m" else "highest"
    return f"[{end} {count - number if drops else number} of {dice}]"


def _balanced(found: re.Match[str]) -> str:
    """Brackets that close nothing go, and those left open are closed."""
    line, opened = found[0], list[str]()
    pieces = list(line)
    for _, text, at in tokens(line):
        if text in CLOSERS:
            opened.append(CLOSERS[text])
        elif text in CLOSERS.values():
            pieces[at] = ""
            if opened and text not in opened:
                pieces[at] = opened.pop()
            while text in opened and not pieces[at].endswith(text):
                pieces[at] += opened.pop()
    return "".join(pieces) + "".join(reversed(opened))


_DICE = r"(?P<dice>(?P<count>\d{0,6})d\d+)"
_END = "highest|lowest|high|low|best|worst"
_KEEP = (
    rf"(?i){_DICE}[ ,]*(?P<words>(?:drop|keep|take|minus|subtract|-) *(?:the *)?(?:(?P<before>\d{{1,6}}) *)?(?:{_END})"
    r"|(?:keep|drop)(?= *\d)|[kd][hl]|[khlm])(?![a-z])(?: *(?P<after>\d{1,6}))?(?: *(?:die|dice)\b)?"
)
_KEYWORDS = "output|function|result|loop|over|if|else|set|to|named|of|in|and"
_WORDS = "|".join([_KEYWORDS, *sorted({shape[0] for shape in LIBRARY} - {SLOT})])
_VALUE = r"(?:\w|\{[^{}]*\}|\([^()]*\)|\[[^][]*\])+"
_OF_DICE = rf"(?:highest|lowest|middle|count) +{_VALUE} +(?:of|in)|explode"
_OPENINGS = rf"{_OF_DICE}|(?:highest|lowest) +of +{_VALUE} +and"
_OUTSIDE_QUOTES = r'(?=(?:[^"]*"[^"]*")*[^"]*$)'
_BEFORE_NAME = r"(?=\s*(?:named\b|\\|$))"
_SIGNS = {"×": "*", "x": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!=", "=>": ">=", "=<": "<="}
_SIGNS |= {"==": "=", "<>": "!=", "&&": "&", "||": "|", "**": "^"}
_JOINS = {"and": "&", "or": "|"}

# In the order to try them.
_SLIPS = [
    Slip("quotation marks are straight, not curly", "[“”„«»]", '"'),
    Slip("a name goes in double quotes", r"\bnamed? +'?([^\"\\']+?)'?\s*$", r'named "\1"'),
    Slip(
        'a name follows the word "named"', r'(?<=[\w\])}])(?<!named)(?<!set)(?<!to) *(?:name|as)? *(".*")', r" named \1"
    ),
    Slip("this quotation mark is never closed", r'^([^"]*"[^"]*?)\s*$', r'\1"'),
    Slip(
        "words are in small letters, since capitals are variables",
        rf"(?i)\b(?:{_WORDS})\b{_OUTSIDE_QUOTES}",
        lambda word: word[0].lower(),
    ),
    Slip("dice take a small d", r"(?<![A-Za-z_])(\d*)[DwW](?=[\d{])", r"\1d"),
    Slip("a comment goes between backslashes", r"(?://|#(?= )|/\*)\s*(.*?)\s*(?:\*/)?$", r"\\ \1 \\"),
    Slip("a comment ends with a second backslash", r"^([^\\]*\\[^\\]*)$", r"\1 \\"),
    Slip('"output" takes no colon', r"\boutput\s*[:=]\s*", "output "),
    Slip('"function" and "result" take a colon', r"\b(function|result)\b\s*(?![\s:])=?\s*", r"\1: "),
    Slip('a function ends with "result:"', r"\breturn\b:?", "result:"),
    Slip(
        "a variable is given its value with a colon",
        r"^(\s*[A-Za-z_]+)\s*=(?!=)\s*",
        lambda name: f"{name[1].upper()}: ",
    ),
    Slip(
        "a variable is in capitals", r"^\s*(?!result|function|output)[A-Za-z_]+(?=\s*:)", lambda name: name[0].upper()
    ),
    Slip(
        'a roll follows the word "output"', r"(?i)^(\s*)(?:[/!]?(?:roll|r|dice)\b:?\s*)?(?!\s|output\b)", r"\1output "
    ),
    Slip("a function keeps and drops dice", _KEEP, _kept),
    Slip("a function explodes dice", r"(\d*)d(\d+)!+", lambda dice: f"{dice[1] and dice[1] + 'd'}[explode d{dice[2]}]"),
    Slip("a percentile die is d100", "d%", "d100"),
    Slip("a Fate die lists its faces", r"(?<=\d)d[fF]\b", "d{-1, 0, 1}"),
    Slip("a function is called in square brackets", rf"(?<![\[\w])((?:{_OPENINGS}) +{_VALUE})\]?", r"[\1]"),
    Slip(
        "say how many dice to keep",
        r"\[?\b(highest|lowest|middle) +(?:of +)?(\d+d\d+)\b(?! *(?:of|and))\]?",
        r"[\1 1 of \2]",
    ),
    Slip("a function takes the higher of two", r"\bmax *\(([^(),]+), *([^(),]+)\)", r"[highest of \1 and \2]"),
    Slip("a function takes the lower of two", r"\bmin *\(([^(),]+), *([^(),]+)\)", r"[lowest of \1 and \2]"),
    Slip('"else if" is two words', r"\bel(?:se)?if\b", "else if"),
    Slip(
        "tests are joined with & and |",
        rf"(?i)\b(and|or)\b(?![^[]*\]){_OUTSIDE_QUOTES}",
        lambda word: _JOINS[word[0].lower()],
    ),
    Slip("a product needs its *", r"(?<=[\d)])\(", " * ("),
    Slip("a sequence goes in braces", r"\[([-\d\s,.]+)\]", r"{\1}"),
    Slip("this sign is written in another way", "|".join(map(re.escape, _SIGNS)), lambda sign: _SIGNS[sign[0]]),
    Slip(
        "there are only whole numbers", r"\* *(\d*)\.(\d{1,9})", lambda n: f"* {int(n[1] + n[2])} / {10 ** len(n[2])}"
    ),
    Slip("the last sign has nothing after it", rf"\s*[-+*/,;]+{_BEFORE_NAME}", ""),
    Slip('each roll has an "output" of its own', r"\s*(?:[,;]|\bvs\b)\s*(?:output\s*)?(?=(?!0)\d*d\d)", " output "),
    Slip("dice are added with +", r"(?<=\d) +(?=\d+d\d)", " + "),
    Slip("a call ends with its dice", rf"(\[(?:{_OF_DICE}) +{_VALUE})(?= *[-+*/<>=][^]]*$)", r"\1]"),
    Slip("a loop runs over a sequence in braces", r"\bover +(\w+) *(?:\.\.|to) *(\w+)", r"over {\1..\2}"),
    Slip("advantage is the higher of two dice", r"(?i)\b1?d(\d+) +(?:with +)?adv\w*", r"[highest 1 of 2d\1]"),
    Slip("disadvantage is the lower of two dice", r"(?i)\b1?d(\d+) +(?:with +)?dis\w*", r"[lowest 1 of 2d\1]"),
    Slip("brackets come in pairs", rf"^(?!.*\b(?:if|else|loop|function)\b).*?{_BEFORE_NAME}", _balanced),
]


def with_advice(mistake: Mistake) -> Mistake:
    """With the line that would work, if some common slips account for it."""
    text = mistake.text
    start = text.rfind("\n", 0, mistake.position) + 1
    line, newline, rest = text[start:].partition("\n")
    if len(line) > _LONGEST_LINE:
        return mistake
    before, after, causes = text[:start], newline + rest, []
    if (trial := _Trial.of(before, line, after)).works:
        return mistake
    for _ in range(_MOST_SLIPS):
        for slip in _SLIPS:
            if slip.cause in causes:
                continue
            mended = re.sub(slip.pattern, slip.mend, line)
            if mended != line and (better := _Trial.of(before, mended, after)).progress > trial.progress:
                line, trial = mended, better
                causes.append(slip.cause)
                break
        else:
            break
        if trial.works:
            mended_line = Remedy(line.strip(), "", before + line + after)
            return Mistake(
                Advice.of(f"{'; '.join(causes)}. Write: {line.strip()}", [mended_line]), text, mistake.position
            )
    if causes and not trial.parses:
        return Mistake(f"{mistake.problem}; {causes[0]}", text, mistake.position)
    return mistake


class _Trial(NamedTuple):
    """How a program fares with one line changed."""

    read: int  # characters before its first mistake
    unread: int  # and from there on; -1 with no mistake
    parses: bool  # the line itself
    unknown: int  # functions and variables that the line uses, and the program lacks

    @staticmethod
    def of(before: str, line: str, after: str) -> "_Trial":
        text = before + line + after
        parser, read, unread, parses = Parser(text), 0, -1, True
        try:
            parser.program()
        except Mistake as mistake:
            read, unread = parser.next.at, len(text) - parser.next.at
            parses = mistake.position > len(before + line)
        used = {name for name, at in parser.used if 0 <= at - len(before) < len(line)}
        return _Trial(read, unread, parses, len(used - {*LIBRARY, *parser.defined}))

    @property
    def works(self) -> bool:
        return self.parses and not self.unknown

    @property
    def progress(self) -> tuple[int, ...]:
        if self.parses:
            return 1, -self.unknown
        return 0, -self.unread, self.read
