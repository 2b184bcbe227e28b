"""A hand of cards that is read by several fields, against a list of every hand."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from exactdice import Distribution, LimitError, NotationError, evaluate
from exactdice.notation.binding import Binder
from tests.notation.generated import longest_run

OF_ANY = {
    "largest_set({})": lambda held: max(Counter(held).values(), default=0),
    "sets({})": lambda held: sum(count >= 2 for count in Counter(held).values()),
    "size(unique({}))": lambda held: len(set(held)),
}
OF_NUMBERS = OF_ANY | {
    "{}": sum,
    "longest_run({})": longest_run,
    "count({}, >= 2)": lambda held: sum(card >= 2 for card in held),
    "highest({}, 2)": lambda held: sum(sorted(held)[-2:]),
    "({} dh1 kh1)": lambda held: sum(sorted(held)[-2:-1]),
    "(only({}, <= 2) kh1)": lambda held: max((card for card in held if card <= 2), default=0),
}
OF_WORDS = OF_ANY | {'count({}, "red")': lambda held: held.count('"red"')}
FIELDS = {
    "rank": (range(5), OF_NUMBERS),
    "cost": (range(1, 4), OF_NUMBERS),
    "suit": (['"red"', '"blue"'], OF_WORDS),
}


@pytest.fixture
def no_list(monkeypatch):
    monkeypatch.delattr(Binder, "_list")


@pytest.mark.parametrize("seed", range(120))
def test_any_reads_of_any_fields(seed, no_list):
    rng = random.Random(seed)
    kinds = [{name: rng.choice(values) for name, (values, _) in FIELDS.items()} for _ in range(rng.randint(4, 8))]
    deck = kinds + rng.choices(kinds, k=3) + [kinds[0] | {"suit": '"red"'}]
    size, terms, rules = rng.randint(1, 5), [], []
    for place, name in enumerate([*rng.sample(list(FIELDS), 2), *rng.choices(list(FIELDS), k=rng.randint(0, 2))]):
        form, rule = rng.choice([read for read in FIELDS[name][1].items() if place or read[0] != "{}"])
        edge = rng.choice([None, None, 2, 3])
        read = form.format(f"h.{name}")
        terms.append(f"{100**place} * ({read}{f' >= {edge}' if edge else ''})")
        rules.append((100**place, name, rule, edge))

    def score(hand):
        answers = [(worth, rule([card[name] for card in hand]), edge) for worth, name, rule, edge in rules]
        return sum(worth * (answer >= edge if edge else answer) for worth, answer, edge in answers)

    written = ", ".join("(rank: {rank}, cost: {cost}, suit: {suit})".format(**card) for card in deck)
    found = evaluate(f"let h = draw({size}, deck{{{written}}}) in {' + '.join(terms)}")
    assert found == Distribution(map(score, combinations(deck, size)))


def test_flushes_among_seven_cards():
    """At most one suit can have five. Then at most two cards are of other suits, so no rank comes four times."""
    hand = "let h = draw(7, deck{(rank: d13, suit: d4)}) in largest_set(h.suit) >= 5 or largest_set(h.rank) == 4"
    flushes = 4 * sum(comb(13, suited) * comb(39, 7 - suited) for suited in (5, 6, 7))
    assert evaluate(hand).chance() == Fraction(flushes + 13 * comb(48, 3), comb(52, 7))


def test_the_points_and_the_shape_of_a_bridge_hand():
    """With no points, the 13 cards are among the nine low ones of each suit."""
    cards = 'deck{(points: d{0:9, 1..4}, suit: d{"S", "H", "D", "C"})}'
    found = evaluate(f"let h = draw(13, {cards}) in h.points == 0 and sets(h.suit, 3) == 4")
    assert found.chance() == Fraction(4 * comb(9, 4) * comb(9, 3) ** 3, comb(52, 13))


def test_one_card_keeps_its_yes_or_no():
    hand = "let h = draw(1, deck{(red: true, rank: d2), (red: false, rank: 5)}) in if h.red then highest(h.rank) else 0"
    assert evaluate(hand) == Distribution([1, 2, 0])


def test_several_fields_of_one_total_of_dice():
    found = evaluate("let r = 2d{(a: 1), (b: 1)} in r.a + 10 * r.b + 100 * largest_set(r)")
    assert found == Distribution([202, 111, 111, 220])


def test_a_field_that_is_misspelt_matters_only_where_it_is_read():
    hand = "let h = draw(2, deck{(rank: d2, suit: d2)}) in "
    with pytest.raises(NotationError, match="suit"):
        evaluate(hand + "largest_set(h.rank) + largest_set(h.sut)")
    assert evaluate(hand + "if largest_set(h.rank) > 0 then 1 else largest_set(h.sut)") == Distribution([1])


def test_two_fields_of_many_values_are_refused():
    with pytest.raises(LimitError):
        evaluate("let h = draw(13, deck{(a: d20, b: d20)}) in largest_set(h.a) + largest_set(h.b)")


def test_fields_that_are_only_counted_add_few_suits():
    """Seven cards of one colour that all cost 1, and of which none is of type 1, are 7 of 9 such cards."""
    hand = "let h = draw(7, deck{(cost: d10, type: d10, colour: d3)}) in "
    found = evaluate(hand + "count(h.cost, 1) == 7 and count(h.type, 1) == 0 and largest_set(h.colour) == 7")
    assert found.chance() == Fraction(3 * comb(9, 7), comb(300, 7))


def test_cards_that_differ_only_outside_the_record_that_is_read_are_all_dealt():
    cards = [(rank, suit) for rank in range(3) for suit in range(2) for _back in range(2)]
    sets = Counter(
        tuple(max(Counter(field).values()) for field in zip(*hand, strict=True)) for hand in combinations(cards, 3)
    )
    hand = "draw(3, deck{(back: d2, card: (rank: d3, suit: d2))}).card"
    found = evaluate(f"let h = {hand} in largest_set(h.rank) * 10 + largest_set(h.suit)")
    assert found == Distribution({10 * ranks + suits: hands for (ranks, suits), hands in sets.items()})
