"""What the evaluator's own work takes, in steps of about a microsecond. The rolls in it are charged for themselves."""

from math import prod

from exactdice.combinatorics.costs import VAST, product_steps
from exactdice.limits import Cost, scaled

LETS = "trying every case of these lets"


def trying_cases(cases: int, nodes: int, rounds: int) -> Cost:
    """The body is walked once for each case. The `let` itself will come round so many times."""
    steps = cases * (5 + 2 * nodes)
    return Cost(LETS, steps, ahead=rounds * steps, is_loop=True)


def merging_cases(cases: int) -> Cost:
    return Cost(LETS, cases)


def ranking(rolls: int, edges: int, places: int, bits: int) -> Cost:
    """About what it takes. Each roll falls on, between or beyond the edges and the rolls before it."""
    ways = prod(2 * (edges + before) + 1 for before in range(rolls))
    return Cost(LETS, min(ways, VAST) * (80 + places * product_steps(bits)))


def named_cases(cases: int) -> Cost:
    """About what it takes to try the cases of several names, with the upkeep of the innermost `let`."""
    return Cost(LETS, 25 * cases)


def rolling_in_advance() -> Cost:
    """What a roll is worth that may never be read."""
    return Cost(LETS, 100_000)


def parting_an_endless_roll() -> Cost:
    """What its zones are worth, before it is unrolled instead."""
    return Cost(LETS, 30_000)


def ranking_endless_rolls() -> Cost:
    """What it is worth, since the rates of their series multiply and the cost shows only as it goes."""
    return Cost(LETS, scaled(10_000_000))


def listing_a_pool(rolls: int, contests: int) -> Cost:
    """About what it takes to list a named pool. Each contest with other dice is then a fold of its own per roll."""
    return Cost(LETS, (500 + 1500 * contests) * rolls)


def sighted_cases(cases: int) -> Cost:
    """With dice that have no name, a body has few shortcuts."""
    return Cost(LETS, 100 * cases)


def calling_a_game() -> Cost:
    return Cost("this game", 100)


def calling_a_rule(nodes: int) -> Cost:
    return Cost("calling this rule", 20 + nodes)


def taking_steps(nodes: int) -> Cost:
    """For a state of a rule that repeats, by the nodes that had no shortcut. Few walk the whole of a body."""
    return Cost("calling this rule", 10 + 15 * nodes)


def listing_arguments(cases: int) -> Cost:
    return Cost("trying every value of these arguments", 4 * cases, 400 * cases)
