"""The Verify screen. The worker has put the log's files in the current folder."""

from pathlib import Path

from exactdice.errors import DiceError, unheeded
from exactdice.verify.audit import audit
from exactdice.verify.check import verify_rolls
from exactdice.verify.files.hints import where_from
from page import Data, blocks
from page.fields import items, whole

_FOR_ONE_ROLL = {"kind": "“The file holds”", "total": "“Number of rolls”"}


def _log(names: list[str]) -> str:
    """Several files are Foundry's database, which is a folder."""
    if len(names) == 1:
        return f"./{names[0]}" if names[0] == "-" else names[0]
    if "CURRENT" not in names:
        raise DiceError("give one log at a time; or for Foundry, all the files in a world's data/messages folder")
    return str(Path.cwd())


def verify(request: Data) -> Data:
    """With no roll to hold it against, or with groups to test apart, a log is audited."""
    log, roll, choice = _log(request["files"]), request["roll"].strip(), request["choice"]
    reading: Data = {name: choice.get(name) or None for name in ("count_column", "worksheet")}
    reading["column"] = items(choice.get("column", "")) or None
    reading["skip_unreadable"] = bool(choice.get("skip_unreadable"))
    if where := choice.get("where", "").strip():
        reading["where"] = where_from(where.split(";"))
    if choice.get("by") or not roll:
        for name, label in _FOR_ONE_ROLL.items():
            if choice.get(name):
                unheeded(label, "every die is tested; it is for one roll, with all players together")
        verdict = audit(log, choice.get("by") or None, die=roll or None, **reading)
    else:
        verdict = verify_rolls(
            roll,
            log,
            kind=choice.get("kind") or None,
            total=whole(choice.get("total", ""), "the number of rolls"),
            unordered=bool(choice.get("unordered")),
            **reading,
        )
    return {"verdict": verdict.verdict, "sheet": blocks.sheet(verdict.model)}
