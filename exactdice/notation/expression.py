"""An expression that has been read and checked, and its answer."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from exactdice import limits
from exactdice.dice.distribution import Distribution, as_roll
from exactdice.dice.records import fields_of
from exactdice.dice.roll import Roll
from exactdice.dice.scales import Word
from exactdice.errors import NeverEnds, UnboundedError
from exactdice.mechanics import Measure
from exactdice.notation import checks, evaluator, measure, memo, notes, results, step, unread, wording
from exactdice.notation.plain import plain_roll
from exactdice.notation.rule_notes import shared_in_circles
from exactdice.notation.syntax import Compare, Field, Literal, Name, NewRecord, Node, RuleCall

if TYPE_CHECKING:
    from exactdice.dice.expansion import Value
    from exactdice.notation.values import Names


class Answer(NamedTuple):
    """A fixed value or a roll, and notes on what its figures rest on."""

    value: Value
    caveats: tuple[str, ...] = ()

    @property
    def roll(self) -> Roll:
        return as_roll(self.value)


class Expression:
    """`written` is its tree as typed, and `tree` has its definitions bound around it.

    Expressions `shared_by` the same thing share their work, for as long as they draw on one budget.
    """

    def __init__(self, written: Node, tree: Node, shared_by: object) -> None:
        self.written, self.tree, self.shared_by = written, tree, shared_by
        self.text = written.source.text

    def answer(self, values: Mapping[str, Any] | None = None) -> Answer:
        """`values` gives the environment's varying names."""
        names = dict(values or {})
        try:
            with limits.Budget() as budget:
                if self.written.source.only_dice:  # no label is in it, and nothing comes round twice
                    if self.tree is self.written and (roll := plain_roll(self.text)) is not None:
                        return Answer(roll)
                    working = evaluator.Evaluator(step.NO_WORDS)
                    budget.when_long(partial(self._rehearse, names, working))
                    return Answer(step.Step(working, names).value(self.tree))
                words = self.words
                if labels := [word for word in names.values() if type(word) is str]:
                    words = words._replace(labels={*words.labels, *labels})
                shared = budget.paid.setdefault((self.shared_by, words.unread), memo.Memo())
                working = evaluator.Evaluator(words, shared)
                budget.when_long(partial(self._rehearse, names, working), usual=shared.most_steps)
                whole = step.Step(working, names)
                value = whole.conditioned(self.tree)
                shared.most_steps = max(shared.most_steps, budget.spent)
                return Answer(self._in_written_order(value), self.caveats(results.Result(value, whole.trace)))
        except NeverEnds as error:
            raise NeverEnds(
                ". ".join([str(error), *shared_in_circles(self.tree.walk(), checks.lets_in(self.tree))])
            ) from None
        except UnboundedError as error:
            raise UnboundedError(str(error) + notes.capped(self.tree)) from None

    def _rehearse(self, names: Names, working: evaluator.Evaluator, allowed: float, so_far: float) -> bool:
        from exactdice.notation.rehearsal import rehearse  # most runs never get so far

        return rehearse(self.tree, names, working, allowed, so_far)

    def caveats(self, result: results.Result) -> tuple[str, ...]:
        """Of the notes on the results of calls, those on a whole one, or on a field that this reads or gives."""
        if not result.trace.caveats:
            return ()
        outcome = result.value.outcomes()[0] if isinstance(result.value, Distribution) else result.value
        return tuple(note for field, note in result.trace.caveats if fields_of(outcome) or field in self._fields)

    @cached_property
    def _nodes(self) -> list[Node]:
        return list(self.tree.walk())

    @cached_property
    def _fields(self) -> set[str]:
        return {"", *[node.name for node in self._nodes if isinstance(node, Field)]}

    @cached_property
    def words(self) -> step.Words:
        """The labels are in the order written."""
        nodes = self._nodes
        compared = {side for node in nodes if isinstance(node, Compare) for side in (node.left, node.right)}
        given = [node.value for node in nodes if isinstance(node, Literal) and node not in compared]
        given += [x for value in given if isinstance(value, Distribution) for x in value.weight_of]
        fields = {name for node in nodes if isinstance(node, NewRecord) for name in node.fields}
        return step.Words(
            dict.fromkeys(word for word in given if type(word) is str), fields, unread.unread_fields(nodes)
        )

    def _in_written_order(self, value: Value) -> Value:
        """Plain labels have no order of their own, and the order in which they were typed lists them best."""
        if not self.words.labels or not isinstance(value, Distribution):
            return value
        plain_words = {outcome for outcome in value.weight_of if type(outcome) is str}
        words = tuple(word for word in self.words.labels if word in plain_words)
        if not words:
            return value
        ranked = {word: Word(words, place) for place, word in enumerate(words)}
        return value.map(lambda outcome: ranked.get(outcome, outcome))

    @cached_property
    def is_roll(self) -> bool:
        """Whether any dice bear on it, other than through summaries."""
        return bool(checks.rolls_in(self.tree, checks.lets_in(self.tree)))

    @cached_property
    def measure(self) -> Measure:
        """What a fixed value of it is."""
        return measure.measure(self.tree, checks.lets_in(self.tree))

    def names(self) -> set[str]:
        """The names from outside that it reads, directly or through definitions."""
        return {node.name for node in self._nodes if isinstance(node, Name | RuleCall) and node.key == node.name}

    def reading(self) -> str:
        """How it was read, in words."""
        with limits.Budget():
            return wording.in_words(self.written, self.tree)

    def notes(self) -> list[str]:
        """Where another common reading of the text would give different odds."""
        return notes.other_readings(self.tree)
