"""Binding definitions around the trees that read them, so that a name is one roll throughout an expression."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from exactdice.dice.outcomes import checked
from exactdice.dice.pool import Pool
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, no_such
from exactdice.mechanics import Functions
from exactdice.notation import checks, circles
from exactdice.notation.memo import mark_shared
from exactdice.notation.name_parser import Headed
from exactdice.notation.parser import parse, parse_rule
from exactdice.notation.rewrites import Rewrite, offer, parses
from exactdice.notation.syntax import (
    Call,
    Declared,
    Definition,
    Let,
    Literal,
    Name,
    Node,
    Rule,
    RuleCall,
    Sealed,
    Slot,
    Source,
    spelling,
)

Changed = Mapping[str, str]  # the keys that a call of a plain name changes, each with the key that it gets


def tree_of(name: str, value: Any, functions: Functions, defined: Mapping[str, Any]) -> Node:
    """A tree of its own for a definition, which is notation, a rule, a tree, a roll, a pool or a fixed value."""
    if type(value) is str:
        return parse(value, functions, defined, name)
    if isinstance(value, Headed):
        return parse_rule(value, functions, defined)
    if isinstance(value, Node):
        return value.copied()
    if not isinstance(value, Roll | Pool):
        value = checked(value)
    return Literal(value).at(Source(name), 0, len(name))


class Linker:
    """`varying` names get their values later. `unlisted` ones work, but no message suggests them."""

    def __init__(
        self, definitions: Mapping[str, Any], functions: Functions, varying: Collection[str], unlisted: Collection[str]
    ) -> None:
        self.definitions, self.functions, self.varying, self.unlisted = definitions, functions, varying, unlisted
        self.unlinked: dict[str, Node] = {}  # by key, the rules and values of `let`s, as they were parsed
        self.rules: dict[Any, Rule] = {}
        self.captured: dict[Any, frozenset[str]] = {}  # what each rule is so far known to read from outside
        self._scopes: dict[Any, _Scope] = {}

    def linked(self, text: str, written: Node) -> tuple[Node, Node]:
        """The tree of a text as it is written; and that inside the definitions that it reads, and checked.

        What a rule reads is needed while its own body is linked, if it calls itself. So linking starts from nothing
        read, and is done again until that settles.
        """
        before = set(self.rules)
        try:
            while True:
                written = self.scope({}).prepared(written)
                tree = self.scope({}).closed(written)
                found = {name: rule.reads() for name, rule in self.rules.items()}
                if all(found[name] == rule.captured for name, rule in self.rules.items()):
                    break
                self.captured |= found
                self._forget()
                before, written = set(), parse(text, self.functions, self.definitions)
        except BaseException:
            self._forget()
            raise
        circles.mark([rule for name, rule in self.rules.items() if name not in before])
        checks.check(tree, self.varying)
        if self.varying:
            mark_shared(tree)
        return written, tree

    def _forget(self) -> None:
        self.rules, self._scopes = {}, {}

    def scope(self, changed: Changed) -> "_Scope":
        if (key := frozenset(changed.items())) not in self._scopes:
            self._scopes[key] = _Scope(self, changed)
        return self._scopes[key]

    def parsed(self, key: str) -> Node:
        """A fresh tree of a definition, or of what a `let` binds."""
        if key in self.unlinked:
            return self.unlinked[key].copied()
        return self.opened(tree_of(key, self.definitions[key], self.functions, self.definitions))

    def opened(self, tree: Node) -> Node:
        """The tree of one text, without the rules that it declares, which are kept by their keys."""
        if not isinstance(tree, Declared):
            return tree
        nodes = list(tree.walk())
        called = {node.key for node in nodes if isinstance(node, RuleCall)}
        read = {node.key for node in nodes if isinstance(node, Name)}
        for let in reversed(nodes):
            if isinstance(let, Let):
                self.unlinked[let.key] = let.value.copied()
                if let.key in called and let.key not in read:  # its value may read names that only the calls give
                    let.value, let.only_called = Literal(0).over(let.value), True
        self.unlinked |= {rule.key: rule for rule in tree.rules}
        return tree.body

    def rests_on(self, key: str) -> dict[str, str]:
        """The keys that a plain name reads, directly or through other names and rules, with how each is spelt."""
        found: dict[str, str] = {}
        waiting, inner = [key], set[str]()
        while waiting:
            if (key := waiting.pop()) not in self.unlinked and key not in self.definitions:
                continue
            for node in self.parsed(key).walk():
                if isinstance(node, Let | Slot):
                    inner.add(node.key)
                elif isinstance(node, Name | RuleCall) and node.key not in found:
                    found[node.key] = node.name
                    waiting.append(node.key)
        return {key: name for key, name in found.items() if key not in inner}


class _Scope:
    """The definitions and rules as they are with some names changed. For an expression itself, none is."""

    def __init__(self, linker: Linker, changed: Changed) -> None:
        self.linker, self.changed = linker, changed
        self._trees: dict[str, Node | None] = {}  # None while a definition is being linked
        self._sealed: dict[str, list[str]] = {}  # the rolls that each definition with a `given` makes for itself

    def prepared(self, tree: Node) -> Node:
        """Check the names in one text, find its rules, and give each summary its own roll of the definitions."""
        tree = self.linker.opened(tree)
        nodes = list(tree.walk())
        own_names = [node.name for node in nodes if isinstance(node, Let | Name) and node.key != node.name]
        for node in nodes:
            if isinstance(node, Name):
                self._look_up(node, own_names)
        for node in nodes:
            if isinstance(node, RuleCall):
                node.rule = self._called(node)
                checks.check_rule_call(node)
        for node in reversed(nodes):
            if isinstance(node, Call) and node.function.is_summary and node.arguments:
                node.arguments[0] = self.closed(node.arguments[0])
        return tree

    def _look_up(self, node: Name, own_names: list[str]) -> None:
        linker = self.linker
        if node.key in self.changed:
            node.rekey(self.changed[node.key])
        elif self._is_rule(node.key):
            raise node.error(f"{node.name} is a rule, so it needs brackets: {self._rule(node.key).form}")
        elif node.is_outside and node.name not in linker.definitions and node.name not in linker.varying:
            raise node.error(self._unknown(node, own_names))

    def _unknown(self, node: Name, own_names: list[str]) -> str:
        linker, name, as_label = self.linker, node.name, f'put it in quotes if it is a label: "{node.text}"'
        if advice := counted_dice(name, node):
            return f'there is no name "{name}"; ' + advice
        if name in linker.functions:
            return f"{name} is a function, of the form {linker.functions[name].form}; {as_label}"
        known = [
            one for one in (*linker.definitions, *sorted(linker.varying), *own_names) if one not in linker.unlisted
        ]
        problem = no_such("name", name, [one for one in known if one != name]).rstrip(".")
        return f"{problem}. Give it a value (let {name} = 3 in ..., or --set {name}=3), or {as_label}"

    def _is_rule(self, key: str) -> bool:
        return isinstance(self.linker.unlinked.get(key), Rule) or isinstance(self.linker.definitions.get(key), Headed)

    def _called(self, call: RuleCall) -> Rule:
        linker = self.linker
        if self._is_rule(call.key):
            return self._rule(call.key)
        if call.key in self.changed or call.key in linker.varying:  # a value, which is the same however often called
            body = self.prepared(Name(call.name, call.key).over(call))
            rule = Rule(call.name, call.key, [], body).over(call)
            rule.captured = body.free()
            return rule
        if call.key in linker.unlinked or call.key in linker.definitions:
            return self._plain(call)
        if call.key != call.name:
            raise call.error(f"{call.name} is an argument, which is rolled once, so it cannot be called")
        own = [spelling(key) for key in (*linker.unlinked, *linker.definitions) if self._is_rule(key)]
        if call.name in own:
            raise call.error(f"{call.name} is not declared here; a rule must come before the names that call it")
        raise call.error(no_such("function", call.name, [*own, *linker.functions]))

    def _rule(self, key: str) -> Rule:
        linker, name = self.linker, (key, frozenset(self.changed.items()))
        if name not in linker.rules:
            rule = linker.parsed(key)
            assert isinstance(rule, Rule)
            linker.rules[name], rule.captured = rule, linker.captured.get(name, frozenset())
            self.prepared(rule)
            self._settle(name, rule)
        return linker.rules[name]

    def _plain(self, call: RuleCall) -> Rule:
        """A plain name as a rule, whose parameters are the names that the call changes."""
        linker, read = self.linker, self.linker.rests_on(call.key)
        for given, argument in zip(call.names, call.arguments, strict=True):
            if given is None:
                advice = f"{call.name}({next(iter(read.values()), 'bonus')}=2)"
                raise argument.error(f"{call.name} takes no arguments by place; name what to change, as in {advice}")
            if given not in read.values():
                problem = no_such("name in it called", given, read.values())
                raise argument.error(f"{call.name} does not read {given}: {problem}")
        keys = {given: f"{given}#{call.key}" for given in sorted(filter(None, call.names))}
        scope = linker.scope({**self.changed, **{key: keys[name] for key, name in read.items() if name in keys}})
        if (name := (call.key, frozenset(scope.changed.items()), *keys)) not in linker.rules:
            body = linker.parsed(call.key)
            slots = [Slot(given, key, None).over(body) for given, key in keys.items()]
            linker.rules[name] = rule = Rule(call.name, call.key, slots, body).over(body)
            rule.captured, rule.is_plain = linker.captured.get(name, frozenset()), True
            rule.body = scope.closed(scope.prepared(body))
            self._settle(name, rule)
        return linker.rules[name]

    def _settle(self, name: Any, rule: Rule) -> None:
        """Finish a rule whose body has been prepared."""
        if checks.closing_given(rule.body):
            rule.body = Sealed(rule.body).over(rule.body)
        if rule not in circles.called_from(rule):  # then what it reads is known at once
            rule.captured = self.linker.captured[name] = rule.reads()

    def _is_definition(self, key: str) -> bool:
        """A `let` counts as one where a name that it rests on is changed, since it must then be rolled again."""
        if key in self.linker.definitions:
            return True
        if not self.changed or key not in self.linker.unlinked:
            return False
        return not self.changed.keys().isdisjoint(self.linker.rests_on(key))

    def _definition(self, name: str) -> Node:
        if name not in self._trees:
            self._trees[name] = None
            self._trees[name] = self._linked_definition(name)
        if (tree := self._trees[name]) is None:
            raise DiceError(f"the definition of {spelling(name)} depends on itself")
        return tree

    def _linked_definition(self, name: str) -> Node:
        tree = self.prepared(self.linker.parsed(name))
        needed = self._needed(tree)
        if not checks.closing_given(tree):
            return tree
        inside = self.closed(tree)
        bindings = checks.lets_in(inside)
        self._sealed[name] = [other for other in needed if checks.rolls_in(self._definition(other), bindings)]
        return Sealed(inside).over(tree)

    def _needed(self, tree: Node) -> list[str]:
        """The definitions that `tree` reads, each after those that it reads itself."""
        found: dict[str, None] = {}

        def visit(node: Node) -> None:
            for name in sorted(filter(self._is_definition, node.free())):
                if name not in found:
                    visit(self._definition(name))
                    found[name] = None

        visit(tree)
        return list(found)

    def closed(self, tree: Node) -> Node:
        if not (needed := self._needed(tree)):
            return tree
        rolled = Counter(needed + [inner for name in needed for inner in self._sealed.get(name, [])])
        if twice := [name for name, times in rolled.items() if times > 1]:
            raise tree.error(
                f"{twice[0]} is read both inside and outside a definition with a given; put the given here instead"
            )
        for key in reversed(needed):
            tree = Definition(spelling(key), key, self._definition(key), tree).over(tree)
        return tree


def counted_dice(name: str, node: Node | None = None) -> str | None:
    """Advice for a name such as nd6."""
    found = re.fullmatch(r"([^\W\d]+)(d[0-9]+\w*)", name)
    if found and parses(bracketed := f"({found[1]}){found[2]}"):
        return "a name that counts dice goes in brackets: " + offer(Rewrite(bracketed), instead_of=node)
    return None
