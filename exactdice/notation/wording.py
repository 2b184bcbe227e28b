"""Syntax tree to plain words, so that a user can see how an expression was read."""

from exactdice.errors import listed
from exactdice.figures import plain
from exactdice.notation import syntax
from exactdice.notation.checks import is_random
from exactdice.notation.syntax import Modifier, Node

_COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "^": "to the power"}
_TESTS = {
    "==": "equals",
    "!=": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
}
_FACES = {
    "==": "{}",
    "in": "{}",
    "!=": "anything but {}",
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
}
_CUTS = {
    (True, True): "keeping the highest",
    (True, False): "keeping the lowest",
    (False, True): "dropping the highest",
    (False, False): "dropping the lowest",
}
_PREFIXES = {"-": "minus", "not": "not"}


def in_words(written: Node, tree: Node) -> str:
    where: dict[str, str] = {}
    for node in tree.walk():
        if isinstance(node, syntax.Definition):
            where.setdefault(node.name, f"{node.name} is {_part(node.value)}")
    for node in tree.walk():
        if isinstance(node, syntax.Rule) and node.is_plain:
            where.setdefault(node.name, f"{node.name} is {_part(node.body)}")
        elif isinstance(node, syntax.Rule):
            where[node.key] = f"{node.name}({', '.join(map(_slot, node.slots))}) is {_part(node.body)}"
    if not where:
        return _words(written)
    return f"{_words(written)}; where {listed(list(where.values()))}"


def _slot(slot: syntax.Slot) -> str:
    if slot.default:
        return f"{slot.name} = {_part(slot.default)} unless given"
    return slot.name


def _rule_call(call: syntax.RuleCall) -> str:
    words = call.name
    if call.rule.random:
        words = f"a fresh roll of {words}"
    given = [f"{slot.name} as {_part(call.given[slot.key])}" for slot in call.rule.slots if slot.key in call.given]
    if given:
        words += f" with {listed(given)}"
    return words


def _part(node: Node) -> str:
    """The words for a node, in brackets unless they cannot run into those around them."""
    match node:
        case syntax.Definition():
            return _part(node.body)
        case (
            syntax.Literal()
            | syntax.Name()
            | syntax.Dice()
            | syntax.Deck()
            | syntax.Test()
            | syntax.FaceSet()
            | syntax.NewRecord()
        ):
            return _words(node)
        case syntax.Prefix(symbol="-", operand=syntax.Literal()) | syntax.Field(record=syntax.Name()):
            return _words(node)
    return f"({_words(node)})"


def _part_unless(kind: type[Node], node: Node) -> str:
    """In some places one kind of node reads clearly with no brackets."""
    return _words(node) if isinstance(node, kind) else _part(node)


def _words(node: Node) -> str:
    match node:
        case syntax.Literal() if is_random(node):
            return "a roll given from Python"
        case syntax.Literal(value=str(label)):
            return f'"{label}"'
        case syntax.Literal(value=value):
            return plain(value)
        case syntax.Name(name=name):
            return name
        case syntax.Dice():
            return _dice(node)
        case syntax.Test(symbol=symbol, value=value):
            return _FACES[symbol].format(_part(value))
        case syntax.Deck(cards=cards):
            return f"a deck of [{', '.join(map(_cards, cards))}]"
        case syntax.FaceSet(faces=faces):
            return f"any of [{', '.join(map(_face, faces))}]"
        case syntax.Braces(items=[_]):
            return "a pool of " + listed([_part(term) for term in node.terms()])
        case syntax.Braces(items=items):
            return "the subtotals of " + listed([_part(item) for item in items])
        case syntax.Modified(pool=pool, modifiers=modifiers):
            steps = [_modifier(modifier, modifiers[:place]) for place, modifier in enumerate(modifiers)]
            return f"{_part_unless(syntax.Braces, pool)}, " + ", then ".join(steps)
        case syntax.Arithmetic(operands=[first, *rest], symbols=symbols):
            return _part(first) + "".join(f" {_OPERATORS[s]} {_part(x)}" for s, x in zip(symbols, rest, strict=True))
        case syntax.Prefix(symbol=symbol, operand=operand):
            return f"{_PREFIXES[symbol]} {_part(operand)}"
        case syntax.Compare(symbol=symbol, left=syntax.Dice() as dice, right=right) if dice.count.integer != 1:
            return f"the total of {_part(dice)} {_TESTS[symbol]} {_part(right)}"
        case syntax.Compare(symbol=symbol, left=left, right=right):
            return f"{_part(left)} {_TESTS[symbol]} {_part(right)}"
        case syntax.Logic(symbol=symbol, tests=tests):
            return f" {symbol} ".join(_part_unless(syntax.Compare, test) for test in tests)
        case syntax.If(test=test, then=then, otherwise=otherwise):
            return f"if {_words(test)} then {_part(then)}, otherwise {_part_unless(syntax.If, otherwise)}"
        case syntax.Definition(body=inside) | syntax.Sealed(inside=inside):
            return _words(inside)
        case syntax.Let(only_called=True, body=inside):
            return _words(inside)
        case syntax.RuleCall():
            return _rule_call(node)
        case syntax.Let(name=name, value=value, body=body):
            return f"with {name} as {_part(value)}: {_words(body)}"
        case syntax.Given(value=value, test=test):
            return f"{_part(value)}, given that {_words(test)}"
        case syntax.NewRecord(fields=fields, values=values):
            return f"({', '.join(f'{name}: {_part(value)}' for name, value in zip(fields, values, strict=True))})"
        case syntax.Field(record=record, name=name):
            return f"the {name} of {_part_unless(syntax.Call, record)}"
    assert isinstance(node, syntax.Call)
    if node.function.by_name:
        return node.function.words(**{parameter.name: _part(argument) for parameter, argument in node.bound()})
    return node.function.words(*map(_part, node.arguments))


def _dice(node: syntax.Dice) -> str:
    many, count = _part(node.count), node.count.integer
    if count is not None and count < len(_COUNTS):
        many = _COUNTS[count]
    elif isinstance(node.count, syntax.Dice):
        many = f"({many})"
    dice = "die" if count == 1 else "dice"
    if isinstance(node.sides, syntax.Literal | syntax.Name):
        return f"{many} {_words(node.sides)}-sided {dice}"
    if node.sides:
        return f"{many} {dice} with ({_words(node.sides)}) sides"
    if not node.faces:
        return f"{many} Fate {dice} (-1, 0 or +1)"
    return f"{many} {dice} with the faces [{', '.join(map(_face, node.faces))}]"


def _face(face: syntax.Face) -> str:
    words = _part(face.first)
    if face.last:
        words += f" to {_part(face.last)}"
    if face.weight:
        words += f" at weight {_part(face.weight)}"
    return words


def _cards(face: syntax.Face) -> str:
    words = _face(syntax.Face(face.first, face.last, None))
    if not face.weight:
        return words
    if isinstance(face.first, syntax.Literal) and not face.last:
        return f"{_part(face.weight)} of {words}"
    return f"{_part(face.weight)} each of {words}"


def _modifier(modifier: Modifier, earlier: list[Modifier]) -> str:
    amount = _part(modifier.amount) if modifier.amount else None
    faces = [_words(test) for test in modifier.tests]
    match modifier:
        case syntax.Cutting(keeps=keeps, highest=highest):
            return f"{_CUTS[keeps, highest]} {amount or 1}"
        case syntax.Reroll(until_clear=True):
            ruled_out = [_words(one.tests[0]) for one in earlier if isinstance(one, syntax.Reroll) and one.until_clear]
            if ruled_out:
                return " and of ".join([f"rerolling {faces[0]} until clear of that", *ruled_out])
            return f"rerolling {faces[0]} until clear"
        case syntax.Reroll():
            return f"rerolling {faces[0]} once"
        case syntax.Clamp(from_below=True):
            return f"counting each die as at least {amount}"
        case syntax.Clamp():
            return f"counting each die as at most {amount}"
        case syntax.Explosion():
            return f"exploding on {next(iter(faces), 'the top face')} ({_explosion(modifier, amount)})"
    return "counting the dice that show " + ", less those that show ".join(faces)


def _explosion(explosion: syntax.Explosion, cap: str | None) -> str:
    details = ["adding to the same die" if explosion.compounds else "adding dice to the pool"]
    if explosion.penetrates:
        details.append("each less 1")
    if explosion.once or cap == "1":
        details.append("capped at 1 extra roll a die")
    elif cap:
        details.append(f"capped at {cap} extra rolls a die")
    else:
        details.append("without limit")
    return ", ".join(details)
