"""Fields that are never read count as 0, unless something else can tell records apart by them."""

import pytest

from exactdice import DiceError, evaluate, sheet
from exactdice.limits import Budget
from tests.oracle import every_roll

DIE = "d{(hit: 1, edge: 1), (hit: 1, edge: 2), (edge: 1), (hit: 2)}"
FACES = [(1, 1), (1, 2), (0, 1), (2, 0)]


def hits(dice):
    return sum(hit for hit, _ in dice)


def pair(dice):
    return int(dice[0] == dice[1])


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("(2X).hit", hits),
        ("let r = X + X in r.hit * r.hit", lambda dice: hits(dice) ** 2),
        ("let f(n) = if n == 0 then 0 else X + f(n - 1) in (2 * f(2)).hit", lambda dice: 2 * hits(dice)),
        ("highest((2X).hit)", lambda dice: max(dice)[0]),
        ("(2X).hit + 0 * X.edge", hits),
        # In the rest, the edge tells the first two faces apart.
        ("(X == X) + 0 * X.hit", pair),
        ("largest_set(2X) - 1", pair),
        ("count(2X, (hit: 1, edge: 2))", lambda dice: dice.count((1, 2))),
        ("unique(2X).hit", lambda dice: hits(set(dice))),
        ("let same(a, b) = a == b, x = X in same(b=x, a=-(-X)) + 0", pair),
        ("let same(a, b=X) = a == b in same(if true then X else 0) + 0", pair),
        ("let new() = X, same = new() == new() in same() + 0", pair),
        ("let a = (own: X), b = (own: X) in (a.own == b.own) + 0", pair),
    ],
)
def test_it_matches_exactly(text, rule):
    assert evaluate(text.replace("X", DIE)).probabilities() == every_roll([FACES] * 2, rule)


def test_records_that_are_given_are_whole():
    found = evaluate(f"let r = 2{DIE} in r given r.hit == 2")
    assert {record.edge for record in found.outcomes()} == {1, 2, 3, 4}


def test_one_field_of_many_dice_is_little_work():
    die = "d{(a: 1), (b: 1), (c: 1), (e: 1), (f: 1), (g: 1)}"
    with Budget(5000):
        assert evaluate(f"(40{die} + 20{die}).c").mean() == 10


def test_cells_that_read_different_fields_do_not_share_their_sums(write):
    figures = '[{ title = "Hits", cell = "r.hit" }, { title = "Edge", cell = "r.edge" }]'
    text = f'definitions = {{ r = "(n){DIE}" }}\n[[table]]\nrows = {{ n = [4] }}\nfigure = {figures}'
    assert [cell.value for cell in sheet(write("card.toml", text)).model.tables[0].rows[0].cells] == [4, 4]


def test_an_error_shows_an_argument_as_it_was_given():
    with pytest.raises(DiceError, match=r"f\(r=\(hit=0, edge=5\)\) only ever"):
        evaluate("let f(r) = if r.hit > 0 then 1 else f(r) in f((hit: 0, edge: 5))")


def test_a_label_that_is_never_read_still_cannot_be_added():
    with pytest.raises(DiceError, match="their kind is no number"):
        evaluate('(d{(hit: 1, kind: "axe")} + d{(hit: 2, kind: "bow")}).hit')
