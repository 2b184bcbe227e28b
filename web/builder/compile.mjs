// Replaces each Python file in a zip file with its bytecode, under Pyodide: node compile.mjs FILE
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const file = process.argv[2];
const python = await loadPyodide();
python.FS.writeFile("source.zip", readFileSync(file));
python.runPython(`
import importlib.util, marshal, zipfile

HEADER = importlib.util.MAGIC_NUMBER + bytes(12)  # with no source to check it against

with zipfile.ZipFile("source.zip") as source, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for name in source.namelist():
        content = source.read(name)
        if name.endswith(".py"):
            content = HEADER + marshal.dumps(compile(content, name, "exec", dont_inherit=True))
            name += "c"
        compiled.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
`);
writeFileSync(file, python.FS.readFile("compiled.zip"));
