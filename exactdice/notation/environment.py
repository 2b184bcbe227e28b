"""The names and functions that expressions can use: the way into the notation for everything above it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any

from exactdice import limits
from exactdice.dice import pool
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, NotationError
from exactdice.language import ENGLISH, Language
from exactdice.mechanics import Functions
from exactdice.notation import linking
from exactdice.notation.expression import Expression
from exactdice.notation.functions import BUILT_IN, FIRST_FUNCTIONS
from exactdice.notation.name_parser import Headed, name_problem
from exactdice.notation.parser import parse
from exactdice.notation.plain import plain_roll
from exactdice.notation.syntax import Declared, Name, Node, RuleCall

_NONE: Mapping[str, Any] = MappingProxyType({})
_ANYDICE_PROGRAM = r"""(?i)(?<![\w"'.])output\s+[\w\[{]|\bfunction\s*:|\bloop\s+\w+\s+over\b"""
_ANYDICE_ROLL = r"\[\s*(?:(?:highest|lowest|middle|maximum|count|explode|absolute) |\S+ contains )|[\d}]\s*@\s*[\d(d]"


class Environment:
    """Never changed: each method that adds or takes away names gives a new one.

    A definition is notation, a rule, a syntax tree, a fixed value, a roll or a pool. A `varying` name gets a fixed
    value at each run of an expression.
    """

    definitions: Mapping[str, Any] = _NONE
    functions: Functions = BUILT_IN
    varying: frozenset[str] = frozenset()
    params: frozenset[str] = frozenset()  # the definitions that a sheet must show, since they are there to be changed
    bands: Mapping[str, list[str]] = _NONE  # the labels of each named set of bands
    unlisted: frozenset[str] = frozenset()  # definitions that no message suggests
    language: Language = ENGLISH  # of the sheets and citations that are made with it
    theme: Any = None  # and their look, if a file or an option gives one

    def changed(self, **fields: Any) -> "Environment":
        """With other values for some of the above."""
        new = type(self)()
        vars(new).update(vars(self), **fields)
        vars(new).pop("_linker", None)
        return new

    def defining(self, definitions: Mapping[str, Any]) -> "Environment":
        """A Python function among them becomes a function."""
        if not definitions:
            return self
        new, functions = folded(definitions), self.functions
        if own := {name: value for name, value in new.items() if callable(value)}:
            from exactdice.mechanics.own import declared  # seldom needed

            for name in sorted(own.keys() & FIRST_FUNCTIONS):
                raise DiceError(f"{name} is a function of the notation, so a mechanic needs another name")
            functions = {**functions, **{name: declared(name, function) for name, function in own.items()}}
        named = {name: value for name, value in {**self.definitions, **new}.items() if name not in own}
        return self.changed(definitions=named, functions=functions, varying=self.varying.difference(new))

    def without(self, names: Collection[str]) -> "Environment":
        return self.changed(definitions={name: value for name, value in self.definitions.items() if name not in names})

    def with_varying(self, names: Collection[str]) -> "Environment":
        return self.without(names).changed(varying=self.varying.union(names))

    def compile(self, text: str) -> Expression:
        if not isinstance(text, str):
            raise DiceError(f"an expression must be text, not {type(text).__name__}")
        try:
            written = tree = parse(text, self.functions, self.definitions)
            if not written.source.only_dice:
                # What a text declares is of no use to the next, so it is not left in the linker that they share.
                linker = self._new_linker() if isinstance(written, Declared) else self._linker
                written, tree = linker.linked(text, written)
        except RecursionError:
            raise limits.too_deep() from None
        except NotationError as error:
            raise self._if_anydice(error) from None
        return Expression(written, tree, shared_by=self)

    def _if_anydice(self, error: NotationError) -> NotationError:
        """The same error, or one that points to the other front end if the text looks meant for that."""
        if "output" not in self.definitions and looks_like_a_program(error.text):
            problem = "this looks like an AnyDice program. Save it in a file, and run: exactdice anydice FILE"
        elif "output" not in {*self.definitions, *self.functions} and re.search(r"\boutput\s*\(", error.text):
            problem = (
                "output(...) reads an AnyDice program, so name one with --use FILE.anydice; "
                "or run a whole program with: exactdice anydice FILE"
            )
        elif re.search(_ANYDICE_ROLL, error.text):
            problem = error.problem + ". To run AnyDice's own text, as a program: exactdice anydice FILE"
        else:
            return error
        return NotationError(problem, error.text, error.position)

    def names_in(self, text: str) -> dict[str, Node]:
        """Each name that a text reads, directly or through definitions, with its first place. None need be defined."""
        found: dict[str, Node] = {}
        waiting: list[Node] = [parse(text, self.functions, self.definitions)]
        while waiting:
            for node in waiting.pop().walk():
                if not isinstance(node, Name | RuleCall) or node.key != node.name or node.name in found:
                    continue
                if node.name in self.definitions:
                    waiting.append(
                        linking.tree_of(node.name, self.definitions[node.name], self.functions, self.definitions)
                    )
                if node.name in self.definitions or isinstance(node, Name):
                    found[node.name] = node
        return found

    def spelled_in(self, texts: Iterable[str], besides: Collection[str] = ()) -> set[str]:
        """The definitions that texts of any kind may read: those that they spell, and what those spell."""
        found, waiting = set[str](), list(texts)
        while waiting:
            words = set(re.findall(r"\w+", waiting.pop().lower()))
            names = words.intersection(self.definitions).difference(found, besides)
            found |= names
            waiting += [str(self.definitions[name]) for name in names]
        return found

    @cached_property
    def _linker(self) -> "linking.Linker":
        return self._new_linker()

    def _new_linker(self) -> "linking.Linker":
        return linking.Linker(self.definitions, self.functions, self.varying, self.unlisted)


STANDARD = Environment()  # the built-in functions, and no names


def looks_like_a_program(text: str) -> bool:
    """Whether a text that is no notation seems to be meant for AnyDice."""
    return bool(re.search(_ANYDICE_PROGRAM, text))


def bare(name: str) -> str:
    """A name as the notation knows it: without letter case, and without the parameters of a rule."""
    return name.partition("(")[0].strip().lower()


def folded(values: Mapping[str, Any]) -> dict[str, Any]:
    """Named values under their bare names."""
    found = {}
    for name, value in values.items():
        if problem := name_problem(name.partition("(")[0].strip() if "(" in name else name):
            raise DiceError(problem)
        if bare(name) in found:
            raise DiceError(f'the name "{bare(name)}" is given twice; letter case does not tell names apart')
        if "(" in name and not isinstance(value, str):
            raise DiceError(f"the rule {name} must be given as notation")
        found[bare(name)] = Headed(name.strip(), value) if "(" in name else value
    return found


def evaluate(expression: str, /, **names: "int | Fraction | str | Roll | pool.Pool | Callable[..., Any]") -> Roll:
    """The exact distribution of a dice expression. A name may be a number, notation, a roll, a pool or a mechanic.

    >>> evaluate("2d6 + bonus >= 8", bonus=1).chance()
    Fraction(7, 12)
    """
    if not names and type(expression) is str and (roll := plain_roll(expression)) is not None:
        return roll
    return STANDARD.defining(names).compile(expression).answer().roll
