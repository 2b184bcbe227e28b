"""The steps of the build, which `web/build.py` runs once it has installed what they need."""

import hashlib
from pathlib import Path

WEB = Path(__file__).resolve().parents[1]
ROOT = WEB.parent
WORK = WEB / "build"  # for what is kept from one build to the next
PYODIDE = WEB / "node_modules" / "pyodide"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def publish(site: Path, name: str, content: bytes) -> str:
    """Write a file under a name that changes with its content, so that no cache can hold a wrong one."""
    stem, _, suffix = name.partition(".")
    address = f"assets/{stem}-{digest(content)}.{suffix}"
    (site / address).write_bytes(content)
    return address
