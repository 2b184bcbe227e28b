"""Text to syntax tree, by precedence climbing."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactdice.dice.outcomes import checked
from exactdice.dice.scales import Label
from exactdice.mechanics import Function, Functions
from exactdice.notation.dice_parser import DICE_WORD, DIE_LETTER, INTEGER
from exactdice.notation.name_parser import KEYWORDS, Headed, NameParser
from exactdice.notation.rewrites import Rewrite, offer
from exactdice.notation.scanner import COMPARISON, SYMBOLS, WORD
from exactdice.notation.syntax import (
    Arithmetic,
    Braces,
    Call,
    Compare,
    Deck,
    Dice,
    Field,
    Given,
    If,
    Literal,
    Logic,
    Name,
    NewRecord,
    Node,
    Prefix,
    Rule,
    Source,
)
from exactdice.startup import pattern

_GIVEN, _IF, _OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _MINUS, _POWER = range(1, 11)
_LEVELS = {"given": _GIVEN, "or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_SPELLINGS = SYMBOLS | {"x": "*", "**": "^"}
_OPERATOR = pattern(rf"{COMPARISON}|\*\*|[-+*/^]|(?:given|or|and)\b|x(?![^\W\d])")
# The commonest term of all, taken in one piece. With no count, d6x may be a name.
_PLAIN_DICE = pattern(r"(?:([0-9]{1,9})|(?=d[0-9]+\b))d([0-9]{1,9})(?![0-9])")
_CHAT = pattern(r"\s*[/!](?:[a-z]*roll|r|gr|gmr|br|sr|pr)\b")
_DECIMALS = pattern(r"\.[0-9]{1,1000}")
_FIELD = pattern(r"\.([^\W\d]\w*)")
_KEY = r"([^\W\d]\w*)\s*:"
_KEYED = pattern(_KEY)
_RECORD = pattern(rf"\((?=\s*{_KEY})")
_AFTER_A_NUMBER = frozenset(["", *"+-*/),}:<>="])  # signs that plainly end one
_KEEP = pattern(r"k([0-9]+)")
_BARE_D = pattern(r"d\b")
_DECK = pattern(r"deck\s*\{")


def parse(text: str, functions: Functions, defined: Mapping[str, Any], name: str | None = None) -> Node:
    """The tree of a whole expression among those definitions. `name` is that of the one that it is, if any."""
    parser = Parser(Source(text, name), functions, defined)
    return parser.declaring(parser.everything())


def parse_rule(definition: Headed, functions: Functions, defined: Mapping[str, Any]) -> Node:
    head = Parser(Source(definition.head, definition.head), functions, defined)
    head.source.is_head = True
    name = head.new_name()
    slots = head.slots()
    head.finish()
    parser = Parser(Source(definition.body, definition.head), functions, defined)
    parser.bound, parser.rules = head.bound, head.rules
    body = parser.everything()
    return parser.declaring(Rule(name, name, slots, body).over(body))


def call_of(function: Function, arguments: Sequence[str], functions: Functions, name: str) -> Node:
    """The tree of a call that nobody typed, as the definition of `name`. An argument is a Label, or notation.

    A label stands as it is, whatever quotation marks it holds. The text is made up only for messages to show.
    """
    shown = [f'"{argument}"' if isinstance(argument, Label) else argument for argument in arguments]
    parser = Parser(Source(f"{function.name}({', '.join(shown)})", name), functions)
    nodes: list[Node] = []
    start = len(function.name) + len("(")
    for argument, text in zip(arguments, shown, strict=True):
        parser.position, end = start, start + len(text)
        if isinstance(argument, Label):
            nodes.append(Literal(argument).at(parser.source, start, end))
        else:
            nodes.append(parser.expression())
            if parser.ahead() < end:
                raise parser.trailing(parser.last)
        start = end + len(", ")
    return parser.declaring(Call(function, nodes, (None,) * len(nodes)).at(parser.source, 0, len(parser.text)))


class Parser(NameParser):
    last: Node | None = None

    def everything(self) -> Node:
        self.command()
        tree = self.expression()
        self.finish()
        return tree

    def command(self) -> None:
        """Pass over a chat tool's /roll."""
        if not self.text[self.position : self.position + 1].isalnum() and self.touching(_CHAT):
            self.source.from_chat, self.source.body = True, self.source.text[self.position :].strip()

    def finish(self) -> None:
        if self.position < len(self.text) and self.ahead() < len(self.text):
            raise self.trailing(self.last)

    def expression(self, level: int = 0) -> Node:
        """An expression whose operators all bind tighter than `level`."""
        self.descend()
        start = self.term_start()
        left = self._operand(start)
        symbol = self.position < len(self.text) and self._next_operator()
        while symbol and (own := _LEVELS.get(symbol, _COMPARE)) > level:
            operands, symbols = [left], list[str]()
            while symbol and _LEVELS.get(symbol, _COMPARE) == own:
                if own == _COMPARE and symbols:
                    raise self.error(
                        "comparisons cannot be chained; join them with and, as in: let r = 2d6 in r >= 7 and r <= 9"
                    )
                self.take(_OPERATOR)
                symbols.append(symbol)
                operands.append(self.expression(_MINUS if own == _POWER else own))
                symbol = self._next_operator()
            left = self.made(self._joined(own, operands, symbols), start)
        self.depth -= 1
        return left

    def _next_operator(self) -> str | None:
        if found := _OPERATOR.match(self.text, self.ahead()):
            return _SPELLINGS.get(found[0], found[0])
        return None

    def _joined(self, level: int, operands: list[Node], symbols: list[str]) -> Node:
        if level == _COMPARE:
            return Compare(symbols[0], *operands)
        if level == _GIVEN:
            self.source.only_dice = False
            value, test, *more = operands
            if more:
                test = self.made(Logic("and", [test, *more]), test.start)
            return Given(value, test)
        if level in (_OR, _AND):
            return Logic(symbols[0], operands)
        return Arithmetic(operands, tuple(symbols))

    def _operand(self, start: int) -> Node:
        sign = self.text[start : start + 1]
        if sign in ("-", "+"):
            self.position = start + 1
            operand = self.expression(_MINUS)
            return self.made(Prefix("-", operand), start) if sign == "-" else operand
        if sign in ("l", "i", "n"):
            if self.accept("let"):
                return self.lets(start)
            if self.accept("not"):
                return self.made(Prefix("not", self.expression(_NOT)), start)
            if self.accept("if"):
                test = self.expression()
                self.expect("then", "if")
                then = self.expression()
                self.expect("else", "if")
                return self.made(If(test, then, self.expression(_IF)), start)
        node = self._atom(start)
        if self.text.startswith(".", self.position):
            node = self._fields(node, start)
        if self.position < len(self.text) and not isinstance(node, Literal):
            node = self.modified(node, start, isinstance(node, (Dice, Braces)) and node.start == start)
            if self.text.startswith(".", self.position):
                node = self._fields(node, start)
        self.last = node
        return node

    def _fields(self, node: Node, start: int) -> Node:
        depth = self.depth
        while found := self.touching(_FIELD):
            self.descend()
            node = self.made(Field(node, found[1]), start)
        self.depth = depth
        return node

    def close(self, bracket: str, opened: int) -> None:
        if not self.accept(bracket):
            if self.ahead() == len(self.text):
                raise self.error(f'this bracket is never closed: add "{bracket}"', opened)
            if self.text[self.ahead()] in ")]},":
                raise self.error(f'expected "{bracket}" but found {self.found()}')
            raise self.trailing(self.last)

    def _atom(self, start: int) -> Node:
        if found := _PLAIN_DICE.match(self.text, start):
            self.position = found.end()
            count = Literal(int(found[1] or 1)).at(self.source, start, found.start(2) - 1)
            return self.made(Dice(count, self.made(Literal(int(found[2])), found.start(2)), []), start)
        self.position = start
        if found := self.touching(INTEGER):
            return self._number(found, start)
        if found := self.touching(_DECIMALS):
            return self.made(Literal(Fraction(found[0])), start)
        if self.touching(_RECORD):
            return self._record(start)
        if inside := self.bracketed():
            spaced = self.text[self.position : self.position + 1].isspace()
            if (not spaced or isinstance(inside, Name | Arithmetic)) and self.touching(DIE_LETTER):
                return self.dice(inside, start)
            return inside
        if self.accept("{"):
            items = [self.expression()]
            while self.accept(","):
                items.append(self.expression())
            self.close("}", start)
            return self.made(Braces(items), start)
        if self.touching(_DECK):
            self.source.only_dice = False
            return self.made(Deck(self.faces(self.position - 1)), start)
        word = WORD.match(self.text, start)
        if word and (word[0] == "d" or DICE_WORD.fullmatch(word[0])) and self.touching(DIE_LETTER):
            return self.dice(None, start)
        if word and word[0] not in KEYWORDS:
            self.position = word.end()
            if self.accept("("):
                return self.call(word[0], start)
            self.position = start
        if value := self.simple_value():
            return value
        if self.text.startswith(('"', "'"), start):
            raise self.error("this quotation mark is never closed")
        raise self.error(f"expected dice such as 2d6, a number or a name, but found {self.found()}")

    def _record(self, start: int) -> Node:
        self.source.only_dice = False
        values: dict[str, Node] = {}
        while not values or self.accept(","):
            place = self.term_start()
            if not (found := self.take(_KEYED)):
                raise self.error(f"expected a field's name, as in (hit: 1, edge: 2), but found {self.found()}")
            if found[1] in values:
                raise self.error(f"the field {found[1]} is given twice", place)
            values[found[1]] = self.expression()
        self.close(")", start)
        return self.made(NewRecord(tuple(values), list(values.values())), start)

    def _number(self, found: re.Match[str], start: int) -> Node:
        count = self.integer(found)
        if self.text[self.position : self.position + 1] in _AFTER_A_NUMBER:
            return count
        if self.touching(DIE_LETTER):
            return self.dice(count, start)
        if decimals := self.touching(_DECIMALS):
            return self.made(Literal(checked(Fraction(found[0] + decimals[0]))), start)
        if kept := _KEEP.match(self.text, self.position):
            roll_and_keep = Rewrite(f"{found[0]}d10!!kh{kept[1]}", "for roll and keep (Legend of the Five Rings)")
            polish = Rewrite(f"{found[0]}d{kept[1]}", "if k is the die letter")
            raise self.error(offer(roll_and_keep, polish, instead_of=Node().at(self.source, start, kept.end(1))))
        if _BARE_D.match(self.text, self.position):
            written = Node().at(self.source, start, self.position + 1)
            advice = offer(Rewrite(f"{found[0]}d6", "for six"), instead_of=written)
            raise self.error("dice need a number of sides: " + advice)
        return count
