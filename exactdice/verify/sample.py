"""What is kept of a simulator's rolls as they stream past: counts, and what followed what."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, islice
from math import log
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from exactdice.dice.outcomes import Outcome, whole_number
from exactdice.errors import DiceError
from exactdice.verify.expected import Expected

H = TypeVar("H", bound=Hashable)

KINDS = 16  # of outcome that the tests of order tell apart, so that a pair of them fits in a byte
_OPENING = 1000  # rolls, searched for again later to catch a generator that repeats itself
_MANY = 2000  # rolls in a batch, for a quicker way of counting to pay
_BATCH = 50_000
_STRANGERS = 6  # enough for three headings, and a count, a sum and an average
_ENOUGH = 200_000  # rolls to read on after an impossible one, to see what else might fit


class View(NamedTuple):
    """One way to look for a pattern: each roll beside the one `lag` later, with both coded by `table`."""

    lag: int
    table: bytes
    words: str


# A roll's code is 4 * its band of like outcomes + its place modulo 4. Bands show streaks and counters; the places
# show the alternating low bits of a poor generator, with odd beside odd so that pooling keeps them apart from even.
_BAND = bytes(code // 4 for code in range(256))
_PLACE = bytes((0, 2, 1, 3)[code % 4] for code in range(256))
VIEWS = (View(1, _BAND, "the one before"), View(2, _BAND, "the one two before"), View(1, _PLACE, "the one before"))


def _codes(chances: Sequence[float]) -> list[int]:
    """Each cell's code. Where there are more cells than bands, a cell joins the band that its middle falls in."""
    codes, start = [], 0.0
    for cell, chance in enumerate(chances):
        band = cell
        if len(chances) > KINDS:
            band = min(int(KINDS * (start + chance / 2)), KINDS - 1)
        codes.append(4 * band + cell % 4)
        start += chance
    return codes


def _counted(data: bytes) -> Mapping[int, int]:
    """How often each byte occurs. As the histogram of a grey picture, a long run is counted fifty times as fast."""
    if len(data) < _MANY:
        return Counter(data)
    try:
        from PIL import Image
    except ImportError:  # it has no build for a browser
        return Counter(data)
    histogram = Image.frombytes("L", (len(data), 1), data).histogram()
    return {byte: count for byte, count in enumerate(histogram) if count}


class Stranger(NamedTuple):
    """A roll that cannot happen. `place` counts the rolls before it."""

    outcome: Outcome
    place: int
    where: str


class Sample:
    def __init__(self, expected: Expected, ordered: bool, enough: int | None = None) -> None:
        self.expected, self.ordered, self.enough = expected, ordered, enough
        self.counts = Counter[Outcome]()
        self.rolls = 0
        self.impossible: tuple[Outcome, str] | None = None  # the first, and where it stands
        self.strangers: list[Stranger] = []  # the first few, if the rolls came one by one
        self.how: list[str] = []  # how the rolls were read
        self.pairs = [Counter[int]() for _ in VIEWS]
        self.repeats_after: int | None = None
        self._opening = self._recent = b""
        self._familiar: dict[Hashable, int] = {}  # items that have come before, by their place in `_meanings`
        self._meanings: list[Outcome] = []
        self._codes = _codes(expected.chances)
        self._chances = [0.0] * 4 * KINDS
        for code, chance in zip(self._codes, expected.chances, strict=True):
            self._chances[code] += chance

    @property
    def wanted(self) -> int:
        """How many rolls are worth gathering before they are added."""
        if self.enough:
            return min(self.enough - self.rolls, _BATCH)
        return _BATCH

    @property
    def settled(self) -> bool:
        """Whether no more rolls are wanted, or more could change nothing."""
        return self.rolls == self.enough or (self.impossible is not None and self.rolls >= _ENOUGH)

    def impossible_rolls(self) -> int:
        return sum(count for outcome, count in self.counts.items() if self.expected.cell(outcome) is None)

    def add_count(self, outcome: Outcome, count: int, where: str) -> None:
        if count:
            self.counts[outcome] += count
            self.rolls += count
            if self.impossible is None and self.expected.cell(outcome) is None:
                self.impossible = outcome, where

    def add_rolls(self, items: Sequence[H], meaning: Callable[[H], Any], where: Callable[[int], str]) -> None:
        """Rolls in order, each standing for `meaning(item)`. `where` places the item at an index."""
        if self.add_familiar(items):
            return
        if self.enough:
            items = items[: self.enough - self.rolls]
        counted = Counter(items)
        outcomes = {item: meaning(item) for item in counted}
        cells = {item: self.expected.cell(outcome) for item, outcome in outcomes.items()}
        if None in cells.values():
            strange = (index for index, item in enumerate(items) if cells[item] is None)
            for index in islice(strange, _STRANGERS - len(self.strangers)):
                self.strangers.append(Stranger(outcomes[items[index]], self.rolls + index, where(index)))
        first_stranger = self.strangers[0].where if self.strangers else ""
        for item, count in counted.items():
            self.add_count(outcomes[item], count, first_stranger)
        if self.ordered and self.impossible is None:
            codes = {item: self._codes[cell or 0] for item, cell in cells.items()}
            self._follow(bytes(map(codes.__getitem__, items)))
        for item, outcome in outcomes.items():
            if item not in self._familiar and cells[item] is not None and len(self._meanings) < 256:
                self._familiar[item] = len(self._meanings)
                self._meanings.append(outcome)

    def add_familiar(self, items: Sequence[Hashable]) -> bool:
        """Most batches of a long file hold only what has come before. Each roll is then looked up just once."""
        if not self._familiar or len(items) < _MANY or self.enough:
            return False
        try:
            places = bytes(itemgetter(*items)(self._familiar))
        except KeyError:
            return False
        for place, count in _counted(places).items():
            self.add_count(self._meanings[place], count, "")
        if self.ordered and self.impossible is None:
            codes = bytes(self._codes[self.expected.cell(outcome) or 0] for outcome in self._meanings)
            self._follow(places.translate(codes.ljust(256)))
        return True

    def _follow(self, codes: bytes) -> None:
        joined = self._recent + codes
        for view, pairs in zip(VIEWS, self.pairs, strict=True):
            coded = joined[max(0, len(self._recent) - view.lag) :].translate(view.table)
            if len(coded) > view.lag:  # as two long integers, every pair is packed into its byte by one sum
                packed = int.from_bytes(coded[: -view.lag]) * KINDS + int.from_bytes(coded[view.lag :])
                pairs.update(_counted(packed.to_bytes(len(coded) - view.lag)))
        self._opening += codes[: _OPENING - len(self._opening)]
        start = self.rolls - len(joined)
        if self.repeats_after is None and (needle := self._needle()):
            found = joined.find(needle, max(0, len(needle) - start))
            if found >= 0:
                self.repeats_after = start + found
        self._recent = joined[-_OPENING:]

    def _needle(self) -> bytes:
        """The first rolls, as many as make their coming round again by luck less likely than 1 in 10^30."""
        surprise = accumulate(-log(max(self._chances[code], 1e-3), 10) for code in self._opening)
        return self._opening[: next((i for i, total in enumerate(surprise, 1) if total > 30), 0)]


def gathered(rolls: Iterable[Any], expected: Expected, ordered: bool) -> Sample:
    """From Python's own values: rolls, or a mapping of outcome to count."""
    sample = Sample(expected, ordered and not isinstance(rolls, Mapping))
    if isinstance(rolls, Mapping):
        for value, count in rolls.items():
            sample.add_count(
                expected.adopt(value),
                whole_number(getattr(count, "item", lambda c=count: c)(), "a count", 0),
                f"the key {value!r}",
            )
        return sample
    if not isinstance(rolls, Iterable):
        raise DiceError(f"rolls are a list, a mapping of outcome to count, or a path, not {type(rolls).__name__}")
    source = iter(rolls)
    while not sample.settled and (batch := list(map(expected.adopt, islice(source, _BATCH)))):
        before = sample.rolls
        sample.add_rolls(batch, lambda outcome: outcome, lambda index: f"roll {before + index + 1}")  # noqa: B023
    return sample
