"""What Roll20 does to a macro before it rolls: attributes, then queries, with HTML entities decoded after each."""

import html
import re

from exactdice import limits
from exactdice.dialects.chat import Chat
from exactdice.dialects.macro import Blank, Macro, Text, without_blanks
from exactdice.dialects.values import Values, expanded, name_of
from exactdice.errors import no_such
from exactdice.notation.scanner import DEEPEST

CHAT = Chat(
    rolling=re.compile(r"/(?:roll|r|gmroll|gr)(?![a-z])", re.IGNORECASE),
    talking=re.compile(r"/(?:em|me|emas|w|ooc|desc|as|direct|fx|talktomyself)\b", re.IGNORECASE),
    other_commands="is a command for an API script, or one that Roll20 lacks; give the roll alone",
    template=re.compile(r"&\{template:|\{\{[^{}=\n]{1,60}=(?![0-9]+\s*[,}])"),
    nests=True,
)

_ATTRIBUTE = re.compile(r"@\{([^{}]+)\}")
_QUERY = re.compile(r"\?\{([^}]++)\}")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,10});", re.IGNORECASE)
_CALL = re.compile(r"%\{[^{}]*\}|(?<![^\s\[(+*/-])#[^\W\d][\w-]*")
_FLAG = re.compile(r"&\{(?:tracker(?::[-+])?|noerror)\}", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\\n")  # as the buttons of character sheets write one
_NUMBER = re.compile(r"[-+]?[0-9]+")


def filled(macro: Macro, text: Text, values: Values) -> Text:
    text = expanded(text, _ATTRIBUTE, _Attributes(macro, values).filling)
    text = text.replaced(_CALL, lambda found: _call(macro, found[0]))
    queries = _Queries(macro, values)
    for _ in range(DEEPEST):
        text = queries.answered(text).replaced(_ENTITY, lambda found: without_blanks(html.unescape(found[0])))
        if not _QUERY.search(text.chars):
            return text.replaced(_FLAG, lambda _: " ").replaced(_LINE_BREAK, lambda _: "\n")
    raise limits.too_deep()


def _call(macro: Macro, spelled: str) -> str:
    kind = "an ability" if spelled.startswith("%") else "another macro"
    refusal = f"{macro.quoted(spelled)} calls {kind}, whose text is not here; paste that text in its place"
    return macro.marked(Blank(spelled, refusal=refusal))


class _Attributes:
    def __init__(self, macro: Macro, values: Values) -> None:
        self.macro, self.values = macro, values
        self.owners: dict[str, str] = {}  # whose attribute each short name has filled

    def filling(self, text: Text, found: re.Match[str]) -> str:
        """@{Ann|hp|max} is ann_hp_max; or just hp_max, as long as that does not stand for anyone else's too."""
        parts = found[1].split("|")
        owner, full = "", name_of(found[1])
        if len(parts) > 1 and [part.lower() for part in parts[1:]] != ["max"]:
            owner = parts.pop(0).lower()
        if owner == "target" and len(parts) > 1 and parts[1].lower() != "max":
            owner += "|" + parts.pop(0).lower()
        short = name_of("|".join(parts))
        if owner == "selected":
            owner = ""
        if self.values.knows(full) and full != short:
            return self.values.filling(self.macro, found[0], full)
        if owner and not self.values.knows(short):
            return self.values.filling(self.macro, found[0], full)
        if self.owners.setdefault(short, owner) != owner:
            problem = f"{short} could be the attribute of either of two characters"
            advice = "give each its own value, with the character's name first, as in --set target_ac=15"
            raise text.error(f"{problem}; {advice}", found.start())
        return self.values.filling(self.macro, found[0], short)


class _Queries:
    def __init__(self, macro: Macro, values: Values) -> None:
        self.macro, self.values = macro, values
        self.answers: dict[str, str] = {}  # each prompt is asked once

    def answered(self, text: Text) -> Text:
        def answer(found: re.Match[str]) -> str:
            prompt, *options = found[1].split("|")
            if prompt not in self.answers:
                self.answers[prompt] = self._answer(prompt, options, text.part(*found.span()))
            return self.answers[prompt]

        return text.replaced(_QUERY, answer)

    def _answer(self, prompt: str, options: list[str], query: Text) -> str:
        prompt = self.macro.spelled(prompt).strip()
        spelled, name = f"?{{{prompt}}}", name_of(prompt)
        if len(options) > 1:
            return self._chosen(spelled, name, options, query)
        if self.values.knows(name) or not "".join(options).strip():
            return self.values.filling(self.macro, spelled, name)
        self.values.defaulted.add(name)
        default = f"{self.macro.quoted(spelled)} takes its default, {self.macro.quoted(options[0])}"
        self.macro.note(f"{default}; --set {name}=VALUE gives another.")
        return options[0]

    def _chosen(self, spelled: str, name: str, options: list[str], query: Text) -> str:
        """From a drop-down, whose options are each a value, or a label and a value."""
        choices: dict[str, str] = {}
        for option in options:
            label, comma, value = option.partition(",")
            choices.setdefault(self.macro.spelled(label).strip(), (value if comma else label).strip())
        shown = self.macro.quoted(spelled)
        if not self.values.knows(name):
            self.values.defaulted.add(name)
            first, labels = next(iter(choices)), self.macro.quoted(", ".join(choices))
            self.macro.note(
                f'{shown} takes its first choice, "{self.macro.quoted(first)}"; --set {name}=CHOICE '
                f"takes another of: {labels}."
            )
            return choices[first]
        answer = self.values.filling(self.macro, spelled, name)
        if name not in self.values.given:
            if any(_NUMBER.fullmatch(label) and label != value for label, value in choices.items()):
                problem = f"the choices of {shown} are numbers that stand for other values, so it cannot vary"
                raise query.error(f"{problem}; choose one with --set {name}=CHOICE")
            return answer
        for label, value in choices.items():
            if label.lower() == answer.lower():
                return value
        if answer not in choices.values():
            if not re.search("[0-9]", answer):
                raise query.error(f"for {shown}, {no_such('choice', answer, choices)}")
            self.macro.note(f"{self.macro.quoted(answer)} is not among the choices of {shown}, and is put in as it is.")
        return answer
