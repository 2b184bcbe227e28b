"""What the browser's worker calls."""

import json
import sys

import page.odds  # noqa: F401 (so that the first question need not wait for it)
from exactdice.errors import DiceError
from page import jobs, problems

sys.set_int_max_str_digits(0)  # the limits on numbers are our own

_NO_PILLOW = 'the page takes colours only as in "#7a1f14", and no pictures; the command line takes names and logos too'


def run(job: str, request: str) -> str:
    """The reply as JSON; or the name of a module, which the worker is to fetch before it asks again."""
    try:
        return json.dumps(jobs.run(job, json.loads(request)))
    except ImportError as error:
        missing = error if error.name else error.__context__  # sympy rewords the error for a missing mpmath
        if not isinstance(missing, ModuleNotFoundError):
            raise
        module = str(missing.name).partition(".")[0]
    if module == "PIL":
        return json.dumps({"problem": problems.problem(DiceError(_NO_PILLOW)), "notes": []})
    return module
