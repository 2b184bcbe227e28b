"""One text file with the licence of everything that the site hands out."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from builder import PYODIDE, ROOT, WEB, engine, publish

_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)[^/]*$")
_NOT_BUNDLED = ("esbuild", "pyodide")
_PYODIDE = """Pyodide is under the Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide
It holds Python, which is copyright the Python Software Foundation, under https://docs.python.org/3/license.html
"""
_WHEELS = """The Python packages below are their wheels from https://pypi.org, unchanged, and their source is there too.
Typst's wheel holds fonts and libraries whose notices are at https://github.com/typst/typst/blob/main/NOTICE
"""


def _manifest(folder: Path) -> tuple[str, list[str]]:
    """The version of an npm package, and the packages that it needs."""
    found = json.loads((folder / "package.json").read_bytes())
    return found.get("version", ""), list(found.get("dependencies", {}))


def _of_scripts_and_fonts() -> Iterator[tuple[str, str]]:
    names = [name for name in _manifest(WEB)[1] if name not in _NOT_BUNDLED]
    for name in names:  # which grows on the way
        folder = WEB / "node_modules" / name
        version, needed = _manifest(folder)
        names += [other for other in needed if other not in names]
        for path in sorted(folder.iterdir()):
            if _LICENCE.search(path.name):
                yield f"{name} {version}", path.read_text(encoding="utf-8")


def _of_wheels() -> Iterator[tuple[str, str]]:
    for _, path in sorted(engine.wheels().items()):
        with zipfile.ZipFile(path) as wheel:
            for name in filter(_LICENCE.search, wheel.namelist()):
                yield name, wheel.read(name).decode(errors="replace")


def published(site: Path) -> str:
    parts = [
        ("exactdice", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        (f"Pyodide {_manifest(PYODIDE)[0]}", _PYODIDE),
        *_of_scripts_and_fonts(),
        ("Python packages", _WHEELS),
        *_of_wheels(),
    ]
    text = "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{body.strip()}\n" for title, body in parts)
    return publish(site, "licences.txt", text.encode("utf-8-sig"))  # a host may not say which encoding
