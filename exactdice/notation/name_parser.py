"""The grammar of names: `let`, rules and calls. Each name gets the key of whatever binds it there."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from exactdice.errors import LimitError
from exactdice.mechanics import Function, Functions, Takes
from exactdice.notation.dice_parser import DICE_WORD, DiceParser
from exactdice.notation.functions import FIRST_FUNCTIONS
from exactdice.notation.scanner import DEEPEST, WORD
from exactdice.notation.syntax import (
    Call,
    Declared,
    Let,
    Literal,
    Name,
    Node,
    Rule,
    RuleCall,
    Slot,
    Source,
)
from exactdice.startup import pattern

KEYWORDS = frozenset(["let", "in", "if", "then", "else", "given", "and", "or", "not", "true", "false"])

_NONE: Mapping[str, Any] = MappingProxyType({})
_NAMED = pattern(r"([^\W\d]\w*)\s*=(?!=)")
_QUOTED = pattern(r'"[^"]*"|\'[^\']*\'')


class Headed:
    """The definition of a rule: its `head`, such as check(skill, tn=8), and its body."""

    def __init__(self, head: str, body: str) -> None:
        self.head, self.body = head, body

    def __str__(self) -> str:
        return self.body


def name_problem(name: str) -> str | None:
    """Why a word cannot be a name, if it cannot."""
    if not WORD.fullmatch(name):
        return f'"{name}" cannot be a name: use letters, digits and _, starting with a letter'
    if name.lower() in KEYWORDS:
        return f'"{name}" is a word of the notation, so it cannot be a name'
    if DICE_WORD.fullmatch(name.lower()):
        letter = "" if name[0] in "dD" else f" ({name[0]} stands for d in some languages)"
        return f'"{name}" reads as dice{letter}, so it cannot be a name'
    return None


class NameParser(DiceParser):
    depth = 0

    def __init__(self, source: Source, functions: Functions, defined: Mapping[str, Any] = _NONE) -> None:
        super().__init__(source)
        self.functions, self.defined = functions, defined
        self.bound: dict[str, str] = {}  # the key of each name that a `let` or a rule binds here
        self.rules: dict[str, Rule] = {}  # all that the text declares, by key
        self._rule_keys: set[str] = set()  # with those that are still being read
        self._rules_at: dict[int, dict[str, str]] = {}  # by the place of each `let`
        self._calls_a_let = False

    def declaring(self, tree: Node) -> Node:
        if not self.rules and not self._calls_a_let:
            return tree
        self.source.only_dice = False
        return Declared(list(self.rules.values()), tree).over(tree)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise LimitError(f"this expression is nested deeper than the limit of {DEEPEST} levels")

    def expect(self, word: str, form: str) -> None:
        if not self.accept(word):
            shapes = {"if": "if TEST then X else Y", "let": "let NAME = ROLL in X"}
            raise self.error(f'expected "{word}" but found {self.found()}; the form is: {shapes[form]}')

    def lets(self, start: int) -> Node:
        """The names of one `let`. Its rules may call those after them, which shows only once all have been read."""
        place, outer = self.position, self.bound
        if place not in self._rules_at:
            self._rules_at[place] = {}
            tree = self._let(start, self._rules_at[place])
            if len(self._rules_at[place]) < 2:
                return tree
            self.position, self.bound = place, outer
        return self._let(start, self._rules_at[place])

    def _let(self, start: int, siblings: dict[str, str]) -> Node:
        """`siblings` has the key of each rule of this `let` that is known so far."""
        place, name, outer = self.term_start(), self.new_name(), self.bound
        key, value = self._key(name, place), None
        if self.text.startswith("(", self.ahead()):
            if name == "d":
                raise self.error("d(6) is a die, so a rule cannot be called d", place)
            if siblings.setdefault(name, key) != key:
                raise self.error(f"there are two rules called {name}", place)
            self._rule_keys.add(key)
            self.bound = outer | siblings
            slots = self.slots()
            self.expect("=", "let")
            self.rules[key] = self.made(Rule(name, key, slots, self.expression()), place)
        else:
            self.expect("=", "let")
            value = self.expression()
        self.bound = outer | {name: key}
        if self.accept(","):
            self.descend()
            body = self._let(self.term_start(), siblings)
            self.depth -= 1
        else:
            self.expect("in", "let")
            body = self.expression()
        self.bound = outer
        return self.made(Let(name, key, value, body), start) if value else body

    def _key(self, name: str, place: int) -> str:
        return f"{name}#{self.source.name or ''}#{place}#{self.text}"

    def new_name(self) -> str:
        place = self.term_start()
        word = self.take(WORD)
        if not word:
            raise self.error(f"a name is needed here, but found {self.found()}", place)
        if problem := name_problem(word[0]):
            raise self.error(problem, place)
        return word[0]

    def slots(self) -> list[Slot]:
        """The parameters of a rule, in their brackets. They stay bound."""
        self.accept("(")
        opened, slots = self.position - 1, dict[str, Slot]()
        more = not self.text.startswith(")", self.term_start())
        while more:
            place, name = self.term_start(), self.new_name()
            if name in slots:
                raise self.error(f"there are two parameters called {name}", place)
            default = self.expression() if self.accept("=") else None
            slots[name] = self.made(Slot(name, self._key(name, place), default), place)
            self.bound = self.bound | {name: slots[name].key}
            more = self.accept(",")
        self.close(")", opened)
        return list(slots.values())

    def simple_value(self) -> Node | None:
        start, self.source.only_dice = self.ahead(), False
        if self.take(_QUOTED):
            return self.made(Literal(self.since(start)[1:-1]), start)
        word = WORD.match(self.text, start)
        if not word or (name_problem(word[0]) and word[0] not in ("true", "false")):
            return None
        self.position = word.end()
        if word[0] in ("true", "false"):
            return self.made(Literal(word[0] == "true"), start)
        return self.made(Name(word[0], self.bound.get(word[0], word[0])), start)

    def call(self, name: str, start: int) -> Node:
        self.source.only_dice = False
        opened, function = self.position - 1, self._function(name)
        arguments: list[Node] = []
        names: list[str | None] = []
        more = not self.text.startswith(")", self.term_start())
        while more:
            self.term_start()
            named = (not function or function.by_name) and self.take(_NAMED)
            names.append(named[1] if named else None)
            if function and function.parameter(len(arguments)).takes is Takes.CONDITION:
                arguments.append(self.test())
            else:
                arguments.append(self.expression())
            more = self.accept(",")
        self.close(")", opened)
        if function:
            return self.made(Call(function, arguments, tuple(names)), start)
        self._calls_a_let |= name in self.bound
        return self.made(RuleCall(name, self.bound.get(name, name), arguments, tuple(names)), start)

    def _function(self, name: str) -> Function | None:
        """The function that a call means, unless the user's own name wins.

        A rule always does. A plain name takes only named arguments, and the first functions took those before it did.
        """
        if name not in self.bound and name not in self.defined:
            return self.functions.get(name)
        if name in self.bound:
            is_rule = self.bound[name] in self._rule_keys
        else:
            is_rule = isinstance(self.defined[name], Headed)
        by_name = name not in FIRST_FUNCTIONS and _NAMED.match(self.text, self.ahead())
        if is_rule or by_name or self.text.startswith(")", self.ahead()):
            return None
        if name in self.functions and _NAMED.match(self.text, self.ahead()):
            self.note(f"{name}(...) calls the function {name}; to call your own {name} with changes, rename it.")
        return self.functions.get(name)
