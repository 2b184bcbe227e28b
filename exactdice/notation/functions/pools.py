"""Functions that read the single dice of a pool."""

from collections.abc import Callable, Mapping
from typing import Any

from exactdice.dice import decks
from exactdice.dice.conditions import Faces
from exactdice.dice.pool import Pool
from exactdice.dice.queries import Cut
from exactdice.dice.readable import Readable
from exactdice.dice.roll import Roll
from exactdice.mechanics import Argument, F, Misuse, Takes, function


def _query(words: str | Callable[..., str], takes: Mapping[str, Takes] | None = None, **more: Any) -> Callable[[F], F]:
    return function(words, takes={"pool": Takes.POOL, **(takes or {})}, one_query=True, **more)


def _of_two_rolls(name: str, arguments: Mapping[str, Argument]) -> Misuse | None:
    if "dice" not in arguments or not arguments["dice"].is_rolled:
        return None
    meant = {"lowest": "min", "highest": "max"}[name]
    advice = f"to compare rolls use {meant}(a, b), and to keep a rolled number of dice k{name[0]}(n)"
    return Misuse("dice", f"this is how many dice to take, so it cannot be a roll; {advice}")


def _end(name: str, opposite: str) -> Callable[[F], F]:
    def words(pool: str, dice: str = "die") -> str:
        return f"the {name} {dice} of {pool}"

    return _query(words, opposite=opposite, misuse=_of_two_rolls, one_die=Cut(True, name == "highest", 1))


@_end("highest", opposite="lowest")
def highest(pool: Readable, dice: int = 1) -> Roll:
    return pool.highest(dice)


@_end("lowest", opposite="highest")
def lowest(pool: Readable, dice: int = 1) -> Roll:
    return pool.lowest(dice)


@_query("die number {place} from the top of {pool}")
def nth(pool: Readable, place: int) -> Roll:
    return pool.nth(place)


def _count_in_words(pool: str, successes: str, failures: str = "") -> str:
    words = f"the number of dice in {pool} showing {successes}"
    if failures:
        words += f", less those showing {failures}"
    return words


@_query(
    _count_in_words, takes={"successes": Takes.CONDITION, "failures": Takes.CONDITION}, counts=True, by_conditions=True
)
def count(pool: Readable, successes: Faces, failures: Faces | None = None) -> Roll:
    return pool.count(successes, failures)


@_query("the number of dice in {pool}", by_conditions=True)
def size(pool: Readable) -> Roll:
    return pool.size()


@_query("the most dice alike in {pool}")
def largest_set(pool: Readable) -> Roll:
    return pool.largest_set()


@_query("the most consecutive faces in {pool}")
def longest_run(pool: Readable) -> Roll:
    return pool.longest_run()


@_query("the number of faces that show {size} or more times in {pool}")
def sets(pool: Readable, size: int = 2) -> Roll:
    return pool.sets(size)


@_query("the number of pairs in which {pool} beats {other}, paired from the highest", takes={"other": Takes.POOL})
def wins(pool: Readable, other: Readable) -> Roll:
    return pool.wins(other)


@_query("the dice of {pool} showing {faces}", takes={"faces": Takes.CONDITION}, gives_dice=True, by_conditions=True)
def only(pool: Readable, faces: Faces) -> Readable:
    return pool.only(faces)


@_query("one die of each face in {pool}", gives_dice=True)
def unique(pool: Readable) -> Readable:
    return pool.unique()


@_query("the dice of {pool} left when each of {other} cancels a match", takes={"other": Takes.POOL}, gives_dice=True)
def cancel(pool: Readable, other: Readable) -> Readable:
    return pool.cancel(other)


@_query("a hand of {count} drawn from {deck}", takes={"deck": Takes.POOL}, random=True, gives_dice=True)
def draw(count: int, deck: Pool) -> Pool:
    return decks.draw(count, deck)
