"""The way into the dialects: a macro goes in, and notation comes out."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from exactdice import limits
from exactdice.dialects import avrae, foundry, roll20
from exactdice.dialects.macro import Macro, as_typed
from exactdice.dialects.values import Values
from exactdice.errors import DiceError, no_such
from exactdice.notation.environment import Environment
from exactdice.notation.expression import Expression

TOOLS = {"roll20": "Roll20", "foundry": "Foundry", "avrae": "Avrae"}
_TRANSLATORS = {"roll20": roll20.translate, "foundry": foundry.translate, "avrae": avrae.translate}


class Translation(NamedTuple):
    notation: str
    notes: tuple[str, ...]
    names: frozenset[str]  # of the attributes and queries that were looked up


def translated(
    text: str,
    dialect: str,
    values: Mapping[str, object] | None = None,
    *,
    open_names: Collection[str] = (),
    all_open: bool = False,
    pick: int | None = None,
) -> Translation:
    """The roll of a macro, as its own tool reads it, in the notation.

    `values` are pasted in for attributes and queries. Those in `open_names` stay names of the notation, which must
    stand for whole numbers; with `all_open`, so do all that have neither a value nor a default. `pick` chooses one
    of several rolls, from 1.

    >>> from exactdice.dialects.translation import translated
    >>> translated("/roll 4d6kh3! + @{bonus}", "roll20", {"bonus": 2}).notation
    '4d6!kh3 + 2'
    """
    if dialect not in _TRANSLATORS:
        raise DiceError(no_such("dialect", dialect, _TRANSLATORS))
    known = Values(values or {}, open_names, all_open)
    macro = Macro()
    try:
        term = _TRANSLATORS[dialect](macro, as_typed(text), known, pick)
    except RecursionError:
        raise limits.too_deep() from None
    return Translation(term.text, tuple(macro.notes), frozenset({*known.read, *known.defaulted}))


class _Settled(Expression):
    def notes(self) -> list[str]:
        return []


class _ForTranslations(Environment):
    def compile(self, text: str) -> Expression:
        found = super().compile(text)
        return _Settled(found.written, found.tree, found.shared_by)


# Compiles translations. It has none of a project's rules, which could hide a function that a translation calls, and
# gives no notes on other readings, since the dialect has settled the reading.
FOR_TRANSLATIONS: Environment = _ForTranslations()
