import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from builder import WEB, WORK, engine, examples, gallery, licences, reference

_MARK = ".built-by-exactdice"


def build(site: Path) -> None:
    (site / "assets").mkdir(parents=True)
    (site / _MARK).touch()
    print("Packing the engine.", flush=True)
    made = {"engine": engine.packed(site)}
    print("Drawing the gallery.", flush=True)
    made["content"] = {
        "gallery": gallery.entries(site),
        "choices": gallery.choices(),
        "first": examples.first(),
        "examples": examples.from_docs(),
        "log": examples.log(site),
        "licences": licences.published(site),
        "reference": reference.sections(),
    }
    for name, data in made.items():
        (WORK / f"{name}.json").write_text(json.dumps(data), encoding="utf-8")
    print("Bundling the page.", flush=True)
    subprocess.run(["node", WEB / "builder" / "bundle.mjs", site], cwd=WEB, check=True)


def main(output: Path) -> None:
    """An earlier build stays until this one is whole, and no other folder is ever replaced."""
    if output.exists() and not (output / _MARK).is_file() and (output.is_file() or any(output.iterdir())):
        sys.exit(f"error: {output} holds something else; choose a new or empty folder")
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        site = Path(scratch) / "site"
        try:
            build(site)
        except subprocess.CalledProcessError as error:
            sys.exit(f"error: this step failed: {' '.join(map(str, error.cmd))}")
        if output.exists():
            shutil.rmtree(output)
        output.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(site, output)
    print(f"Wrote {output}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
