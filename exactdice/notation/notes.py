"""Remarks on an expression: other ways that people read it, and how to cap it."""

import re
from collections.abc import Iterator, Sequence

from exactdice.dice.outcomes import TESTS
from exactdice.errors import Advice, Remedy
from exactdice.notation.checks import Bindings, lets_in, reach, rolls_in
from exactdice.notation.rewrites import Rewrite, offer, parses
from exactdice.notation.rule_notes import on_rules
from exactdice.notation.syntax import (
    Arithmetic,
    Braces,
    Call,
    Clamp,
    Compare,
    Count,
    Cutting,
    Dice,
    Explosion,
    FaceSet,
    Modified,
    Modifier,
    Name,
    Node,
    Reroll,
    Test,
    rewritten,
)

SUGGESTED_CAP = 5
_STRICT = ("<", ">")


def _dice_under(node: Node) -> Dice | None:
    if isinstance(node, Modified):
        node = node.pool
    return node if isinstance(node, Dice) else None


def _sides(dice: Dice) -> int:
    """0 unless they are written as a number."""
    return (dice.sides and dice.sides.integer) or 0


def other_readings(tree: Node) -> list[str]:
    nodes, bindings = list(tree.walk()), lets_in(tree)
    rounding = [node for node in nodes if isinstance(node, Call) and node.function.rounding]
    rounded = {inner for call in rounding for inner in call.walk()}
    found = [note for source in dict.fromkeys(node.source for node in nodes) for note in source.notes]
    for node in nodes:
        match node:
            case Compare():
                found += [*_on_comparison(node), *_on_sum_in_braces(node.right)]
            case Test():
                found += _on_sum_in_braces(node.value)
            case FaceSet():
                found += _on_empty_ranges(node)
            case Modified():
                found += [*_on_subtotals(node), *_on_each_modifier(node), *_on_their_order(node)]
            case Call() if node.function.gives_dice:
                found += _on_listed_hands(node.arguments[-1], bindings)
            case Dice():
                found += [*_on_sides(node), *_on_faces(node, bindings)]
            case Arithmetic(symbols=symbols) if "/" in symbols and node not in rounded:
                if any(isinstance(inner, Dice) for inner in reach(node, {})):
                    advice = offer(Rewrite(f"floor({node.text})", "to round down"), instead_of=node)
                    found.append("Division is exact, so fractions stay; " + advice + ".")
    return _pointing_to_dialects(list(dict.fromkeys([*found, *on_rules(nodes, bindings)])))


def _pointing_to_dialects(notes: list[str]) -> list[str]:
    """The last note about another tool also says how to have the text read that way."""
    for place in reversed(range(len(notes))):
        if "Roll20" in notes[place]:
            notes[place] += " For a macro, add --dialect roll20, foundry or avrae."
            break
    return notes


def _on_comparison(node: Compare) -> Iterator[str]:
    """Roll20 reads a comparison after dice as a count of those that pass, and its > and < as >= and <=."""
    strict = node.symbol in _STRICT
    if counting := _as_count(node):
        inclusive = f" (Roll20's {node.symbol} means {node.symbol}=)" if strict else ""
        yield f"{node.text} tests the total; " + counting + f"{inclusive}."
    elif node.source.from_chat and strict:
        before, after = node.source.text[node.start : node.left.end], node.source.text[node.left.end : node.end]
        yield _leaves_out(node.text, node.right, before + after.replace(node.symbol, node.symbol + "=", 1), node)


def _on_sum_in_braces(node: Node) -> Iterator[str]:
    if isinstance(node, Braces) and len(node.items) > 1 and all(item.integer is not None for item in node.items):
        advice = offer(Rewrite(f"count(4d6, {node.text})", "for a set of faces, with no sign before it"))
        yield f"After a comparison, {node.text} is the sum of its numbers; {advice}."


def _on_empty_ranges(node: FaceSet) -> Iterator[str]:
    for face in node.faces:
        first, last = face.first.integer, (face.last or face.first).integer
        if first is not None and last is not None and first > last:
            yield f"No face is in {face.text}, since a range runs upward."


def _as_count(node: Compare) -> str | None:
    """Advice on the comparison as a count of dice, if someone might have meant that."""
    pool, modifiers, right = node.left, list[Modifier](), node.right
    if isinstance(node.left, Modified):
        pool, modifiers = node.left.pool, node.left.modifiers
    if isinstance(right, Arithmetic):
        right = right.operands[0]
    written = Node().at(node.source, node.start, right.end)
    if right.integer is None or any(map(_leaves_one_number, modifiers)):
        return None
    counting = Rewrite(f"{node.left.text}cs{node.symbol}{right.integer}", "to count the dice that pass, as Roll20 does")
    if isinstance(pool, Braces) and len(pool.items) > 1:
        return None if modifiers else offer(counting, instead_of=written)
    terms = pool.terms() if isinstance(pool, Braces) else [pool]
    dice = [die for die in map(_dice_under, terms) if die]
    in_braces = isinstance(pool, Braces) and any(isinstance(inner, Dice) for inner in pool.walk())
    if not (dice or in_braces) or [die.count.integer for die in dice] == [1]:
        return None
    if len(dice) < len(terms):
        return "Roll20 adds to each die and counts those that pass, so that its {3d20+5}>21 is 3d20cs>=16 here"
    in_reach = any(1 <= right.integer <= _sides(die) for die in dice)
    if in_reach or node.source.from_chat or (isinstance(pool, Braces) and not modifiers):
        return offer(counting, instead_of=written)
    return None


def _leaves_one_number(modifier: Modifier) -> bool:
    keeps = isinstance(modifier, Cutting) and modifier.keeps
    return isinstance(modifier, Count) or (keeps and (not modifier.amount or modifier.amount.integer in (None, 1)))


def _leaves_out(written: str, edge: Node, inclusive: str, instead_of: Node) -> str:
    advice = offer(Rewrite(inclusive, "to include it, as Roll20 does"), instead_of=instead_of)
    return f"{written} leaves out {edge.text} itself; " + advice + "."


def _on_sides(node: Dice) -> Iterator[str]:
    spelt = {66: "10*d6 + d6", 666: "100*d6 + 10*d6 + d6", 88: "10*d8 + d8", 44: "10*d4 + d4"}
    if (sides := _sides(node)) in spelt:
        alone = node if node.count.integer == 1 else None
        advice = offer(Rewrite(spelt[sides], "for a die to each digit"), instead_of=alone)
        yield f"d{sides} is one die with {sides} faces; " + advice + "."
    if sides == 1 and isinstance(node.count, Dice | Modified):
        advice = offer(Rewrite(f"{node.count.text}dl1", "to drop the lowest die"), instead_of=node)
        yield f"{node.text} rolls that many one-sided dice; " + advice + "."


def _on_faces(node: Dice, bindings: Bindings) -> Iterator[str]:
    """A name is one roll, so every die that has it as a face shows that same roll."""
    shared = [name for face in node.faces for name in _named_rolls(face, bindings)]
    if shared and node.count.integer not in (0, 1):
        advice = offer(Rewrite(_written_out(node, bindings), "to roll it again for each die"), instead_of=node)
        yield f"{shared[0].name} is one roll, which all the dice of {node.text} share; " + advice + "."


def _named_rolls(node: Node, bindings: Bindings) -> list[Name]:
    names = [name for name in node.walk() if isinstance(name, Name) and name.key in node.free()]
    return [name for name in names if rolls_in(name, bindings) and name in reach(node, {})]


def _written_out(node: Dice, bindings: Bindings) -> str:
    """The dice with each named roll in their faces made inside the face."""
    edits = []
    for face in node.faces:
        needed: dict[str, Name] = {}
        waiting = _named_rolls(face.first, bindings)
        while waiting:
            name = waiting.pop(0)
            needed.pop(name.key, None)  # what others read must be bound before them, and so be listed after
            needed[name.key] = name
            waiting += _named_rolls(bindings[name.key], bindings)
        if isinstance(face.first, Name) and face.first.is_outside and needed:
            edits.append((face.first.end, face.first.end, "()"))
        elif isinstance(face.first, Name) and len(needed) == 1:
            edits.append((face.first.start, face.first.end, bindings[face.first.key].text))
        elif needed:
            lets = ", ".join(f"{name.name} = {bindings[key].text}" for key, name in reversed(needed.items()))
            edits.append((face.first.start, face.first.end, f"(let {lets} in {face.first.text})"))
    text = rewritten(node.source, edits)
    return text[node.start : len(text) - len(node.source.text) + node.end]


def _on_subtotals(node: Modified) -> Iterator[str]:
    if isinstance(node.pool, Braces) and len(node.pool.items) > 1:
        dice = [die for die in map(_dice_under, node.pool.items) if die]
        if len(dice) == len(node.pool.items) and any(die.count.integer != 1 for die in dice):
            joined = "{" + " + ".join(item.text for item in node.pool.items) + "}"
            advice = offer(Rewrite(_with(joined, node.modifiers), "to choose among single dice"), instead_of=node)
            yield "With commas, each subtotal stands as one die; " + advice + "."


def _on_listed_hands(node: Node, bindings: Bindings) -> Iterator[str]:
    if isinstance(node, Braces) and len(node.items) > 1:
        values = [bindings.get(item.key) if isinstance(item, Name) else item for item in node.items]
        if all(isinstance(value, Call) and value.function.gives_dice for value in values):
            joined = Rewrite("{" + " + ".join(item.text for item in node.items) + "}", "for the cards themselves")
            yield "With commas, each hand's total stands as one card; " + offer(joined, instead_of=node) + "."


def _pool_text(node: Modified) -> str:
    return node.source.text[node.start : node.modifiers[0].start].rstrip()


def _with(pool: str, modifiers: Sequence[Modifier]) -> str:
    """Spaces keep a name or a short modifier apart from what follows."""
    for modifier in modifiers:
        gap = " " if pool[-1].isalpha() and modifier.text[0].isalpha() else ""
        pool += gap + modifier.text
    return pool


def _on_each_modifier(node: Modified) -> Iterator[str]:
    count = sides = 0
    if isinstance(node.pool, Dice):
        count, sides = node.pool.count.integer or 0, _sides(node.pool)
    for place, modifier in enumerate(node.modifiers):
        before = _with(_pool_text(node), node.modifiers[:place])
        so_far = Node().at(node.source, node.start, modifier.end)
        like_a_die = modifier.text[0] in "dD" and re.fullmatch(".([0-9]+)", modifier.text)
        if like_a_die and count and int(like_a_die[1]) and (place or int(like_a_die[1]) >= count):
            advice = offer(Rewrite(f"{before} + {modifier.text}", "to add a die"), instead_of=so_far)
            yield f"The {modifier.text} in {node.text} drops dice; " + advice + "."
        if not modifier.tests:
            continue
        symbol, face = modifier.tests[0].symbol, modifier.tests[0].value
        plain_dice = not place and 0 < sides < 1000 and face.integer is not None
        if plain_dice and not any(TESTS[symbol](x, face.integer) for x in range(1, sides + 1)):
            yield f"No face of a d{sides} meets {modifier.text}."
        if isinstance(modifier, Reroll) and symbol in _STRICT:
            inclusive = modifier.text.replace(symbol, symbol + "=", 1)
            rewritten = _with(before, [modifier]).removesuffix(modifier.text) + inclusive
            yield _leaves_out(modifier.text, face, rewritten, so_far)
        if isinstance(modifier, Count) and (node.source.from_chat or (count == 1 and not place)):
            rewrite = Rewrite(before, f"for {node.text} if it only marks criticals (as in Roll20)")
            yield f"{modifier.text} counts the dice that pass; " + offer(rewrite, instead_of=node) + "."


def _on_their_order(node: Modified) -> Iterator[str]:
    in_order = "Modifiers apply in the order written, so"
    for place, modifier in enumerate(node.modifiers):
        earlier = node.modifiers[:place]
        adds_dice = any(isinstance(one, Explosion) and not (one.compounds or one.once) for one in earlier)
        rerolls = [one for one in (*earlier, modifier) if isinstance(one, Reroll)]
        if isinstance(modifier, Cutting) and adds_dice:
            yield "After !, extra dice are kept or dropped separately. To add them to the die that exploded, write !!."
        if isinstance(modifier, Explosion) and any(isinstance(one, Reroll | Clamp) for one in earlier):
            yield f"{in_order} an explosion's extra dice are not rerolled or clamped."
        if modifier in rerolls[1:] and not all(one.until_clear for one in rerolls):
            yield f"{in_order} {modifier.text} also rerolls a die that was just rerolled, unlike in Roll20."
        if isinstance(modifier, Explosion | Reroll) and any(isinstance(one, Cutting) for one in earlier):
            cuts_last = sorted(node.modifiers, key=lambda one: (isinstance(one, Count), isinstance(one, Cutting)))
            rewrite = Rewrite(_with(_pool_text(node), cuts_last), "to keep or drop last, as Roll20 does")
            yield f"{in_order} {modifier.text} acts only on the dice kept; " + offer(rewrite, instead_of=node) + "."


def capped(tree: Node) -> str:
    """The end of a message that refuses an endless roll: each text again, with its explosions capped."""
    endless = [node for node in tree.walk() if isinstance(node, Explosion) and not (node.once or node.amount)]
    lines, remedies = [], []
    for source in dict.fromkeys(node.source for node in endless):
        text = rewritten(
            source, [(node.end, node.end, f"cap{SUGGESTED_CAP}") for node in endless if node.source is source]
        )
        if parses(text):
            lines.append(f"\n  {source.name} = {text}" if source.name else f"\n  {text}")
            if not source.name:
                remedies.append(Remedy(text, "to cap the explosions", text))
    if not lines:
        return ". Bound the endless roll, as in min(x, 100)"
    return Advice.of(f". This gives each die at most {SUGGESTED_CAP} extra rolls:" + "".join(lines), remedies)
