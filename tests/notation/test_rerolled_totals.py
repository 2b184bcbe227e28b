"""Named pools whose dice are rerolled and added up, against playing every die."""

import random
from fractions import Fraction

import pytest

from exactdice import NotationError, evaluate
from exactdice.limits import Budget
from tests.oracle import every_path

D3 = (1, 2, 3)
POOLS = {
    "3d3": lambda roll: [roll(D3) for _ in range(3)],
    "(d3 - 1)d3": lambda roll: [roll(D3) for _ in range(roll(D3) - 1)],
    "3d3dh1": lambda roll: sorted(roll(D3) for _ in range(3))[:2],
    "2d3min2": lambda roll: [max(roll(D3), 2) for _ in range(2)],
}
TARGETS = {"2": lambda roll: 2, "d2": lambda roll: roll((1, 2))}


def once(dice, roll, faces):
    return [roll(D3) if face in faces else face for face in dice]


REROLLS = {  # of the dice from the lowest up
    "r ro1": lambda r, t, roll: sum(once(r, roll, [1])),
    "r kl2 ro<=(t)": lambda r, t, roll: sum(once(r[:2], roll, range(t + 1))),
    "(r kh(t)) ro{1, 3}": lambda r, t, roll: sum(once(r[-t:], roll, [1, 3])),
    "r dh1 rr<=2": lambda r, t, roll: 3 * len(r[:-1]),
    "r kl2 rr1": lambda r, t, roll: sum(roll((2, 3)) if face == 1 else face for face in r[:2]),
    "r kl(d2) ro1": lambda r, t, roll: sum(once(r[: roll((1, 2))], roll, [1])),
    "r ro(d2)": lambda r, t, roll: sum(once(r, roll, [roll((1, 2))])),
    "r ro1 ro2": lambda r, t, roll: sum(once(once(r, roll, [1]), roll, [2])),
    "highest({r kl2 ro1 + d1})": lambda r, t, roll: max([1, *once(r[:2], roll, [1])]),
}
AROUND = {
    "{{r kh1 + {}}}": lambda r, total: sum(r[-1:]) + total(),
    "if r > 5 then r else {}": lambda r, total: sum(r) if sum(r) > 5 else total(),
    "2d{{{}}} - r": lambda r, total: total() + total() - sum(r),
    "let s = {} in s * s + size(r)": lambda r, total: total() ** 2 + len(r),
}


@pytest.mark.parametrize("seed", range(150))
def test_it_matches_exactly(seed):
    rng = random.Random(seed)
    dice, target, reroll, around = (rng.choice(list(kind)) for kind in (POOLS, TARGETS, REROLLS, AROUND))
    names = rng.sample([f"r = {dice}", f"t = {target}"], 2)

    def play(roll):
        r, t = sorted(POOLS[dice](roll)), TARGETS[target](roll)
        return AROUND[around](r, lambda: REROLLS[reroll](r, t, roll))

    text = f"let {', '.join(names)} in {around.format(reroll)}"
    assert evaluate(text).probabilities() == every_path(play)[0], text


def test_rerolling_the_lowest_of_many_dice_is_little_work():
    """The least total takes ten 1s, and then five more."""
    with Budget(500_000):
        found = evaluate("let r = 10d10 in {r kh5 + r kl5 ro<=5}")
    assert found.probability(10) == Fraction(1, 10**15)


@pytest.mark.parametrize("body", ["r + r kl0 rr<=2", 'if r > 9 then count(r, > "a") + r ro1 else r'])
def test_a_fault_matters_only_where_it_is_reached(body):
    assert evaluate(f"let r = 2d2 in {body}").weights() == {2: 1, 3: 2, 4: 1}


@pytest.mark.parametrize("terms", ["r kh1 + r kl1 ro1", "w + r"])
def test_advice_is_on_the_pools_as_they_were_written(terms):
    with pytest.raises(NotationError, match="for all their dice"):
        evaluate(f"let r = 2d3, w = (count(r, 3))d2 in highest({terms})")


def test_a_kind_of_die_that_is_all_cut_away_does_not_make_a_pool_mixed():
    def play(roll):
        r = [roll(D3), roll(D3)]
        return max(once(r, roll, [1])) + sum(r)

    assert evaluate("let r = {2d6kh0 + 2d3} in highest(r ro1) + r").probabilities() == every_path(play)[0]


def test_a_pool_too_large_to_list_is_added_to_its_reroll():
    """A die gives twice its face, or for a 1, that 1 and a new die."""
    die = [2 * face for face in range(2, 11)] * 10 + [1 + face for face in range(1, 11)]
    assert evaluate("let r = 30d10 in r ro1 + r").mean() == 30 * Fraction(sum(die), len(die))
