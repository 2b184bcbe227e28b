"""Builds the browser page: python web/build.py -o site

It needs Python and Node.js alone, and installs the rest in web/build/ and web/node_modules/.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WEB = Path(__file__).resolve().parent
WORK = WEB / "build"
PYTHON = WORK / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"


def run(failure: str, *command: str | Path) -> None:
    if subprocess.run(command, cwd=WEB).returncode:
        sys.exit(f"error: {failure}")


def install(npm: str) -> None:
    """Again only when what is asked for has changed."""
    wanted = hashlib.sha256(
        (WEB / "package.json").read_bytes() + (WEB.parent / "pyproject.toml").read_bytes()
    ).hexdigest()
    record = WORK / "installed"
    if record.is_file() and record.read_text() == wanted and (WEB / "node_modules").is_dir():
        return
    print("Installing what the build needs.", flush=True)
    run("cannot make a virtual environment (Debian needs python3-venv)", sys.executable, "-m", "venv", WORK / "venv")
    run("pip could not install exactdice", PYTHON, "-m", "pip", "install", "-q", "-e", f"{WEB.parent}[web]")
    run("npm could not install the page's packages", npm, "install", "--no-package-lock", "--no-audit", "--no-fund")
    record.write_text(wanted)


class Handler(SimpleHTTPRequestHandler):
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012


def serve(site: Path, port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=str(site)))
    except OSError as error:
        sys.exit(f"error: cannot serve on port {port} ({error.strerror}); give another, as in --serve {port + 1}")
    print(f"Open http://localhost:{server.server_port}/ and press Ctrl-C to stop.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the browser page, as a folder for any static host.")
    parser.add_argument("-o", "--output", type=Path, default=Path("site"), metavar="FOLDER", help="[default: site]")
    parser.add_argument("--serve", type=int, nargs="?", const=8000, metavar="PORT", help="Then serve it. [8000]")
    arguments = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036 (nothing else has checked it yet)
        sys.exit("error: the build needs Python 3.11 or later")
    npm = shutil.which("npm")
    if not npm or not shutil.which("node"):
        sys.exit("error: the build needs Node.js 20 or later, with npm; see https://nodejs.org")
    install(npm)
    run("the page was not built", PYTHON, "-m", "builder", arguments.output.resolve())
    if arguments.serve is not None:
        serve(arguments.output, arguments.serve)


if __name__ == "__main__":
    main()
