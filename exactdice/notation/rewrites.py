"""Other ways to write what the user typed. A message shows one only by way of this module, which parses it first."""

import re
from typing import NamedTuple

from exactdice.errors import Advice, DiceError, Remedy
from exactdice.notation.functions import BUILT_IN
from exactdice.notation.syntax import Node, Source


class Rewrite(NamedTuple):
    """Some notation, and what it is for: "to reroll once"."""

    text: str
    purpose: str = ""


def offer(*rewrites: Rewrite, instead_of: Node | None = None) -> str:
    """Advice such as "write 2d6ro1 to reroll once, or 2d6rr1 to reroll until clear".

    With `instead_of`, they are no mere examples but can take that node's place, and the advice has them as remedies.
    """
    sound = [rewrite for rewrite in rewrites if parses(rewrite.text)]
    if not sound:
        return "see the notation's reference for the form"
    words = "write " + ", or ".join(f"{text} {purpose}".strip() for text, purpose in sound)
    if instead_of is None or instead_of.source.name:  # a definition is another text than the one that was typed
        return words
    remedies = [Remedy(text, purpose, _put_in(text, instead_of)) for text, purpose in sound]
    return Advice.of(words, [remedy for remedy in remedies if parses(remedy.text)])


def _put_in(part: str, place: Node) -> str:
    """The whole text, with brackets around a part of several terms, which could bind otherwise among the rest."""
    before, after = place.source.text[: place.start], place.source.text[place.end :]
    outermost, found = part, 1
    while found:
        outermost, found = re.subn(r"\([^()]*\)|\{[^{}]*\}", "", outermost)
    if " " in outermost and place.text.strip() != place.source.body.strip():
        part = f"({part})"
    return before + part + after


def parses(text: str) -> bool:
    from exactdice.notation.parser import Parser  # which offers rewrites itself

    source = Source(text)
    source.is_rewrite = True
    try:
        Parser(source, BUILT_IN).everything()
    except DiceError:
        return False
    return True
