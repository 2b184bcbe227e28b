"""The one way in: a job's name and its request, and the reply."""

import warnings
from importlib import import_module

from exactdice import limits
from exactdice.errors import DiceError
from page import Data, problems

# The module of each job, which is imported on use. A request can name no other function.
JOBS = {
    "odds": "odds",
    "start_card": "starting",
    "open_card": "cards",
    "form": "form",
    "pages": "cards",
    "download": "cards",
    "verify": "verify",
    "cite": "cite",
}
RAISED = 10  # times the usual limits


def run(job: str, request: Data) -> Data:
    """The reply has an `answer` with `notes` on it, or a `problem`."""
    work = getattr(import_module(f"page.{JOBS[job]}"), job)
    with warnings.catch_warnings(record=True) as caught, limits.raised_limits(RAISED if request.get("raised") else 1):
        warnings.simplefilter("always", UserWarning)
        try:
            answer = work(request)
        except DiceError as error:
            return {"problem": problems.problem(error), "notes": []}
        except RecursionError:
            return {"problem": problems.problem(limits.too_deep()), "notes": []}
    notes = dict.fromkeys(str(warning.message) for warning in caught if warning.category is UserWarning)
    return {"answer": answer, "notes": list(map(problems.reworded, notes))}
