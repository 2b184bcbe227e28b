"""Rules with arguments and plain names that are called: what they mean, and that every command takes them."""

import json
from fractions import Fraction

import pytest

from exactdice import DiceError, Pool, d, evaluate, mechanic, pool, sheet, table, update_citations
from exactdice.notation.environment import STANDARD

CHECK = {"check": "roll >= 8", "roll": "2d6 + skill", "skill": 0}
MISS, HIT, BETTER = Fraction(7, 12), Fraction(5, 12), Fraction(7, 12)  # of 2d6 against 8, and with 1 added


@pytest.mark.parametrize(
    ("text", "names", "mean"),
    [
        ("check and check", CHECK, HIT),
        ("check() and check()", CHECK, HIT * HIT),
        ("check and not check(skill=1)", CHECK, HIT * (1 - BETTER)),
        ("odds(skill=1)", CHECK | {"odds": "chance(check)"}, BETTER),
        ("both(skill=1)", CHECK | {"both": "check() and check()"}, BETTER * BETTER),
        ("both(skill=d{0,1})", CHECK | {"both": "check() and check()"}, (HIT**2 + BETTER**2) / 2),
        ("check(skill=1)", {"check": "2d6 + skill >= 8"}, BETTER),
        ("swap(a=1, b=2)", {"swap": "minus(a=b, b=a)", "minus": "a - b"}, 1),
        ("down(n=3)", {"down": "if n == 0 then 0 else d6 + down(n=n - 1)"}, Fraction(21, 2)),
        ("even(7)", {"even(n)": "n == 0 or odd(n - 1)", "odd(n)": "n != 0 and even(n - 1)"}, 0),
        ("f() == f()", {"f()": "bonus", "bonus": "d4"}, 1),
        ("f(2)", {"F(A, b = a * d2)": "b - A"}, 1),
        ("high() + high()", {"high()": "let r = d6 in r given r > 4"}, 11),
        ("let skill = 1, roll = 2d6 + skill, check = roll >= 8 in check(skill=0) and check", {}, HIT * BETTER),
        ("let r = d6, sum = r + d1 in sum() == sum()", {}, 1),
        ("let f(a, b) = a - b in f(f(5, 1), f(3, 2))", {}, 3),
        ("let a(n) = wins(n), wins(n) = n + 1 in a(1)", {}, 2),
        ("let x = 1, f() = x, x = 2 in f()", {}, 1),
        ("let f(x) = mean(x + d2) in f(d2) == 5/2", {}, Fraction(1, 2)),
        ("let f(x) = if x > 6 then x else 0 in f(d6!)", {}, Fraction(17, 10)),
        ("let f(n, step=d2) = if n <= 0 then 0 else 1 + f(n - step) in f(2)", {}, Fraction(3, 2)),
        ("count(2d6, 6) + count + chance(count = 3)", {"count": 3, "chance": 0}, 4 + Fraction(1, 3)),
        ("draw(n=2) + size(draw(1, deck{1}))", {"draw": "n * d1", "n": 1}, 3),
    ],
)
def test_what_calls_mean(text, names, mean):
    assert evaluate(text, **names).mean() == mean


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("size(cancel(d{(hit: 1), (crit: 1)}, d{(hit: 1)}))", Fraction(1, 2)),
        ("size(unique({d{(hit: 1), (crit: 1)} + d{(hit: 1)}}))", Fraction(3, 2)),
        ("sets({d{(hit: 1), 0} + d{(edge: 1), 0}}, 2)", Fraction(1, 4)),
        ("let a = d{(hit: 1), 0}, b = d{0} in size(cancel(a, b)) + size(cancel(b, a))", 1),
        ("size(cancel(deck{(rank: d13, suit: d4), (joker: 1): 2}, deck{(joker: 1): 2}))", 52),
        ('size(deck{(rank: d13, colour: d{"red", "red", "black": 2}): 2})', 104),
        ("3d{(hit: 1), 0}ro{0}.hit", Fraction(9, 4)),
        ("(raise: d2, pass: true).raise", Fraction(3, 2)),
    ],
)
def test_a_missing_field_is_zero_wherever_faces_meet(text, mean):
    assert evaluate(text).mean() == mean


def test_a_missing_field_is_zero_outside_the_notation_too(run, write):
    die = evaluate("d{(hit: 1), (edge: 1), 0}")
    assert [die.probability(x) for x in ({"hit": 1}, 0, {"hit": 1, "x": 0})] == [Fraction(1, 3)] * 3
    assert die.probability({"hit": 1, "x": 1}) == 0
    assert die.equals(evaluate("d{(hit: 1)}")).chance() == Fraction(1, 3)
    write("sim.py", 'import random\ndef one():\n    return random.choice([{"hit": 1}, {"edge": 1}, 0])\n')
    run("verify", "d{(hit: 1), (edge: 1), 0}", "--function", "sim.py:one")
    near = run("tune", "d{(hit: 1): w, 0}", "--vary=w=1", "--like=d{(hit: 1), (edge: 1), 0}", "--format=csv")
    assert "1,1,33.3%" in near.stdout


def test_a_mechanic_always_gives_a_roll():
    @mechanic
    def nim(left):  # take one or two; whoever takes the last wins
        return left > 0 and ~nim(left - 1) | ~nim(max(left - 2, 0))

    assert [nim(left).chance() for left in range(1, 7)] == [1, 1, 0, 1, 1, 0]
    assert mechanic(lambda total: total)(pool(2, 6)).mean() == 7


def test_only_some_of_a_pool_that_explodes():
    # A 4 changes nothing here, so a 3 comes before the end one time in three, and the end is a 1 or a 2.
    threes = evaluate("size(only(d4!(>=3), 3))")
    assert [threes.probability(count) for count in range(4)] == [Fraction(2, 3 ** (count + 1)) for count in range(4)]
    assert evaluate("highest(only(d4!(>=3), {1, 3}))").weights() == {0: 1, 1: 1, 3: 1}
    assert evaluate("only(d2!!, {3..6})").weights() == {0: 5, 3: 2, 5: 1}


def test_a_large_pool_is_not_listed_for_a_rule():
    text = "let hits(r, t) = count(r, >= t), ones(r) = count(r, 1), r = 30d10 in hits(r, 8) - ones(r)"
    assert evaluate(text).mean() == 30 * Fraction(3 - 1, 10)
    assert evaluate(text.replace("30d10", "9d10!")).mean() == 10 * Fraction(3 - 1, 10)


@pytest.mark.parametrize(
    "text",
    [
        "let a = 9d8, b = 7d8, mine = cancel(a, b), theirs = cancel(b, a) in size(mine) - size(theirs)",
        "let left(x, y) = size(cancel(x, y)), a = 9d8, b = 7d8 in left(a, b) - left(b, a)",
    ],
)
def test_two_large_pools_are_not_listed_for_their_other_names(text):
    assert evaluate(text).outcomes() == (2,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("let f(a) = a in f()", r"f\(\) needs a"),
        ("let f(a) = a in f(1, 2)", "too many arguments"),
        ("let f(a) = a in f(b=1)", r'no f\(\) argument "b"'),
        ("let f(a) = a in f", r"f is a rule, so it needs brackets: f\(a\)"),
        ("let f(a, a) = a in 1", "two parameters"),
        ("let f(a) = a, f(b) = b in 1", "two rules"),
        ("let f(a) = a() in f(1)", "a is an argument"),
        ("let check(a) = a in chek(1)", "did you mean check"),
        ("let c = d6 + skill in c(skil=1)", "did you mean skill"),
        ("let skill = 0, c = d6 + skill in c(1)", r"c\(skill=2\)"),
        ("let f() = g(), x = f(), g() = x in x", "reads x"),
        ("let f() = d6 in f() given f() > 3", "shares no roll"),
        ("let r = d20, hurt = 2d6 in hurt given r >= 15", "would change nothing"),
        ("let x = f(1), f(a) = a in x", "must come before"),
        ("let t = 3, b = 1, go = d6 + b in go(t=4)", 'no name in it called "t". Choose from: b'),
        ("let r = d6, f() = r in mean(f())", "one roll made outside"),
        ("let f(x) = mean(x) in f(d6!)", "capped"),
        ("let f(x) = 6 / x, g(y) = f(y - 1) in g(1)", r"in g\(y=1\): in f\(x=0\): this can divide by zero"),
        ("draw(9, deck{1..4: 2})", "9 cards cannot be drawn from a deck of 8"),
        ("let f(x) = x given x > 3 in f(d6)", "put it after the call"),
        ("let d(x) = 7 in d(6)", "cannot be called d"),
        ("let hit = d2 == 1, f(n) = if hit then 0 else f(n) in f(1)", r"never end.*hit\(\) is a fresh one"),
        ("deck{ceil(d52 / 4)}", "no other roll tells how many cards"),
        ("2d{tree(4)}", "their band is no number"),
        ("2d{(hit: 1), 0}!{(hit: 1)}", "capped"),
        ("deck{1: 1/2}", "a number of cards must be a whole number"),
        ("(a: 1, a: 2)", "given twice"),
        ("(hit: 1).hti", "did you mean hit"),
        ("(hit: 1) + 1", "this is a record"),
        ('wins(2d{"a", "b"}, 2d{"a", "b"})', "no order"),
        ("cancel(2d6!, d6)", "capped"),
        ("{3d8!!kh2 + d6!!}kl1", "joining or changing what is left of an exploding pool"),
    ],
)
def test_what_is_refused(text, message):
    with pytest.raises(DiceError, match=message):
        evaluate(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("let f(a, b=1) = d6 + a in f(2)", "a fresh roll of f with a as 2; where f(a, b = 1 unless given) is"),
        ("2d6ro{1, 3..4}", "rerolling any of [1, 3 to 4] once"),
        ("2d6rr1kh1rr2", "rerolling 2 until clear of that and of 1"),
        ("draw(2, deck{1..3: 4})", "a hand of 2 drawn from a deck of [4 each of 1 to 3]"),
        ("cancel(2d6, d6)", "left when each of one 6-sided die cancels a match"),
    ],
)
def test_how_they_are_read(text, words):
    assert words in STANDARD.compile(text).reading()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("let c = 2d6 in c > c", "c() > c()"),
        ("let r = d6, c = r + 1 in c() > c()", "one roll that all its calls share"),
        ("let swing(r) = variance(r) in swing(2d6)", "variance(r) sees one fixed value"),
        ("let best(die) = 3d{die}kh1 in best(d6)", "all the dice of 3d{die} share it"),
        ("let hit = d6, f(hp) = if hp <= 0 then 0 else 1 + f(hp - hit) in f(9)", "the same on every pass of f"),
        ("let hit(skill) = check in hit(3)", "The parameter skill of hit is never read"),
        ("let skill = 3 in check()", "This let's skill is never read"),
        ("let s = 1, round = d6 + s in round(s=2)", "calls the function round"),
        ("3d{roll}", "write 3d{roll()}"),
        ("count(3d6, != {1, 6})", "is the sum of its numbers"),
    ],
)
def test_notes_on_other_readings(text, note):
    assert note in " ".join(STANDARD.defining(CHECK).compile(text).notes())


@pytest.mark.parametrize(
    ("inner", "extra"),
    [
        ("let t = d3 in if t == 1 then 0 else count(r, > 2 / (t - 1))", Fraction(2, 3)),  # over 2, or over 1
        ("let t = d2! in if t < 2 then count(r, > t) else 0", Fraction(2, 3)),
    ],
)
def test_a_question_may_make_sense_only_in_its_own_branch(inner, extra):
    assert evaluate(f"let r = 2d3 in highest(r) + ({inner})").mean() == Fraction(22, 9) + extra


def test_a_chance_is_still_one_after_a_call(run):
    assert run("odds", "let both(p) = p * p in both(chance(d2 == 1))", "--figure").stdout == "25.0%\n"


def test_one_field_of_a_hand_needs_no_listing():
    hand = "let h = draw(5, deck{(rank: d13, suit: d4)}) in largest_set(h.rank) == 3 and "
    assert evaluate(hand + "sets(h.rank) == 2").chance() == Fraction(3744, 2598960)  # the full houses
    assert evaluate(hand + "largest_set(h.suit) == 5").chance() == 0  # three of a kind are of three suits
    small = "let h = draw(2, deck{(rank: d2, suit: d2)}) in largest_set(h.rank) + largest_set(h.suit)"
    assert evaluate(small).weights() == {2: 1, 3: 2}


def test_a_caveat_marks_only_the_states_that_rest_on_it(run):
    rule = 'let f(n) = if n == 0 then 0 else tree(if n == 2 then "1d30" else "1d6").damage + f(n - 1) in mean(f(n))'
    rows = run("table", rule, "--rows", "n=3,1,2").stdout.splitlines()
    assert [("†" in row) for row in rows if row[:2] in ("3 ", "1 ", "2 ")] == [True, False, True]


MINE = """
from exactdice import d, mechanic

@mechanic
def tries(sides):
    print("thinking")
    return d(sides).map(lambda face: 1 if face == 1 else 1 + tries(sides))
"""
RULE = "if d(sides) == 1 then 1 else 1 + tries(sides)"


@pytest.mark.parametrize("way", ["project", "set", "use"])
def test_every_command_takes_a_rule(run, write, way):
    options = {"project": [], "set": ["--set", f"tries(sides=6) = {RULE}"], "use": ["--use", write("mine.py", MINE)]}[
        way
    ]
    own = f'[definitions]\n"tries(sides)" = "{RULE if way == "project" else 0}"\n'
    if way == "project":
        write("exactdice.toml", own)
    assert json.loads(run("odds", "tries(2) > 2", "--format=json", *options).stdout)["chance"] == "1/4"
    assert "4.00" in run("compare", "tries(4)", "tries(2)", *options).stdout
    assert "3,44.4%" in run("table", "tries(s) > 2", "--rows=s=2..3", "--format=csv", *options).stdout
    assert "\n1,5," in run("tune", "tries(s)", "--vary=s=2..6", "--want=5", "--format=csv", *options).stdout
    write(
        "card.toml", 'title = "Card"\n[[table]]\ncell = "tries(s) > 2"\nrows = { s = "2..3" }\n' + own * (way == "set")
    )
    assert "44.4%" in run("sheet", "card.toml", *options).stdout
    book = write("book.md", '<span data-odds="tries(3) > 2"></span>')
    run("cite", book, *options)
    assert ">44.4%<" in book.read_text()
    write("rolls.csv", "result,count\nfalse,7500\ntrue,2500\n")
    run("verify", "tries(2) > 2", "rolls.csv", *options)
    run("verify", "tries(3) > 2", "rolls.csv", *options, status=1)


def test_verify_finds_a_slip_inside_a_rule(run, write):
    write("rolls.csv", "result,count\nfalse,26000\ntrue,10000\n")
    report = run("verify", "check(0)", "rolls.csv", "--set", "check(skill, tn=8) = 2d6 + skill >= tn", status=1).stdout
    assert "check(skill, tn=8) = 2d6 + skill > tn" in report


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def gap(n): return n", "has no mechanics"),
        ("import nothing_by_this_name", "cannot load mine.py"),
        ("from exactdice import mechanic\n@mechanic\ndef gap(n):\n    return 1 // (n - 3)", "mine.py, line 4"),
        ("from exactdice import mechanic\n@mechanic\ndef gap(n):\n    return n / 2", "in gap(n=3): 1.5 is a float"),
        ("from exactdice import mechanic\n@mechanic\ndef count(n):\n    return n", "needs another name"),
    ],
)
def test_faults_in_a_file_of_mechanics(run, write, code, message):
    assert message in run("odds", "gap(3)", "--use", write("mine.py", code), status=2).stderr


def test_no_file_loads_code_or_is_written_over(run, write):
    write("mine.py", MINE)
    write("card.toml", 'use = ["mine.py"]\ntitle = "Card"\n[[table]]\ncell = "tries(2) > 2"\n')
    assert "thinking" not in run("sheet", "card.toml", status=2).output
    run("odds", "tries(2)", "--use", "mine.py", "--format", "text", "-o", "mine.py", status=2)


def test_mechanics_from_python(write):
    @mechanic
    def spread(dice: Pool):
        return dice.highest() - dice.lowest()

    @mechanic
    def best(left):
        return d(6).map(lambda face: face if left == 1 else max(face, best(left - 1).mean()))

    @mechanic
    def turn(me, you):
        return False if me <= 0 else ~turn(you - (d(2) - 1), me)

    assert spread(pool(3, 6)).mean() == evaluate("spread(3d6)", spread=spread).mean() == Fraction(35, 12)
    assert best(3).mean() == Fraction(14, 3)
    assert turn(1, 1).chance() == Fraction(2, 3)  # a half, and a quarter of starting again
    assert "2,50.0%" in table(lambda s: d(s) > 1, {"s": [2, 4]}).render("csv")
    card = write("card.toml", 'title = "Card"\n[[table]]\ncell = "turn(1, 1)"\n')
    assert "66.7%" in str(sheet(card, {"turn": turn}))
    (cited,) = update_citations(write("book.md", '<span data-odds="turn(1, 1)"></span>'), params={"turn": turn})
    assert cited.new == "66.7%"


@pytest.mark.parametrize(
    ("body", "mean"),
    [  # d6! is 4 or 5 one time in six each, and otherwise 7 or more as often: 0, 1 or 3 dice
        ("a = d6! in if a < 4 then 0 else dice(min(a - 4, 3))", Fraction(7, 2) * 4 / 6),
        ("a = d6!, n = min(a - 4, 3) in if a < 4 then 0 else dice(n) + n", Fraction(9, 2) * 4 / 6),
        ("a = d6!, b = a + 2 in if b < 6 then 0 else dice(min(a - 4, 3))", Fraction(7, 2) * 4 / 6),
        ("a = d6! in a >= 4 and dice(min(a - 4, 3)) > 0", Fraction(2, 6)),
    ],
)
def test_a_rule_is_not_called_with_what_a_test_of_an_exploding_roll_rules_out(body, mean):
    assert evaluate(f"let dice(n) = if n == 0 then 0 else d6 + dice(n - 1), {body}").mean() == mean


def test_a_test_may_decide_two_reads_of_an_exploding_roll_after_a_call():
    rule = "dice(n) = if n == 0 then 0 else d6 + dice(n - 1)"
    assert evaluate(f"let {rule}, a = d6! in a + a >= dice(1)").chance() == Fraction(2 + 4 + 4 * 6, 36)


def test_a_rule_with_no_end_is_refused_beside_an_unread_name_that_has_a_fault():
    names = "down(n) = if n == 0 then 0 else down(n - 1), unread = (let a = d6! in a * a)"
    with pytest.raises(DiceError, match="ever new states"):
        evaluate(f"let {names} in if d2 > 2 then unread + unread else down(-1)")
