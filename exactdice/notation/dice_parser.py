"""The grammar of dice and their modifiers, with a refusal for each form that other tools read in different ways."""

import re
from abc import ABC, abstractmethod

from exactdice.errors import Advice, NotationError, Remedy, remedies_in
from exactdice.notation import foreign
from exactdice.notation.rewrites import Rewrite, offer, parses
from exactdice.notation.scanner import COMPARISON, SYMBOLS, Scanner
from exactdice.notation.syntax import (
    Clamp,
    Count,
    Cutting,
    Dice,
    Explosion,
    Face,
    FaceSet,
    Literal,
    Modified,
    Modifier,
    Name,
    Node,
    Reroll,
    Test,
)
from exactdice.startup import pattern

# A word that fits this is dice, and so cannot be a name. It covers the modifiers that are refused, too.
DICE_WORD = pattern(r"([dwt][0-9]+|df)((kh|kl|dh|dl|ro|rr|cs|cf|min|max|mi|ma|xo|[kdrxepf])[0-9]*)*")
DIE_LETTER = pattern(r"\s*(?:[dwt]\s*(?=[0-9])|d(?=[%({f]|\[\[))")
INTEGER = pattern(r"[0-9]+")
_SIGNED = pattern(r"-?[0-9]+")
_NUMBERED_FACE = pattern(r" ?([0-9]{1,9})(?=[,}])")
_COUNT = pattern(r"\s*([0-9]+)")
_MODIFIER = pattern(r"k[hl]|d[hl]|r[or]|cs|xo|(?:min|max)(?=-?[0-9]|\()|!!?(?:p(?![b-z])|p(?=cap|cs|k|d|r|m))?")
_NO_MODIFIER = frozenset("+-*/),}<>=")  # signs that plainly start none
_SHORT = pattern(r"[kd](?![a-z])|[kd](?=k[hl]|d[hl]|cs)")
_FOREIGN = pattern(r"(cf|mi|ma|[rxep])(?![a-z])\s*(" + COMPARISON + r")?(-?[0-9]+)?")
_COMPARISON = pattern(COMPARISON)
_TRIGGER = pattern(rf"(?:({COMPARISON})\s*|(?=[0-9]))([-+]?(?:[0-9]+|\w+|\([^()]*\)))?")
_FAILURES = pattern(r"f(?=[-0-9({<>=≤≥])")
_LONE_BRACES = pattern(r"\{[^{}]*\}\s*[,)]")
_OF_A_MACRO = pattern(r"[@?&%]\{|@[a-z]|\s#|^\s*[/!][a-z]|\[\[")
_DIALECTS = "--dialect roll20, foundry or avrae reads a macro as that tool does"
_CAP = pattern(r"cap")
_LONGEST_NUMBER = 1000
_CUTS = {"kh": (True, True), "kl": (True, False), "dh": (False, True), "dl": (False, False)}  # keeps, highest
_SPELT_OUT = {"k": "kh", "d": "dl"}


def _symbol(comparison: re.Match[str] | None) -> str:
    """A value alone means "equal to"."""
    if comparison is None:
        return "=="
    return SYMBOLS.get(comparison[0], comparison[0])


class DiceParser(Scanner, ABC):
    @abstractmethod
    def expression(self, level: int = 0) -> Node: ...

    @abstractmethod
    def simple_value(self) -> Node | None:
        """A name or a quoted label, if one comes next."""

    @abstractmethod
    def close(self, bracket: str, opened: int) -> None: ...

    def error(self, problem: str, position: int | None = None) -> NotationError:
        """Where the text seems to come from another tool, the error says how to have it read that way."""
        if problem.startswith("tools differ") or _OF_A_MACRO.search(self.text):
            fault, sign, advice = problem.partition("; write ")
            problem = Advice.of(f"{fault} ({_DIALECTS}){sign}{advice}", remedies_in(problem))
        return super().error(problem, position)

    def integer(self, found: re.Match[str], group: int = 0) -> Node:
        if len(found[group]) > _LONGEST_NUMBER:
            raise self.error(f"this number is over the limit of {_LONGEST_NUMBER:,} digits", found.start())
        return Literal(int(found[group])).at(self.source, *found.span(group))

    def bracketed(self) -> Node | None:
        """An expression in brackets that touch what came before."""
        if not self.text.startswith(("(", "[["), opened := self.position):
            return None
        closing = ")"
        if self.text[opened] == "[":  # a chat tool's inline roll
            closing, self.source.from_chat = "]]", True
        self.position += len(closing)
        inside = self.expression()
        self.close(closing, opened)
        return inside

    def dice(self, count: Node | None, start: int) -> Node:
        """The rest of a dice term, once its letter is taken."""
        count = count or Literal(1).at(self.source, start, start)
        opened, faces = self.position, list[Face]()
        sides: Node | None = None
        if found := self.touching(INTEGER):
            sides = self.integer(found)
        elif self.text[opened] in "([":
            sides = self.bracketed()
        else:
            self.position += 1
            if self.text[opened] == "%":
                sides = self.made(Literal(100), opened)
            elif self.text[opened] == "{":
                faces = self.faces(opened)
        return self.made(Dice(count, sides, faces), start)

    def faces(self, opened: int) -> list[Face]:
        """The rest of a list of faces, once its brace is taken."""
        faces = [self._face()]
        while self.accept(","):
            faces.append(self._face())
        self.close("}", opened)
        return faces

    def _face(self) -> Face:
        if found := self.touching(_NUMBERED_FACE):  # the commonest kind, taken in one piece
            return self.made(Face(self.integer(found, 1), None, None), found.start(1))
        first = self.expression()
        return self.made(Face(first, self._after(".."), self._after(":")), first.start)

    def _after(self, sign: str) -> Node | None:
        return self.expression() if self.accept(sign) else None

    def modified(self, pool: Node, start: int, bare_dice: bool) -> Node:
        """`pool` with the modifiers that follow it. `bare_dice` says that it is dice or braces, as chat tools take."""
        modifiers: list[Modifier] = []
        while self.position < len(self.text) and (modifier := self._modifier(start, modifiers, bare_dice)):
            modifiers.append(modifier)
        if not modifiers:
            return pool
        return self.made(Modified(pool, modifiers), start)

    def _modifier(self, dice_start: int, earlier: list[Modifier], bare_dice: bool) -> Modifier | None:
        before, start = self.position, self.ahead()
        if self.text[start : start + 1] in _NO_MODIFIER:
            return None
        if self.text.startswith("!=", start) and not (bare_dice and start == before):
            return None
        if not (found := self.take(_MODIFIER) or self.touching(_SHORT)):
            if bare_dice and (found := _FOREIGN.match(self.text, before)):
                raise self._foreign(found, dice_start, earlier)
            return None
        if earlier and isinstance(earlier[-1], Count):
            raise self.error("cs gives a number, so it must be the last modifier", start)
        word = found[0]
        if word in _SPELT_OUT:
            word = _SPELT_OUT[word]
            self._check_short_cut(word, dice_start, start)
        return self.made(self._modifier_named(word, dice_start), start)

    def _check_short_cut(self, word: str, dice_start: int, start: int) -> None:
        if self.text[start - 2 : start] in _CUTS:
            raise self.error("a name that says how many dice goes in brackets, as in kh(k)", start)
        if _COMPARISON.match(self.text, self.position):
            rewrite = Rewrite(f"{self.source.text[dice_start:start]}{word}1", "to compare the total")
            advice = self._instead(dice_start, self.position, [rewrite])
            raise self.error(f"tools differ on {self.text[start]} before a comparison; " + advice, start)

    def _modifier_named(self, word: str, dice_start: int) -> Modifier:
        if word in _CUTS:
            return Cutting(*_CUTS[word], self._amount(_COUNT, 1))
        if word in ("min", "max"):
            return Clamp(word == "min", self._amount(_SIGNED, 0))
        if word in ("ro", "rr"):
            return Reroll(word == "rr", self._condition(word))
        if word == "cs":
            tests = [self._condition(word)]
            if self.touching(_FAILURES):
                tests.append(self._condition("f"))
            return Count(tests=tests)
        trigger, cap = self._trigger(dice_start), None
        if self.take(_CAP) and not (cap := self._amount(_COUNT, 1)):
            raise self.error("cap needs the most extra dice that one die may earn, as in d6!cap5")
        return Explosion(word in ("!!", "!!p"), word in ("!p", "!!p"), word == "xo", cap, trigger)

    def _amount(self, digits: re.Pattern[str], group: int) -> Node | None:
        if found := self.touching(digits):
            return self.integer(found, group)
        return self.bracketed()

    def test(self) -> Test:
        """A comparison with its left side missing, a set of faces, or a value alone for "equal to"."""
        start = self.term_start()
        if _LONE_BRACES.match(self.text, start):
            among = self._among(start)
            if not any(isinstance(node, Dice) for node in among.walk()):
                return among
            self.position = start  # braces around dice are their total, as they are anywhere else
        return self.made(Test(_symbol(self.take(_COMPARISON)), self.expression()), start)

    def _among(self, start: int) -> Test:
        self.position = start + 1
        faces = self.faces(start)
        for face in faces:
            if face.weight:
                raise face.weight.error("a face is in a set or not, so it has no weight")
        return self.made(Test("in", self.made(FaceSet(faces), start)), start)

    def _condition(self, kind: str) -> Test:
        start = self.position
        if self.text.startswith("{", start):
            return self._among(start)
        if self.text.startswith("(", start):
            self.position += 1
            test = self.test()
            self.close(")", start)
            return test
        value: Node | None = None
        if symbol := self.touching(_COMPARISON):
            self.position = self.term_start()
        if found := self.touching(_SIGNED):
            value = self.integer(found)
        elif symbol:
            value = self.bracketed() or self.simple_value()
        if value is None:
            example = ">=8" if kind == "cs" else "1"
            raise self.error(
                f"{kind} needs a face or a condition touching it, as in {kind}{example} or {kind}<=(n)", start
            )
        return self.made(Test(_symbol(symbol), value), start)

    def _trigger(self, dice_start: int) -> list[Test]:
        if self.text.startswith(("(", "{"), self.position):
            return [self._condition("!")]
        if not (found := _TRIGGER.match(self.text, self.position)):
            return []
        sign, value = found[1] or "", self.source.text[found.start(2) : found.end(2)]
        readings = foreign.trigger_readings(foreign.Form(self.since(dice_start), "", sign, value))
        if sign and DIE_LETTER.match(self.text[found.end(1) :].lstrip(" +-0123456789")):
            del readings[0]  # nothing explodes on other dice
        raise self.error("tools differ on this; " + self._instead(dice_start, found.end(), readings), self.position)

    def _foreign(self, found: re.Match[str], dice_start: int, earlier: list[Modifier]) -> NotationError:
        word, sign, number = found.groups("")
        dice_end = earlier[-1].start if earlier and isinstance(earlier[-1], Count) else self.position
        form = foreign.Form(self.source.text[dice_start:dice_end], self.since(dice_end), sign, number)
        advice = self._instead(dice_start, found.end(), foreign.readings(word, form))
        return self.error(f'tools differ on "{word}"; ' + advice, found.start())

    def _instead(self, start: int, end: int, readings: list[Rewrite]) -> str:
        """Advice to put one of these from `start` to `end`: shown in the whole text, unless the rest has faults too."""
        if self.source.is_rewrite:
            return ""
        text, rewrites = self.source.text, []
        opening = text[len(text.rstrip()) - len(self.source.body.strip()) : start]
        for part, purpose in readings:
            everything = (opening + part + text[end:]).strip()
            if parses(everything):
                rewrites.append(Rewrite(everything, purpose))
            else:
                rewrites.append(Rewrite(part, f"for {text[start:end]} {purpose}"))
        remedies = [
            Remedy(part, purpose, text[:start] + part + text[end:]) for part, purpose in readings if parses(part)
        ]
        return Advice.of(offer(*rewrites), remedies)

    def trailing(self, last: Node | None) -> NotationError:
        """The error for something that cannot follow a whole expression, with its likely cause."""
        rest = self.text[self.ahead() :]
        hint = "expected an operator such as + or the end"
        if DIE_LETTER.match(rest) and isinstance(last, Name):
            mended = self.source.text[: last.start] + f"({last.name})" + self.source.text[self.ahead() :]
            hint = "a name that counts dice goes in brackets: " + offer(Rewrite(f"({last.name})d6"))
            if parses(mended):
                hint = Advice.of(hint, [Remedy(mended, "", mended)])
        elif DIE_LETTER.match(rest) or re.match(r"[0-9]+[dwt]|k[0-9]", rest):
            hint = "write + to add dice; to keep or drop some, write kh3 or dl1"
        elif re.match(r"keep|drop|best|worst|high|low|adv|dis", rest):
            hint = "keep with kh or kl and drop with dh or dl, as in 4d6dl1"
        elif re.match(r"f[0-9<>=]", rest):
            hint = "failures follow a count, as in 6d10cs>=8f1"
        elif rest.startswith(("..", ",")):
            hint = (
                "a range or a list gives a die's faces, as in d{2..5}, a condition, as in count(r, {2..5}), "
                "or the rows or columns of a table; decimals take a point, as in 0.5"
            )
        elif rest.startswith(("%", "&", "|")):
            hint = "write mod(a, b) for a remainder, and the words and, or, not to join tests"
        elif rest[0].isalpha():
            hint += "; a label goes in square brackets, as in 2d6[fire]"
        return self.error(f"found {self.found()}: " + hint)
