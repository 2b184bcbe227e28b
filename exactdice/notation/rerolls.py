"""A named pool whose dice are rerolled once and then only added up, as the lowest five are in `r kh5 + r kl5 ro<=5`.

The total is that of the dice that stay, plus a new one for each of the others. So it takes no list of the rolls.
"""

from exactdice.dice.distribution import Distribution
from exactdice.dice.parts import is_finite
from exactdice.dice.pool import Pool, fresh_die
from exactdice.dice.roll import Roll
from exactdice.notation.functions import BUILT_IN
from exactdice.notation.shortcuts import shortcut_to_setting
from exactdice.notation.step import Step
from exactdice.notation.syntax import (
    Arithmetic,
    Braces,
    Call,
    Count,
    Cutting,
    Dice,
    Face,
    Inside,
    Let,
    Literal,
    Modified,
    Name,
    Node,
    Reroll,
    RuleCall,
)
from exactdice.notation.uses import uses_of, wanted_as_pools
from exactdice.notation.values import are_bare


def added_up(step: Step, let: Let, pool: Pool) -> Let | None:
    """The same `let` with its rerolls written so, if no read then needs every die.

    Its numbers are read more than once, so they must be fixed, and not names that are rolled in place.
    """
    if let in step.names or not are_bare(step.names, let.body.free() - {let.key}):
        return None
    if not is_finite(pool.part) or not isinstance(fresh := fresh_die(pool), Distribution) or not fresh.numeric:
        return None
    if (fresh, step.as_pool) not in let.rerolled:
        let.rerolled[fresh, step.as_pool] = _rewritten(let, fresh, step.as_pool)
    found: Let | None = let.rerolled[fresh, step.as_pool]
    return found


def _rewritten(let: Let, fresh: Roll, as_pool: bool) -> Let | None:
    def changed(node: Node, is_pool: bool) -> Node:
        if let.key not in node.free() or isinstance(node, RuleCall | Inside):
            return node
        if isinstance(node, Modified) and not is_pool and (total := _total(node, let.key, fresh)):
            return total
        if is_pool and isinstance(node, Braces | Arithmetic):
            return node
        pools = wanted_as_pools(node, is_pool)
        return node.with_children(lambda child: changed(child, child in pools))

    if None not in uses_of(let, as_pool).reads:
        return None
    twin = Let(let.name, let.key, let.value, changed(let.body, as_pool)).over(let)
    return None if None in uses_of(twin, as_pool).reads else twin


def _total(node: Modified, key: str, fresh: Roll) -> Node | None:
    *cuts, reroll = node.modifiers
    dice = Modified(node.pool, cuts).over(node) if cuts else node.pool
    is_once = isinstance(reroll, Reroll) and not reroll.until_clear
    if not is_once or not all(map(shortcut_to_setting, reroll.tests)) or not _is_kept(dice, key):
        return None
    gone = Call(BUILT_IN["only"], [dice, *reroll.tests], (None, None)).over(node)
    number = Modified(dice, [Count(tests=reroll.tests).over(reroll)]).over(node)
    new = Dice(number, None, [Face(Literal(fresh).over(node), None, None).over(node)]).over(node)
    staying = Call(BUILT_IN["cancel"], [dice, gone], (None, None)).over(node)
    return Arithmetic([staying, new], ("+",)).over(node)


def _is_kept(dice: Node, key: str) -> bool:
    """Whether they are of that pool, and the same each time that they are written."""
    if not isinstance(dice, Modified):
        return isinstance(dice, Name) and dice.key == key
    are_fixed = all(shortcut_to_setting(setting) for cut in dice.modifiers for setting in cut.settings())
    return are_fixed and all(isinstance(cut, Cutting) for cut in dice.modifiers) and _is_kept(dice.pool, key)
