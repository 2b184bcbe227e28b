"""Questions as the page puts them: a screen's blank state with some changes, there and back through JSON."""

import json

from builder.examples import BLANK
from page import jobs

_SCREENS = {"start_card": "odds", "form": "cards", "pages": "cards", "download": "cards"}


def reply(job, **changes):
    return json.loads(json.dumps(jobs.run(job, BLANK[_SCREENS.get(job, job)] | changes)))


def answer(job, **changes):
    found = reply(job, **changes)
    assert "answer" in found, found["problem"]["message"]
    return found["answer"]


def tables(odds):
    return [block for sheet in odds["sheets"] for block in sheet["blocks"] if block["kind"] == "table"]


def texts(table):
    return [[*row["labels"], *[cell["text"] for cell in row["cells"]]] for row in table["rows"]]
