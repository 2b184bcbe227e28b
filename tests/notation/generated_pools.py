"""Random expressions of sifted pools, decks, symbol dice and rules, each with a function that plays it die by die.

A part is its text and `play(roll, names)`. A pool plays as a sorted list, and a record as a Counter.
"""

import operator
from collections import Counter
from functools import partial

TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
DICE = {"d2": [1, 2], "d3": [1, 2, 3], "d{0,2,2}": [0, 2, 2], "dF": [-1, 0, 1]}
SYMBOLS = {
    "d{0, (a: 1), (b: 2)}": [{}, {"a": 1}, {"b": 2}],
    "d{(b: 1, a: -1), (c: 1)}": [{"a": -1, "b": 1}, {"c": 1}],
}
DECKS = {"deck{1..2: 2}": [1, 1, 2, 2], "deck{0, 2:2, 3}": [0, 2, 2, 3]}
CUTS = {
    "kh": lambda dice, n: dice[max(len(dice) - n, 0) :],
    "kl": lambda dice, n: dice[:n],
    "dh": lambda dice, n: dice[: max(len(dice) - n, 0)],
    "dl": lambda dice, n: dice[n:],
}
READS = {
    "highest": lambda dice: max(dice, default=0),
    "lowest": lambda dice: min(dice, default=0),
    "size": len,
    "largest_set": lambda dice: max(Counter(dice).values(), default=0),
    "sets": lambda dice: sum(count >= 2 for count in Counter(dice).values()),
}


def cancel(a, b):
    return sorted((Counter(a) - Counter(b)).elements())


def wins(a, b):
    return sum(x > y for x, y in zip(a[::-1], b[::-1], strict=False))


def applied(form, rule, *parts):
    """The part that is `rule` of other parts."""
    return form.format(*[text for text, _ in parts]), lambda *state: rule(*[play(*state) for _, play in parts])


def constant(value):
    return str(value), lambda roll, names: value


def named(name):
    return name, lambda roll, names: names[name]


class PoolGenerator:
    def __init__(self, rng):
        self.rng, self.made = rng, 0

    def expression(self):
        text, play = self.chain({}, 2)
        return text, lambda roll: play(roll, {})

    def name(self):
        self.made += 1
        return f"v{self.made}"

    def pick(self, scope, kind):
        names = [name for name in scope if scope[name] == kind]
        return self.rng.choice(names) if names else None

    def chain(self, scope, depth, more=None):
        """Some `let`s and then a number."""
        if (more := self.rng.randint(1, 4) if more is None else more) == 0:
            return applied("{} + 7 * {}", lambda a, b: a + 7 * b, self.number(scope, depth), self.number(scope, depth))
        name, kind = self.name(), self.rng.choice(["pool"] * 4 + ["number", "record", "rule", "rule"])
        if kind == "rule":
            return self.rule(name, scope, depth, more)
        (text, value), (rest, body) = getattr(self, kind)(scope, 1), self.chain(scope | {name: kind}, depth, more - 1)
        return f"let {name} = {text} in {rest}", lambda roll, names: body(roll, names | {name: value(roll, names)})

    def rule(self, name, scope, depth, more):
        kinds = self.rng.choice([("pool",), ("pool", "number"), ("number", "pool"), ("pool", "pool"), ()])
        slots = {self.name(): kind for kind in kinds}
        (text, inside), repeats = self.number(scope | slots, 2), self.rng.random() < 0.25
        head, passed = ", ".join(slots), "".join(f"{slot}, " for slot in slots)
        if repeats:  # the same twice over, by calling itself
            head, text = f"{passed}n=2", f"if n == 0 then 0 else {text} + {name}({passed}n - 1)"
        rest, body = self.chain(scope | {name: kinds}, depth, more - 1)

        def call(outer, roll, *arguments):
            names = outer | dict(zip(slots, arguments, strict=True))
            return sum(inside(roll, names) for _ in range(2 if repeats else 1))

        declared = f"let {name}({head}) = {text} in {rest}"
        return declared, lambda roll, names: body(roll, names | {name: partial(call, names)})

    def pool(self, scope, depth):
        rng, form = self.rng, self.rng.random()
        if (name := self.pick(scope, "pool")) and form < (0.5 if depth else 0.9):
            return named(name)
        if not depth or form < 0.7:
            return self.drawn() if rng.random() < 0.25 else self.dice(DICE, sorted)
        dice = self.pool(scope, depth - 1)
        match rng.choice(["cut", "only", "unique", "cancel", "cancel", "join", "join"]):
            case "cut":
                cut, n = rng.choice(list(CUTS)), rng.randint(1, 2)
                return applied(f"({{}}){cut}{n}", lambda faces: CUTS[cut](faces, n), dice)
            case "only":
                return applied("only({}, {})", lambda faces, test: list(filter(test, faces)), dice, self.test(scope))
            case "join":
                return applied("{{{} + {}}}", lambda a, b: sorted(a + b), dice, self.pool(scope, depth - 1))
            case "unique":
                return applied("unique({})", lambda faces: sorted(set(faces)), dice)
        return applied("cancel({}, {})", cancel, dice, self.pool(scope, depth - 1))

    def dice(self, kinds, gather):
        die, count = self.rng.choice(list(kinds)), self.rng.choice([0, 1, 2, 2, 2, 3])
        return f"{count}{die}", lambda roll, names: gather(roll(kinds[die]) for _ in range(count))

    def drawn(self):
        deck, count = self.rng.choice(list(DECKS)), self.rng.randint(0, 3)

        def play(roll, names):
            cards = list(DECKS[deck])
            return sorted(cards.pop(roll(range(len(cards)))) for _ in range(count))

        return f"draw({count}, {deck})", play

    def record(self, scope, depth):
        def total(faces):
            found = Counter()
            for face in faces:
                found.update(face)
            return found

        def less(a, b):
            return Counter({field: a[field] - b[field] for field in "abc"})

        if depth and self.rng.random() < 0.4:
            return applied("({} - {})", less, self.record(scope, 0), self.record(scope, 0))
        if name := self.pick(scope, "record"):
            return named(name)
        return applied("({} + (c: 0, b: 0, a: 0))", lambda found: found, self.dice(SYMBOLS, total))

    def test(self, scope):
        """A condition on a face."""
        rng, form = self.rng, self.rng.random()
        if form < 0.2:
            return "{0, 2..3}", lambda roll, names: lambda face: face in (0, 2, 3)
        if form < 0.6:
            read = rng.choice(["highest", "lowest"])
            edge = applied(read + "({})", READS[read], self.pool(scope, rng.choice([0, 0, 1])))
        else:
            edge = self.number(scope, rng.choice([0, 1]))
        symbol = rng.choice(list(TESTS))
        return applied(symbol + " {}", lambda value: lambda face: TESTS[symbol](face, value), edge)

    def number(self, scope, depth):
        rng = self.rng
        if not depth:
            return named(name) if (name := self.pick(scope, "number")) else constant(rng.randint(0, 3))
        rules = [name for name in scope if isinstance(scope[name], tuple)]
        if rules and rng.random() < 0.4:
            name = rng.choice(rules)
            parts = [getattr(self, kind)(scope, rng.choice([0, 0, 1])) for kind in scope[name]]
            text = f"{name}({', '.join(text for text, _ in parts)})"
            return text, lambda roll, names: names[name](roll, *[play(roll, names) for _, play in parts])
        dice, inner = partial(self.pool, scope, depth - 1), partial(self.number, scope, depth - 1)
        match rng.choice(["read", "read", "total", "wins", "count", "count", "sum", "if", "field", "let"]):
            case "read":
                read = rng.choice(list(READS))
                return applied(read + "({})", READS[read], dice())
            case "total":
                return applied("({} + 0)", sum, dice())
            case "wins":
                return applied("wins({}, {})", wins, dice(), dice())
            case "count":
                return applied("count({}, {})", lambda faces, test: sum(map(test, faces)), dice(), self.test(scope))
            case "sum":
                return applied("({} - {})", operator.sub, inner(), inner())
            case "let":
                text, play = self.chain(scope, depth - 1, 1)
                return f"({text})", play
            case "field" if self.pick(scope, "record"):
                field = rng.choice("abc")
                return applied("{}." + field, lambda found: found[field], self.record(scope, 1))
        (test, chooses), (then, first), (otherwise, second) = inner(), inner(), inner()
        text = f"(if {test} > 1 then {then} else {otherwise})"
        return text, lambda *state: first(*state) if chooses(*state) > 1 else second(*state)


class DealGenerator(PoolGenerator):
    """Hands from what other pools leave of a deck. Most are one deal, and the rest only look like one."""

    def expression(self):
        self.cards, self.hands = self.deck(), []
        first, text, plays = self.name(), "", {}
        for name in [first, *[self.name() for _ in range(self.rng.randint(0, 2))]]:
            hand, plays[name] = self.drawn()
            text += f"let {name} = {hand} in "
            self.hands.append(name)
        rest, body = self.chain(dict.fromkeys(self.hands, "pool"), 2, self.rng.choice([0, 0, 1]))

        def play(roll):
            names = {}
            for name, deal in plays.items():
                names[name] = deal(roll, names)
            return body(roll, names)

        return text + rest, play

    def deck(self):
        text, cards = self.rng.choice([("deck{1..3: 2}", [1, 1, 2, 2, 3, 3]), ("deck{0, 2:4, 3}", [0, 2, 2, 2, 2, 3])])
        return text, lambda roll, names: cards

    def dice(self, kinds, gather):
        if kinds is DICE and self.rng.random() < 0.5:
            return self.drawn()
        return super().dice(kinds, gather)

    def drawn(self):
        rng = self.rng
        rest = self.cards if rng.random() < 0.9 else self.deck()
        for hand in self.hands if rng.random() < 0.85 else rng.sample(self.hands, len(self.hands) // 2):
            taken = named(hand) if rng.random() < 0.95 else applied("{} kh1", lambda cards: cards[-1:], named(hand))
            rest = applied("cancel({}, {})", cancel, rest, taken)
        count = rng.choice([0, 1, 1, 2, 2] if len(self.hands) < 2 else [1])

        def play(roll, names):
            cards = list(rest[1](roll, names))
            return sorted(cards.pop(roll(range(len(cards)))) for _ in range(count))

        return f"draw({count}, {rest[0]})", play
