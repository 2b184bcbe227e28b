"""Pyodide and the Python packages, in packs that the worker fetches when an import first needs one."""

import io
import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from builder import PYODIDE, ROOT, WEB, WORK, digest, publish
from page import Data

# The projects in each pack. Pillow has no build for the browser, and the page has no use for the other requirements.
_PACKS = {
    "exact arithmetic": ["python_flint"],
    "sheet editor": ["tomlkit"],
    "typesetter": ["typst", "font_source_sans_pro"],
    "text formats": ["markdown_it_py", "mdurl", "tabulate", "wcwidth"],
    "statistics": ["mpmath"],
    "log readers": ["openpyxl", "et_xmlfile", "cramjam"],
    "algebra": ["sympy"],
    "languages": ["babel"],
}
_AT_START = ["exact arithmetic", "calculator"]
_RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]


def wheels() -> dict[str, Path]:
    """By project, for Pyodide's own Python, in the versions that pyproject.toml allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {name for names in _PACKS.values() for name in names}
    requirements = []
    for requirement in project["dependencies"] + project["optional-dependencies"]["web"]:
        if re.split(r"[^\w-]", requirement)[0].replace("-", "_") in wanted:
            requirements.append(requirement)
    info = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    options = [f"--platform=pyemscripten_{info['abi_version']}_wasm32", f"--python-version={info['python']}"]
    options += ["--implementation=cp", "--only-binary=:all:", *requirements]
    folder = WORK / f"wheels-{digest(str(options).encode())}"
    if not folder.is_dir():
        partial = WORK / "wheels"
        shutil.rmtree(partial, ignore_errors=True)
        subprocess.run([sys.executable, "-m", "pip", "download", "-q", "-d", partial, *options], check=True)
        partial.rename(folder)
    return {path.name.partition("-")[0].lower(): path for path in folder.glob("*.whl")}


def _own_code() -> bytes:
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w") as archive:
        for package in (ROOT / "exactdice", WEB / "page"):
            for path in sorted(package.rglob("*")):
                if path.is_file() and not {"__pycache__", "cli"} & set(path.relative_to(package).parts):
                    archive.writestr(zipfile.ZipInfo(path.relative_to(package.parent).as_posix()), path.read_bytes())
    return held.getvalue()


def _compiled(archive: bytes) -> bytes:
    """With bytecode in place of source, which halves the time to a first answer. Only Pyodide's Python can make it."""
    recipe = (WEB / "builder" / "compile.mjs").read_bytes() + (PYODIDE / "package.json").read_bytes()
    made = WORK / f"compiled-{digest(archive + recipe)}.zip"
    if not made.is_file():
        scratch = WORK / "compiling.zip"
        scratch.write_bytes(archive)
        subprocess.run(["node", WEB / "builder" / "compile.mjs", scratch], check=True)
        scratch.rename(made)
    return made.read_bytes()


def _file(site: Path, address: str) -> Data:
    return {"url": address, "bytes": (site / address).stat().st_size}


def _pack(site: Path, title: str, archives: dict[str, bytes]) -> Data:
    files, modules = [], set()
    for name, content in archives.items():
        files.append(_file(site, publish(site, f"{name}.zip", content)))
        tops = {path.partition("/")[0] for path in zipfile.ZipFile(io.BytesIO(content)).namelist()}
        modules |= {top for top in tops if top.isidentifier()}
    return {"title": title, "modules": sorted(modules), "files": files, "atStart": title in _AT_START}


def packed(site: Path) -> Data:
    found = wheels()
    packs = [_pack(site, "calculator", {"exactdice": _compiled(_own_code())})]
    for title, names in _PACKS.items():
        packs.append(_pack(site, title, {name: found[name].read_bytes() for name in names}))
    runtime = {name: (PYODIDE / name).read_bytes() for name in _RUNTIME}
    runtime["python_stdlib.zip"] = _compiled((PYODIDE / "python_stdlib.zip").read_bytes())
    folder = f"assets/pyodide-{digest(b''.join(runtime.values()))}/"
    (site / folder).mkdir()
    for name, content in runtime.items():
        (site / folder / name).write_bytes(content)
    fetched = [_file(site, folder + name) for name in runtime if not name.endswith(".mjs")]  # the others are imported
    return {"folder": folder, "runtime": fetched, "packs": packs}
