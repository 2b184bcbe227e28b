"""The examples: those of the docs, the one that the page opens with, and a log to try."""

import json
import random
import re
import shlex
import tomllib
from pathlib import Path

from builder import ROOT, WEB, publish
from exactdice.project.settings import pairs
from page import Data, jobs

BLANK = json.loads((WEB / "src" / "state" / "blank.json").read_bytes())  # each screen, before anything is changed

_STYLING = {"--style": "style", "--digits": "digits", "--out-of": "outOf"}


def first() -> Data:
    """It shows while the engine loads."""
    return jobs.run("odds", BLANK["odds"])


def _with_definitions(roll: str, section: str) -> str:
    """The page has no project file, so the one in this section of the docs becomes a `let`."""
    definitions = tomllib.loads(section.split("```toml\n")[1].partition("```")[0])["definitions"]
    named = [f"{name} = {' '.join(text.split())}" for name, text in definitions.items()]
    return "let " + ",\n".join(named) + f"\nin {roll}"


def _state(command: str, section: str) -> Data | None:
    """The Odds screen that asks what a command does, if there is one."""
    _, name, roll, *words = [word for word in shlex.split(command) if word != "--figure"]
    options = list(zip(words[::2], words[1::2], strict=True))
    if name not in ("odds", "table"):
        return None
    if "--project" in words:
        roll = _with_definitions(roll, section)
    state: Data = {"roll": [roll], "value": pairs([value for key, value in options if key == "--set"], "--set")}
    for key, value in options:
        if key in ("--rows", "--columns"):
            axis = pairs([value], key)
            state[key[2:]] = next(iter(axis))
            state["range"] = state.get("range", {}) | axis
        elif key in _STYLING:
            state[_STYLING[key]] = value
    return state


def from_docs() -> list[Data]:
    """Each recipe under its heading, with the paragraph before it; and the first program in the page on AnyDice."""
    found = []
    for section in (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        title, _, body = section.partition("\n")
        prose = re.sub(r"(?s)<!-- file.*?```\n\n", "", body)
        for about, command in re.findall(r"((?:[^`\n].*\n)*)\n```console\n\$ (.*)", prose):
            if state := _state(command, body):
                about = re.sub(r"\[(.*?)\]\(.*?\)|`", r"\1", " ".join(about.split()))
                found.append({"title": title, "about": re.sub(":$", ".", about), "odds": state})
    program = (ROOT / "docs" / "anydice.md").read_text(encoding="utf-8").split("```anydice\n")[1].partition("```")[0]
    about = "Paste a program as it is, and it runs here."
    return [*found, {"title": "AnyDice", "about": about, "odds": {"roll": [program.strip()]}}]


def log(site: Path) -> str:
    """Three players' rolls as a chat bot prints them. One of them quietly rolls again on a low d20."""
    dice, lines = random.Random(1), []
    for _ in range(200):
        for player in ("Ash", "Bo", "Cy"):
            face = dice.randint(1, 20)
            if player == "Cy" and face <= 6:
                face = dice.randint(1, 20)
            lines.append(f"{player}: 1d20 ({face}) + 4 = {face + 4}\n")
    return publish(site, "log.txt", "".join(lines).encode())
