"""What the body of a `let` reads of its name, so that no more of the roll than that is ever listed.

`as_pool` says, throughout, whether what surrounds a node wants its dice rather than their total. A chain is a run of
`let`s, each the body of the one before.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import add
from typing import Any, NamedTuple

from exactdice.mechanics import Takes
from exactdice.notation.syntax import (
    Arithmetic,
    Braces,
    Call,
    Count,
    Cutting,
    Face,
    Field,
    If,
    Inside,
    Let,
    Modified,
    Name,
    Node,
    Rule,
    RuleCall,
    Sealed,
    Test,
)

_MOST_VISITS = 200  # to the bodies of rules, in a search through `let`s


class Renaming(Let):
    """A `let` around one read, so that the read can be put ahead of its place."""


class Uses(NamedTuple):
    """`reads` has a node for each read, such as `r`, `r.sun` or `highest(r)`; or None where it takes every die."""

    reads: list[Node | None]
    later: frozenset[str]  # the keys that the rest of its chain binds
    once: bool  # the name itself is read at most once
    in_place: bool  # and no question that a later pool must answer needs its value first
    others: set[str]  # the keys of the other pools in its questions
    hung_on: set[str]  # and of all that decides what those ask, which may include its own

    @property
    def pool(self) -> bool:
        return _read_dice(self.reads)

    @property
    def has_fields(self) -> bool:
        return any(isinstance(read, Field) for read in self.reads)


class Question(NamedTuple):
    """A node that takes named pools, perhaps through cuts, to one value. `settings` are the other values in it.

    `rivals` are the pools in it that have no name, and `draws` its draws from named pools.
    """

    keys: list[str]
    settings: list[Node]
    rivals: list[Node]
    draws: list[Node]

    @property
    def unnamed(self) -> list[Node]:
        return self.rivals + self.draws

    def joined(self, other: "Question") -> "Question":
        return Question(*map(add, self, other))


def uses_of(let: Let, as_pool: bool) -> Uses:
    if as_pool not in let.uses:
        chain = list(chain_of(let.body))
        later = frozenset(inner.key for inner in chain)
        reads = _Search(let.key, let.body.free() | later).all_reads(let.body, as_pool)
        once = len(reads) < 2
        in_place = once and not any(_asks_after(uses_of(inner, as_pool), let.key) for inner in chain[::-1])
        if None in reads:
            seen = _Search(let.key, let.body.free() | later, through_lets=True).all_reads(let.body, as_pool)
            reads = reads if None in seen or not seen else seen
        let.uses[as_pool] = Uses(reads, later, once, in_place, *_keys_beside(let.key, list(filter(None, reads))))
    found: Uses = let.uses[as_pool]
    return found


def _keys_beside(key: str, reads: list[Node]) -> tuple[set[str], set[str]]:
    questions = list(filter(None, map(question, reads)))
    others = {other for asked in questions for other in asked.keys} - {key}
    hung_on = {other for read in reads for other in read.free()} - {key}
    hung_on |= {other for asked in questions for setting in asked.settings for other in setting.free()}
    return others, hung_on


def pools_taken(rule: Rule, as_pool: bool) -> frozenset[str]:
    """The keys of the parameters whose single dice matter."""
    found = set()
    for slot in rule.slots:
        search = _Search(slot.key, rule.body.free())
        if _read_dice(list(search.in_rule(rule, as_pool))):
            found.add(slot.key)
    return frozenset(found)


def _read_dice(reads: list[Node | None]) -> bool:
    """Whether single dice matter, or only the total."""
    return any(not isinstance(read, Name | Field) for read in reads)


def chain_of(node: Node) -> Iterator[Let]:
    while isinstance(node, Let):
        yield node
        node = node.body


def inside_lets(node: Node, passed: Sequence[Let], kind: type[Let] = Renaming) -> Node:
    """With those of the `let`s on the way to it that it needs."""
    for let in reversed(passed):
        if let.key in node.free():
            node = kind(let.name, let.key, let.value, node).over(node)
    return node


def _asks_after(uses: Uses, key: str) -> bool:
    return not uses.in_place and any(read and key in read.free() for read in uses.reads)


class _Search:
    """For the reads of one key. `known` has the keys that are bound by the end of its chain.

    With `through_lets`, a `let` that only renames the pool or cuts it, as a rule's parameter does, is seen through: the
    reads of its name count as reads of the pool. Each is given inside the `let`s on the way to it that it needs.
    """

    def __init__(self, key: str, known: frozenset[str], through_lets: bool = False) -> None:
        self.known, self.through_lets = known, through_lets
        self.keys = [key]  # and those of the `let`s that are being seen through
        self._passed: list[Let] = []
        self._visits = Counter[Any]()
        self._rolled: list[Node] = []  # the rivals and draws, as often as they may be rolled
        self._apart = set[Node]()  # those that a `let` rolls apart from this pool, and may sight by itself

    def all_reads(self, body: Node, as_pool: bool) -> list[Node | None]:
        """Dice with no name are sighted as one roll, so if any may be rolled again, every die is needed."""
        reads = list(self.reads(body, as_pool))
        if len(set(self._rolled)) < len(self._rolled):
            return [None] * len(reads)
        return reads

    def reads(self, node: Node, as_pool: bool) -> Iterator[Node | None]:
        if node.free().isdisjoint(self.keys):
            return
        if isinstance(node, Field) and isinstance(node.record, Name):
            yield None if as_pool else self._placed(node)
        elif isinstance(node, Braces) and len(node.items) == 1:
            for term in node.terms():
                yield from self.reads(term, as_pool)
        elif isinstance(node, Modified | Call) and (counts := counted_apart(node)):
            yield from self.reads(counts, False)
        elif (asked := question(node)) and (times := self._times(asked)) and (read := self._placed(node)):
            yield from [None if as_pool and _gives_dice(node) else read] * times
            yield from self._beside(asked)
        elif isinstance(node, Name) and self.through_lets:  # a `let` on the way mixes in dice of its own
            yield None
        elif isinstance(node, RuleCall) and not node.rule.circle:
            yield from self.reads(node.as_lets, as_pool)
        elif isinstance(node, Inside):
            yield from self._in_body(node.body, as_pool, self.reads(node.body, as_pool))
        elif isinstance(node, Let) and self.through_lets:
            yield from self._through(node, as_pool)
        else:
            yield from self._in_children(node, as_pool)

    def _times(self, asked: Question) -> int:
        return sum(map(asked.keys.count, self.keys))

    def _beside(self, asked: Question) -> Iterator[Node | None]:
        """The reads in its settings and rivals."""
        self._rolled += asked.unnamed
        for setting in asked.settings:
            yield from self.reads(setting, setting in asked.rivals)

    def _twice(self, search: Iterator[Node | None]) -> list[Node | None]:
        before, reads = len(self._rolled), list(search)
        self._rolled += self._rolled[before:]
        return reads + reads

    def _in_children(self, node: Node, as_pool: bool) -> Iterator[Node | None]:
        pools = wanted_as_pools(node, as_pool)
        for child in node.children():
            if is_taken_whole(node, child):  # it must then be fixed, which counting it twice makes it
                yield from self._twice(self.reads(child, child in pools))
            else:
                yield from self.reads(child, child in pools)
        if isinstance(node, RuleCall) and not node.rule.captured.isdisjoint(self.keys):
            yield from self._twice(self._in_body(node.rule, as_pool, self.in_rule(node.rule, as_pool)))

    def in_rule(self, rule: Rule, as_pool: bool) -> Iterator[Node | None]:
        """Of a rule that repeats. Its parameters are bound afresh in each state, so no `let` passed stands for them."""
        passed = self._passed
        self._passed = [let for let in passed if let.key in rule.captured or let.key in self.keys]
        yield from self.reads(rule.body, as_pool)
        for slot in rule.slots:
            if slot.default:
                yield from self.reads(slot.default, slot.key in rule.pools.get(as_pool, ()))
        self._passed = passed

    def _in_body(self, body: Node, as_pool: bool, reads: Iterator[Node | None]) -> Iterator[Node | None]:
        """A third visit to a rule tells nothing that two have not, unless the `let`s on the way count."""
        self._visits[body, as_pool] += 1
        if self._visits[body, as_pool] <= 2 or (self.through_lets and not isinstance(body, Rule) and self._is_short()):
            yield from reads
        elif self.through_lets and (self._passed or not isinstance(body, Rule)):
            yield None

    def _is_short(self) -> bool:
        return self._visits.total() < _MOST_VISITS

    def _through(self, let: Let, as_pool: bool) -> Iterator[Node | None]:
        wants_dice = uses_of(let, as_pool).pool
        asked = question(let.value) if wants_dice and _gives_dice(let.value) else None
        keys, passed = self.keys, self._passed
        if asked and self._times(asked):
            yield from self._beside(asked)
            self.keys = [*keys, let.key]
        else:
            self._apart.update(asked.unnamed if asked else ())
            yield from self.reads(let.value, wants_dice)
        if let.key not in self.known or len(self.keys) > 1:
            self._passed = [*passed, let]
        yield from self.reads(let.body, as_pool)
        self.keys, self._passed = keys, passed

    def _placed(self, read: Node) -> Node | None:
        """A read in a form that can be put by the end of the chain, if there is one."""
        read = inside_lets(read, self._passed)
        if isinstance(read, Renaming) and not ((asked := question(read)) and self._apart.isdisjoint(asked.unnamed)):
            return None
        return read if read.free() <= self.known else None


def counted_apart(node: Modified | Call) -> Node | None:
    """`{r + 2d10}cs>=8` as `r cs>=8 + 2d10cs>=8`, so that the rolls of a named or a cut pool need not be listed."""
    if not node.apart:
        counts: list[Node] = []
        match node:
            case Modified(pool=pool, modifiers=[Count() as count]):
                counts = [Modified(term, [count]).over(node) for term in _joined(pool, count.tests)]
            case Call(function=function, arguments=[pool, *tests], names=names) if function.counts:
                counts = [Call(function, [term, *tests], names).over(node) for term in _joined(pool, tests)]
        node.apart = (Arithmetic(counts, ("+",) * (len(counts) - 1)).over(node) if counts else None,)
    return node.apart[0]


def _joined(pool: Node, tests: Sequence[Node]) -> Sequence[Node]:
    """The pools that are joined in braces, if they are best counted apart.

    Each die counts by itself. But a rolled target is one roll for all of them, so it must be a number or a name.
    """
    if not isinstance(pool, Braces) or len(pool.items) > 1 or len(terms := pool.terms()) < 2:
        return []
    targets = [test.value if isinstance(test, Test) else test for test in tests]
    if all(isinstance(target, Name) or target.integer for target in targets) and any(map(_is_named_or_cut, terms)):
        return terms
    return []


def _is_named_or_cut(pool: Node) -> bool:
    if isinstance(pool, Modified):
        return isinstance(pool.modifiers[-1], Cutting)
    return isinstance(pool, Name)


def is_taken_whole(node: Node, child: Node) -> bool:
    """Whether a node takes all the odds of its child, and not one roll of it: as a face, or to sum it up."""
    if isinstance(node, Call):
        return node.function.is_summary and child is node.arguments[0]
    return isinstance(node, Sealed | Face)


def wanted_as_pools(node: Node, as_pool: bool) -> list[Node]:
    match node:
        case Let():
            wanted = {node.body: as_pool, node.value: uses_of(node, as_pool).pool}
            return [child for child in wanted if wanted[child]]
        case If() if as_pool:
            return [node.then, node.otherwise]
        case Field() if as_pool:
            return [node.record]
        case RuleCall():
            return [argument for key, argument in node.given.items() if key in node.rule.pools.get(as_pool, ())]
        case Modified():
            return [node.pool]
        case Call():
            return [argument for parameter, argument in node.bound() if parameter.takes is Takes.POOL]
    return []


def _gives_dice(node: Node) -> bool:
    if isinstance(node, Modified):
        return not isinstance(node.modifiers[-1], Count)
    return not isinstance(node, Call) or node.function.gives_dice


def question(node: Node) -> Question | None:
    if isinstance(node, Name):
        return Question([node.key], [], [], [])
    if isinstance(node, Renaming):
        return _renamed(node)
    found, inside = Question([], [], [], []), list[Node]()
    if isinstance(node, Modified) and all(isinstance(modifier, Cutting | Count) for modifier in node.modifiers):
        inside.append(node.pool)
        found.settings.extend(setting for modifier in node.modifiers for setting in modifier.settings())
    elif isinstance(node, Braces) and len(node.items) == 1:
        inside += node.terms()
    elif isinstance(node, Call) and node.function.one_query:
        if node.function.random:
            found.draws.append(node)
        for parameter, argument in node.bound():
            if parameter.takes is Takes.POOL:
                inside.append(argument)
            else:
                found.settings.append(argument.value if isinstance(argument, Test) else argument)
    for dice in inside:
        if not _gives_dice(_whole(dice)):
            return None
        found = found.joined(part_of_question(dice))
    return found if found.keys else None


def part_of_question(dice: Node) -> Question:
    """For a pool that a question reads, which is a rival unless it comes from named pools."""
    return question(_whole(dice)) or Question([], settings=[dice], rivals=[dice], draws=[])


def _whole(dice: Node) -> Node:
    return dice.record if isinstance(dice, Field) else dice


def _renamed(let: Renaming) -> Question | None:
    if not (inner := question(let.body.record if isinstance(let.body, Field) else let.body)):
        return None
    if let.key not in inner.keys:
        return inner._replace(settings=[let.value, *inner.settings])
    if not _gives_dice(let.value) or not (own := question(let.value)):
        return None
    found = own.joined(inner._replace(keys=[key for key in inner.keys if key != let.key]))
    if any(let.key in setting.free() for setting in inner.settings):  # and so they hang on its pools
        found.settings.append(let.value)
    return found
