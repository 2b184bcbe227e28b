"""The steps of the build that need no browser. `web/e2e` tests the site that comes of them."""

import html
import re
from pathlib import Path

import pytest

from builder import ROOT, examples, reference
from builder.__main__ import main


def test_a_folder_that_is_no_earlier_site_is_left_alone(write):
    write("notes/campaign.md", "Chapter one")
    for output in ("notes", "notes/campaign.md"):
        with pytest.raises(SystemExit, match="holds something else"):
            main(Path(output))
    assert Path("notes/campaign.md").read_text() == "Chapter one"


def test_every_example_in_the_reference_is_a_button():
    written = re.findall(r"(?m)^\| `([^`]*)` \|", (ROOT / "docs/notation.md").read_text(encoding="utf-8"))
    made = re.findall(r'data-roll="(.*?)"', "".join(section["html"] for section in reference.sections()))
    assert len(written) > 50
    assert {text.replace("\\|", "|") for text in written} <= set(map(html.unescape, made))


def test_every_recipe_is_an_example():
    headings = re.findall(r"(?m)^## (.*)", (ROOT / "docs/recipes.md").read_text(encoding="utf-8"))
    assert set(headings) <= {example["title"] for example in examples.from_docs()}
