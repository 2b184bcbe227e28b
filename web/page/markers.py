"""The marker that cites a figure, in each kind of manuscript."""

import re

from exactdice.cite.markdown import in_a_span
from exactdice.render.typeset.strings import string


def _attribute(text: str) -> str:
    """A bar would end the cell of a table. The notation's < and > stay readable, since they are in quotes."""
    return text.replace("&", "&amp;").replace('"', "&quot;").replace("|", "&#124;")


def markdown(subject: str, options: dict[str, str], figure: str) -> str:
    attributes = [f'data-{name}="{_attribute(value)}"' for name, value in {"odds": subject, **options}.items()]
    return f"<span {' '.join(attributes)}>{in_a_span(figure)}</span>"


def _for_latex(text: str) -> str:
    return re.sub(r"[%&#$]", r"\\\g<0>", text)


def _stays_text(text: str) -> bool:
    """Whether TeX would find no command in it, and no end to the marker. A label in a roll can hold anything."""
    found = 1
    while found:
        text, found = re.subn(r"\{([^{}]*)\}", r" \1 ", text)
    return not re.search(r"[\\{}]|\^\^", text)


def latex(subject: str, options: dict[str, str]) -> str | None:
    if not all(map(_stays_text, [subject, *options.values()])):
        return None
    items = []
    for name, value in options.items():
        items.append(f"{name}={{{_for_latex(value)}}}" if name == "set" else f"{name}={value}")
    brackets = f"[{', '.join(items)}]" if items else ""
    return f"\\odds{brackets}{{{_for_latex(subject)}}}"


def typst(subject: str, options: dict[str, str]) -> str:
    arguments = [string(subject)]
    for name, value in options.items():
        arguments.append(f"{'values' if name == 'set' else name}: {string(value)}")
    return f"#odds({', '.join(arguments)})"
