"""Finding citations in Typst. What a quote, a slash or a bracket means depends on the mode: markup, code or math."""

import re

from exactdice.cite.markers import Include, Manuscript, Marker

_KINDS = {"odds": "figure", "odds-table": "table", "odds-sheet": "sheet", "odds-chart": "chart"}
_STRING = r'"(?:[^"\\]|\\.)*+"'
_NAME = r"[^\W\d][\w-]*"
_URL = r"https?://(?:[0-9a-zA-Z!#$%&*+,./:;=?@_~'-]|\([^\s()]*\)|\[[^\s\[\]]*\])*"
_HIDDEN = r"//[^\r\n]*|/\*"
_MARKUP = re.compile(rf"\\.|{_URL}|{_HIDDEN}|`+|[\[\]$#]", re.DOTALL)
_MATH = re.compile(rf"\\.|{_HIDDEN}|{_STRING}|[$#]|\bodds(?=\()", re.DOTALL)
_CODE = re.compile(rf"{_HIDDEN}|`+|{_STRING}|{_NAME}|[(){{}}\[\]$;\r\n]", re.DOTALL)
_OPENING = re.compile(rf"{_NAME}|{_STRING}|[({{\[]", re.DOTALL)  # of an expression after a #
_ATTACHED = re.compile(rf"[(\[]|\.({_NAME})")
_OPTION = re.compile(r"[\w-]+")
_LITERAL = re.compile(rf"{_STRING}|`[^`]*+`|[0-9]+", re.DOTALL)
_GAP = re.compile(rf"\s+|{_HIDDEN}")
_ALIAS = re.compile(rf"\s*=[\s({{]*(?:{_NAME}\.)?({_NAME})(?=\.with\(|[ \t]*(?:[\r\n;)}}\]]|/[/*]|$))")
_PATH = re.compile(rf"[\s(]*({_STRING})(?!\s*\+)", re.DOTALL)
_ITEMS = re.compile(r"\)?[ \t]*(?:as \w+[ \t]*)?:[ \t]*(\([^()]*\)|[\w ,*\t-]*)")
_STATEMENTS = ("let", "set", "show", "import", "include", "return")
_CONTROLS = ("if", "for", "while", "context")  # in markup, they end with their last block
_ESCAPES = {"n": " ", "r": " ", "t": " ", '"': '"', "\\": "\\"}


def scan(source: Manuscript) -> None:
    scanner = _Scanner(source)
    try:
        while scanner.position < len(source.text):
            scanner.markup()
    except RecursionError:
        source.problem(scanner.position, "brackets are nested too deeply here; is one left open?")


def _value(literal: str) -> str:
    def unescaped(found: re.Match[str]) -> str:
        if found[1]:
            return chr(int(found[1], 16))
        return _ESCAPES.get(found[2], found[0])

    if literal.isdigit():
        return literal.lstrip("0") or "0"
    if literal[0] == '"':
        literal = re.sub(r"\\u\{([0-9a-fA-F]{1,5})\}|\\(.)", unescaped, literal)
    return " ".join(literal[1:-1].split())


class _Scanner:
    """Each mode's method reads up to the sign that ends it."""

    def __init__(self, source: Manuscript) -> None:
        self.source, self.text, self.position = source, source.text, 0
        self.kinds = dict(_KINDS)  # and any other names that they are imported under
        self.redefined: set[str] = set()  # names that this file gives a meaning of its own

    def _next(self, signs: re.Pattern[str]) -> str:
        """The next of those signs outside comments and raw text, or nothing at the end of the file."""
        while found := signs.search(self.text, self.position):
            self.position = found.end()
            if found[0] == "/*":
                self._pass_comment()
            elif found[0][0] == "`":
                self._pass_raw(found[0])
            elif not found[0].startswith("//"):
                return found[0]
        self.position = len(self.text)
        return ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def _ahead(self, pattern: str) -> bool:
        return bool(re.compile(pattern).match(self.text, self.position))

    def _pass_comment(self) -> None:
        depth = 1  # block comments nest
        for found in re.compile(r"/\*|\*/").finditer(self.text, self.position):
            depth += 1 if found[0] == "/*" else -1
            if not depth:
                self.position = found.end()
                return
        self.position = len(self.text)

    def _pass_raw(self, ticks: str) -> None:
        end = self.text.find(ticks, self.position)
        if ticks != "``" and end >= 0:  # two ticks are an empty raw text
            self.position = end + len(ticks)

    def markup(self) -> None:
        depth = 1
        while depth and (sign := self._next(_MARKUP)):
            if sign == "[":
                depth += 1
            elif sign == "]":
                depth -= 1
            elif sign == "#":
                self._embedded()
            elif sign == "$":
                self._math()

    def _math(self) -> None:
        while (sign := self._next(_MATH)) not in ("$", ""):
            if sign == "#":
                self._embedded()
            elif sign == "odds":
                self._token(sign)

    def _code(self) -> None:
        while (sign := self._next(_CODE)) not in (")", "}", ""):
            self._token(sign)

    def _embedded(self) -> None:
        """The code after a #: a statement, or one value with the calls and fields that touch it."""
        if not (opening := self._take(_OPENING)):
            return
        self._token(opening[0])
        if opening[0] == "context" and not self._ahead(rf"\s*(?:{'|'.join(_CONTROLS)})\b"):
            self._take(re.compile(r"[ \t]*"))
            self._embedded()
        elif opening[0] in _STATEMENTS or opening[0] in _CONTROLS:
            self._statement(ends_with_block=opening[0] in _CONTROLS)
        else:
            while attached := self._take(_ATTACHED):
                self._token(attached[1] or attached[0])

    def _statement(self, ends_with_block: bool) -> None:
        while (sign := self._next(_CODE)) not in ("\n", "\r", ";", ""):
            if sign in ("]", ")", "}"):  # it closes something around the statement
                self.position -= 1
                return
            self._token(sign)
            if ends_with_block and sign in ("[", "{") and not self._ahead(r"\s*else\b"):
                return

    def _token(self, token: str) -> None:
        """Follow up one token of code."""
        if token in ("(", "{"):
            self._code()
        elif token == "[":
            self.markup()
        elif token == "$":
            self._math()
        elif token == "let":
            self._definition()
        elif token in ("include", "import"):
            self._include(token)
        elif token in self.kinds:
            self._citation(token)

    def _definition(self) -> None:
        if not (name := self._take(re.compile(rf"\s+({_NAME})"))):  # the name that is defined is no call
            return
        alias = _ALIAS.match(self.text, self.position)
        if not alias or alias[1] not in self.kinds or alias[1] in self.redefined:
            self.redefined.add(name[1])
        elif self.kinds.get(name[1]) != self.kinds[alias[1]]:
            self.source.problem(
                name.end(),
                f"this makes {name[1]} another name for {alias[1]}, which cite cannot follow; "
                f"call {alias[1]} itself, or import it with: {alias[1]} as {name[1]}",
            )

    def _include(self, keyword: str) -> None:
        line = self.source.line(self.position)
        if not (path := _PATH.match(self.text, self.position)):
            if keyword == "include":
                self.source.notes.append((line, "this file is not known until Typst runs, so name it to cite as well"))
            return
        name = _value(path[1])
        if not name.startswith("@"):
            self.source.includes.append(Include(line, name))
        items = _ITEMS.match(self.text, path.end())
        if keyword == "import" and items and "(" not in path[0].partition('"')[0]:
            self.position = items.end()
            for original, alias in re.findall(rf"({_NAME})\s+as\s+({_NAME})", items[1]):
                if original in _KINDS:
                    self.kinds[alias] = _KINDS[original]

    def _citation(self, name: str) -> None:
        start, line = self.position, self.source.line(self.position - 1)
        if not self._ahead(r"[(\[]"):
            if self._ahead(r"\.with\(|\s*[,)}]"):
                self.source.notes.append((line, f"if {name} is called through this, cite cannot see with what"))
            return
        self.position += 1
        subjects, options = self._arguments()
        if len(subjects) != 1:
            form = f'#{name}("...", name: "value")'
            self.source.problem(start, f"this call is broken: write {form}, with plain strings and numbers")
            self.position = start
            return
        kind = self.kinds[name]
        key = " | ".join([kind, subjects[0], *[f"{option}={value}" for option, value in sorted(options.items())]])
        if "set" in options:
            self.source.notes.append((line, "Typst keeps the word set for itself, so write values: in its place"))
        elif "values" in options:
            options["set"] = options.pop("values")
        self.source.add(Marker(self.source.path, line, kind, subjects[0], options, key=key))

    def _arguments(self) -> tuple[list[str], dict[str, str]]:
        """The positional and the named arguments, up to the closing bracket. There are none unless all are plain."""
        subjects: list[str] = []
        options: dict[str, str] = {}
        while not self._take_sign(")"):
            if literal := self._take(_LITERAL):
                subjects.append(_value(literal[0]))
            elif (option := self._take(_OPTION)) and self._take_sign(":") and (literal := self._take(_LITERAL)):
                options[option[0]] = _value(literal[0])
            else:
                return [], {}
            if not self._take_sign(",") and not self._ahead(r"\)"):
                return [], {}
        return subjects, options

    def _take_sign(self, sign: str) -> bool:
        """Whether that sign comes next. White space and comments before it, and within a call after it, are passed."""
        self._pass_gaps()
        if not self.text.startswith(sign, self.position):
            return False
        self.position += 1
        if sign != ")":
            self._pass_gaps()
        return True

    def _pass_gaps(self) -> None:
        while gap := self._take(_GAP):
            if gap[0] == "/*":
                self._pass_comment()
