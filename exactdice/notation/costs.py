"""What the evaluator's own work takes, in steps of about a microsecond. The rolls in it are charged for themselves."""

from exactdice.limits import Cost

LETS = "trying every case of these lets"


def trying_cases(cases: int, nodes: int, rounds: int) -> Cost:
    """The body is walked once for each case. The `let` itself will come round so many times."""
    steps = cases * (5 + 2 * nodes)
    return Cost(LETS, steps, ahead=rounds * steps, is_loop=True)


def merging_cases(cases: int) -> Cost:
    return Cost(LETS, cases)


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
