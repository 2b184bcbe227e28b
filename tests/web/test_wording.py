"""The package's messages name the options of the command line, and the page has none."""

import ast
import re
from pathlib import Path

import exactdice
from page.problems import reworded

PACKAGE = Path(exactdice.__file__).parent
UNREACHED = """
    cli/ cite/ project/names project/settings render/fonts render/formats reports/goals reports/tuning
    sheets/library verify/code verify/check
"""


def texts(tree):
    """Every string but the docstrings, with an X for each value that it takes."""
    for node in ast.iter_child_nodes(tree):
        match node:
            case ast.Expr(value=ast.Constant()):
                pass
            case ast.JoinedStr(values=parts):
                yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in parts)
            case ast.Constant(value=str(text)):
                yield text
            case _:
                yield from texts(node)


def messages():
    for path in sorted(PACKAGE.rglob("*.py")):
        if not path.relative_to(PACKAGE).as_posix().startswith(tuple(UNREACHED.split())):
            yield from (text for text in texts(ast.parse(path.read_text("utf-8"))) if re.search(r"--[a-z]{2}", text))


def test_no_message_sends_a_visitor_to_an_option():
    found = list(messages())
    assert len(found) > 30
    left = [message for message in map(reworded, found) if re.search(r"--[a-z]{2}", message)]
    assert [message for message in left if "--bleed" not in message] == []  # the form cannot ask for that clash
