"""A pool: dice rolled together, before anything is read off them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from math import floor, prod
from typing import Any, TypeGuard, TypeVar

from exactdice import limits
from exactdice.combinatorics.sums import sharings
from exactdice.dice import costs, crossing, hands, joint, kept, modifiers, parts, stages, uneven
from exactdice.dice.agreement import identity
from exactdice.dice.conditions import Spec, condition
from exactdice.dice.distribution import Distribution, as_roll, certain, d, finite, mapped, mixture, needs_cap
from exactdice.dice.groups import kept_total
from exactdice.dice.outcomes import Number, Outcome, checked, number, order, whole_number
from exactdice.dice.parts import Countless, Die, Part, Together
from exactdice.dice.queries import Asks, Cut, Cuts, Query, Sift, Sifts, View, answer, has_sifts, is_against, window
from exactdice.dice.readable import Readable
from exactdice.dice.records import fields_of
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, UnboundedError
from exactdice.limits import budgeted

T = TypeVar("T")
Cases = Sequence[tuple[Fraction, "Pool"]]  # each with its chance


class Pool(Readable):
    """Make one with `pool(4, 6)`, and mix dice with `+`. Modifiers give a new pool; the other methods read it.

    >>> (pool(2, 6) + pool(1, 8)).highest().mean()
    Fraction(179, 32)
    """

    __slots__ = ("cuts", "part")

    cases: Cases = ()  # the pools that it is one of, if they are best asked one by one

    def __init__(self, part: Part, cuts: Cuts = ()) -> None:
        self.part, self.cuts = part, cuts  # the dice as rolled, and the cuts still to be made

    @budgeted
    def __add__(self, other: "Pool") -> "Pool":
        if not isinstance(other, Pool):
            raise DiceError("only a pool can join a pool; to add a number, take .total() first")
        pools = _terms(self) + _terms(other)
        if any(one.cuts for one in pools):
            return Joined(pools)
        return Pool(parts.together(self.part, other.part))

    def cut(self, cut: Cut | Sift) -> Any:
        if goes_die_by_die(cut, self):
            return Pool(parts.only(self.part, cut.by))
        return Pool(self.part, (*self.cuts, cut))

    def field(self, name: str) -> "Pool":
        """Dice or cards whose faces are records, each showing just one field.

        >>> pool(2, [{"hit": 1, "edge": 0}, {"hit": 0, "edge": 2}]).field("edge").highest()
        Distribution({0: 1, 2: 3})
        """

        def change(die: Die) -> Die:
            return Die(die.faces.field(name), None if die.fresh is None else die.fresh.field(name))

        if len(self.cuts) == 1 and _draws(self):  # it is all one whether the cards change before they are drawn
            return Pool(parts.each_die(self.part, change), self.cuts)
        return self._each(change)

    def reroll(self, *faces: Spec, until_clear: bool = False) -> "Pool":
        """Roll again each die that shows any of `faces`: once, or until it shows none of them.

        >>> pool(2, 6).reroll("<=2").total().mean()
        Fraction(25, 3)
        """
        tests = [condition(spec) for spec in faces]
        test = tests[0] if len(tests) == 1 else lambda face: any(test(face) for test in tests)
        return self._each(lambda die: modifiers.reroll(die, test, until_clear))

    def clamp(self, lowest: Number | None = None, highest: Number | None = None) -> "Pool":
        """Count any die beyond an end as that end.

        >>> pool(1, 4).clamp(lowest=3).total()
        Distribution({3: 3, 4: 1})
        """
        ends = [None if end is None else number(checked(end)) for end in (lowest, highest)]
        if self.cuts and not has_sifts(self.cuts):  # the dice stay in their order, so it can come before any keep
            return Pool(Pool(self.part).clamp(*ends).part, self.cuts)
        return self._each(lambda die: modifiers.clamp(die, *ends))

    def explode(
        self, on: Spec | None = None, *, compound: bool = False, penetrate: bool = False, cap: int | None = None
    ) -> "Pool":
        """Roll another die for each that shows its top face, or a face `on`; without end, or up to `cap` times.

        Extra dice join the pool, unless `compound` adds them to the die that earned them. `penetrate` takes 1 off each.

        >>> pool(1, 2).explode(cap=1).total()
        Distribution({1: 2, 3: 1, 4: 1})
        """
        trigger = None if on is None else condition(on)
        if cap is not None:
            cap = whole_number(cap, "a cap", 0)
        apart = bool(self.cuts)  # each case of a keep has its own die, but they may all explode alike
        return self._each(lambda die: modifiers.explode(die, trigger, compound, penetrate, cap, apart))

    @budgeted
    def ask(self, query: Query) -> Roll:
        cuts = self.cuts + query.cuts
        if has_sifts(cuts):
            if cases := _for_each_rival(self):
                return ask_each(cases, query)
            return mapped(crossed([(self, query)]), lambda answers: answers[0])
        if query.asks is Asks.SIZE:
            return Pool(parts.each_die(self.part, lambda die: Die(certain(1), None)), cuts).total()
        if query.asks is not Asks.TOTAL:
            return joint.finite_answer(self.part, query._replace(cuts=cuts))
        if not cuts:
            return parts.total(self.part, query.score)
        if fixed := parts.fixed_dice(self.part):  # the usual case
            return kept_total(parts.by_faces(fixed), window(cuts, sum(count for count, _ in fixed)), query.score)
        return uneven.kept_total(self.part, cuts, query.score)

    @budgeted
    def _each(self, change: Callable[[Die], Part]) -> "Pool":
        return Pool(parts.each_die(uncut(self), change))

    def __repr__(self) -> str:
        return "<Pool>"


class Rolled(Pool):
    """Dice that show fixed faces: one roll of a pool, or a deck. `shown` has how many show each, ascending."""

    __slots__ = ("_key", "fresh", "is_numbered", "shown")

    def __init__(self, shown: dict[Outcome, int], fresh: Roll | None = None) -> None:
        self.shown, self.fresh, self.cuts = shown, fresh, ()
        self.is_numbered = all(type(face) is int for face in shown)  # so that no fold need put its faces in order
        self._key = tuple(map(identity, shown)), tuple(shown.values()), fresh

    @property
    def part(self) -> Part:  # type: ignore[override]  # made on demand, since most questions need none
        return Together(tuple((count, Die(certain(face), self.fresh)) for face, count in self.shown.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Rolled, (self.shown, self.fresh)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rolled) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __add__(self, other: Pool) -> Pool:
        if not (isinstance(other, Rolled) and self.is_numbered and other.is_numbered and self.fresh == other.fresh):
            return super().__add__(other)
        return Rolled(dict(sorted((Counter(self.shown) + Counter(other.shown)).items())), self.fresh)

    def cut(self, cut: Cut | Sift) -> Any:
        rival = cut.by if is_against(cut) else _NO_DICE  # type: ignore[union-attr]
        if isinstance(cut, Sift) and cut.sifts is Sifts.CANCEL and self._has_faces_of(rival):
            return Rolled(dict(Counter(self.shown) - Counter(rival.shown)), self.fresh)
        if not (self.is_numbered and isinstance(rival, Rolled) and rival.is_numbered):
            return Pool(self.part, (cut,))
        return Rolled(stages.left_of(self.shown, cut, rival.shown), self.fresh)

    def _has_faces_of(self, other: Pool) -> bool:
        """As a deck has those of a hand from it. They then need not be made to agree, whatever they are."""
        return isinstance(other, Rolled) and set(map(identity, other.shown)).issubset(self._key[0])

    def field(self, name: str) -> Pool:
        values = Counter[Outcome]()
        for face, count in self.shown.items():
            if name not in fields_of(face) or type(value := getattr(face, name)) not in (int, str):
                return super().field(name)
            values[value] += count
        if len(set(map(type, values))) != 1:
            return super().field(name)
        return Rolled(dict(sorted(values.items())), None if self.fresh is None else self.fresh.field(name))

    def ask(self, query: Query) -> Roll:
        if query.cuts or not (self.is_numbered or query.asks in (Asks.SIZE, Asks.LARGEST_SET)):
            return super().ask(query)
        return certain(answer(query, self.shown))


_NO_DICE = Rolled({})


class Joined(Pool):
    """Pools that are rolled together, of which some have cuts pending, as in `{6d6kh4 + 6d8kh4}`.

    One fold can follow them all. But where the cuts leave few rolls beside many other dice, a list of those is quicker.
    """

    def __init__(self, pools: tuple[Pool, ...], cuts: Cuts = ()) -> None:
        self.pools, self.cuts = pools, cuts

    @cached_property
    def part(self) -> Part:  # type: ignore[override]
        return parts.together(*map(uncut, self.pools))

    def cut(self, cut: Cut | Sift) -> Any:
        if goes_die_by_die(cut, self):
            return Joined(tuple(one.cut(cut) for one in self.pools))
        if self.cuts or not isinstance(cut, Cut):
            return Joined(self.pools, (*self.cuts, cut))
        pools = tuple(_without_needless_cuts(one, cut) for one in self.pools)
        if any(one.cuts for one in pools):
            return Joined(pools, (cut,))
        return Pool(parts.together(*[one.part for one in pools]), (cut,))

    def clamp(self, lowest: Number | None = None, highest: Number | None = None) -> Pool:
        if has_sifts(self.cuts):
            return super().clamp(lowest, highest)
        return Joined(tuple(one.clamp(lowest, highest) for one in self.pools), self.cuts)

    @budgeted
    def ask(self, query: Query) -> Roll:
        if query.cuts and not self.cuts:
            first, *others = query.cuts
            found: Roll = self.cut(first).ask(query._replace(cuts=tuple(others)))
            return found
        if has_sifts(self.cuts + query.cuts):  # a list would save no fold
            return (self.folded() or Pool(self.part, self.cuts)).ask(query)
        return self.by_quickest(lambda dice: dice.ask(query))

    def by_quickest(self, work: Callable[[Pool], T]) -> T:
        """Do some work on the same dice as a plain Pool: by one fold, or else by a list."""
        if folded := self.folded():
            with suppress(DiceError):
                return limits.attempted(lambda: work(folded), self._listing())
        return work(Pool(self.part, self.cuts))

    def folded(self) -> Pool | None:
        """As the first pool, which the others join in the course of a fold. None if a list looks quicker."""
        if any(one.cases or isinstance(one, Joined) for one in self.pools):  # each of its rolls would take a fold
            return None
        if not all(parts.is_finite(one.part) for one in self.pools):
            return None
        folding = costs.following_pools(_dice_read(self.pools))
        if folding.steps >= self._listing().steps or not limits.fits(folding):
            return None
        first, *others = self.pools
        return Pool(first.part, (*first.cuts, *[Sift(Sifts.JOINED, other) for other in others], *self.cuts))

    def _listing(self) -> limits.Cost:
        return costs.listing_hands(prod(most_rolls(one) for one in self.pools if one.cuts))


def goes_die_by_die(cut: Cut | Sift, dice: Pool) -> TypeGuard[Sift]:
    """Whether a die passes or not by itself, so that the cut can be made at once on each part."""
    return isinstance(cut, Sift) and cut.sifts is Sifts.ONLY and not dice.cuts


def _without_needless_cuts(dice: Pool, then: Cut) -> Pool:
    """For dice that join a pool which is `then` kept from. Cuts that take none that it could keep make no difference.

    But they may be what spares a list of many hands.
    """
    if type(dice) is not Pool or not then.keeps or has_sifts(dice.cuts):
        return dice
    if parts.is_finite(dice.part) and hands.most_hands(dice.part) > 1:
        return dice
    fixed = parts.fixed_dice(dice.part)
    size = then.dice if fixed is None else sum(count for count, _ in fixed)  # what spares so many spares any number
    spare_the_end = all(cut.keeps == (cut.highest == then.highest) for cut in dice.cuts)
    if spare_the_end and window(dice.cuts, size).keep >= min(then.dice, size):
        return Pool(dice.part)
    return dice


def _terms(dice: Pool) -> tuple[Pool, ...]:
    return dice.pools if isinstance(dice, Joined) and not dice.cuts else (dice,)


def ask_each(cases: Cases, query: Query) -> Roll:
    limits.charge(costs.keeping_hands(len(cases)))
    return mixture((chance, case.ask(query)) for chance, case in limits.dearest_first(cases))


def _for_each_rival(dice: Pool) -> Cases:
    """The same dice against each case of a pool that they are read against, if one has cases."""
    for place, cut in enumerate(dice.cuts):
        if is_against(cut) and (rivals := cut.by.cases):
            before, after = dice.cuts[:place], dice.cuts[place + 1 :]
            return [(chance, Pool(dice.part, (*before, cut._replace(by=rival), *after))) for chance, rival in rivals]
    return ()


def crossed(
    asked: Sequence[tuple[View | Pool, Query]],
    named: Mapping[Hashable, Pool] | None = None,
    deck_of: Callable[[Hashable], Hashable] = lambda name: name,
) -> Distribution:
    """The joint answers to queries on views of the `named` pools. Any pool met with no name is a roll of its own.

    Hands whose names have the same `deck_of` are dealt together, so that no card is in two of them.
    """
    sources: dict[Hashable, View] = {}
    settled: dict[Hashable, Pool] = {}  # all views of a joined pool must take it in the same way

    def resolved(dice: View | Pool, place: Hashable) -> View:
        """A pool with no name is known by its place in the pool that it sifts."""
        if isinstance(dice, Pool):
            name, pool, more = place, dice, ()
        else:
            name, more = dice
            pool = (named or {}).get(name, name)
        if isinstance(pool, Joined):
            if name not in settled:
                settled[name] = pool.folded() or pool
            pool = settled[name]
        draws = _draws(pool)
        sources[name] = View(pool.part, draws)
        cuts = [*pool.cuts[len(draws) :], *more]
        for i, cut in enumerate(cuts):
            if is_against(cut):
                cuts[i] = cut._replace(by=resolved(cut.by, cut.by if isinstance(cut.by, Rolled) else (name, i)))
        return View(name, tuple(cuts))

    views = []
    for place, (dice, query) in enumerate(asked):
        if isinstance(dice, Pool):
            dice = Pool(dice.part, dice.cuts + query.cuts)
        else:
            dice = dice._replace(cuts=dice.cuts + query.cuts)
        views.append((resolved(dice, place), query._replace(cuts=())))
    return crossing.joint(sources, views, list(map(deck_of, sources)))


def _draws(dice: Pool) -> Cuts:
    return tuple(cut for cut in dice.cuts[:1] if isinstance(cut, Sift) and cut.sifts is Sifts.DRAW)


def drawn_from(hand: Pool) -> tuple[int, Counter[Any]] | None:
    """Its size, and how many there are of each card, ascending. None unless it is all that a known deck dealt."""
    match hand.cuts:
        case [Sift(sifts=Sifts.DRAW, by=size)] if (dice := parts.fixed_dice(hand.part)) is not None:
            cards = Counter[Any]()
            for copies, die in dice:  # cards that differ can be alike in the one field that they show
                cards[finite(die.faces).outcomes()[0]] += copies
            return size, Counter({card: cards[card] for card in sorted(cards, key=order)})
    return None


def uncut(dice: Pool) -> Part:
    """The same dice with no cut pending, as cases of what the cuts can leave."""
    if not dice.cuts:
        return dice.part
    if _is_one_die(plain := Pool(dice.part, dice.cuts)):
        return Die(plain.total(), fresh_die(dice))
    if (found := kept.as_part(dice.part, dice.cuts)) is not None:
        return found
    fresh = fresh_die(dice)
    die = cache(lambda face: Die(certain(face), fresh))  # one for each face, which a modifier changes once
    try:
        return parts.either(
            (chance, Together(tuple((count, die(face)) for face, count in shown.items())))
            for chance, shown in _faces_shown(dice)
        )
    except UnboundedError:
        raise needs_cap("joining or changing what is left of an exploding pool") from None


def _is_one_die(dice: Pool) -> bool:
    """Whether the cuts are sure to leave just one, which shows a number."""
    if has_sifts(dice.cuts) or not parts.is_numeric(dice.part):
        return False
    return dice.size() == certain(1)


def number_of_dice(count: Outcome) -> int:
    dice = whole_number(count, "the number of dice", 0)
    limits.allow(dice, limits.DICE, "dice", "this pool")
    return dice


def pool(count: int | Roll, die: int | Roll | Sequence[Any]) -> Pool:
    """`count` like dice. `die` is a number of sides, a list of faces or any roll; `count` may be a roll too.

    >>> pool(4, [-1, 0, 1]).total().probability(4)
    Fraction(1, 81)
    """
    if isinstance(die, int):
        faces: Roll = d(die)
    elif isinstance(die, list | tuple | range):
        faces = Distribution(die)
    else:
        faces = as_roll(die)

    each = Die(faces, faces)
    if not isinstance(count, Roll):
        return Pool(Together(((number_of_dice(count), each),)))
    if count.open_ends:
        if count.at_least(0) < 1 or (whole := floor(count)) != count:
            raise DiceError("the number of dice must be a whole number, 0 or more; put floor or max(..., 0) around it")
        return Pool(Countless(whole, each))
    limits.charge(costs.numbers_of_dice(len(finite(count).weight_of), finite(count).total_weight.bit_length()))
    sizes = count.listing().chances
    return Pool(parts.either((chance, Together(((number_of_dice(dice), each),))) for dice, chance in sizes.items()))


def subtotals(values: Sequence[Roll | Outcome]) -> Pool:
    """A pool in which each roll or fixed value stands as one die."""
    if set(map(type, values)) == {int}:
        return Rolled(dict(sorted(Counter[Any](values).items())))
    return Pool(parts.together(*[Die(as_roll(value), None) for value in values]))


def rolls_of(dice: Pool) -> Iterator[tuple[Fraction, Rolled]]:
    """Every sorted roll of a pool, with its chance, as a pool of dice that show fixed faces."""
    if isinstance(dice, Rolled):
        yield Fraction(1), dice
        return
    fresh = fresh_die(dice)
    for chance, shown in _faces_shown(dice):
        yield chance, Rolled(shown, fresh)


def fresh_die(dice: Pool) -> Roll | None:
    """Among mixed dice a face does not tell which die it is on."""
    kinds = {die.fresh for one in _terms(dice) for die in parts.dice_of(one.part)}
    if len(kinds) > 1:  # the cuts may leave none of a kind, though it takes a list to tell
        kinds = {die.fresh for die in parts.dice_of(dice.part)}
    return kinds.pop() if len(kinds) == 1 else None


def _faces_shown(dice: Pool) -> Iterator[tuple[Fraction, Counter[Outcome]]]:
    match _terms(dice):
        case [Rolled(is_numbered=True) as held, more] if parts.is_numeric(more.part):
            for chance, shown in _faces_shown(more):  # a hand and the cards that join it need no fold together
                yield chance, Counter(dict(sorted((shown + Counter(held.shown)).items())))
            return
    match drawn_from(dice):
        case (1, cards):
            limits.charge(costs.fixing_rolls(len(cards)))
            size = cards.total()
            yield from ((Fraction(copies, size), Counter([card])) for card, copies in cards.items())
            return
    rolls: dict[tuple[Outcome, ...], Fraction] = dice.apply(tuple).probabilities()
    limits.charge(costs.fixing_rolls(len(rolls)))
    for faces, chance in rolls.items():
        yield chance, Counter(faces)


def most_rolls(dice: Pool) -> int:
    """A bound on how many `rolls_of` gives."""
    faces = {face for die in parts.dice_of(dice.part) for face in finite(die.faces).weight_of}
    return sharings(_most_dice(dice), max(len(faces), 1))


def _most_dice(dice: Pool) -> int:
    return int(max(finite(dice.size()).weight_of))


def _dice_read(pools: Sequence[Pool]) -> list[int]:
    """How many of each a fold deals. Only the kept ones count, if every cut keeps the highest, where it starts."""
    sizes = [_most_dice(Pool(one.part)) for one in pools]
    firsts = [one.cuts[0] for one in pools if one.cuts]
    if not all(isinstance(cut, Cut) and cut.keeps and cut.highest for cut in firsts):
        return sizes
    return [window(one.cuts[:1], size).keep for one, size in zip(pools, sizes, strict=True)]
