// node compile.mjs FOLDER: replace the sources in the folder's two archives with Pyodide's bytecode.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: folder });
const compileArchive = pyodide.runPython(`
import py_compile, zipfile
from pathlib import Path

def compile_archive():
    with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("compiled.zip", "w") as compiled:
        for name in sources.namelist():
            content = sources.read(name)
            if name.endswith(".py"):
                Path("module.py").write_bytes(content)
                undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile("module.py", "module.pyc", name, doraise=True, invalidation_mode=undated)
                name, content = name + "c", Path("module.pyc").read_bytes()
            compiled.writestr(zipfile.ZipInfo(name), content)

compile_archive
`);

for (const name of ["python_stdlib.zip", "libraries.zip"]) {
  pyodide.FS.writeFile("sources.zip", readFileSync(join(folder, name)));
  compileArchive();
  writeFileSync(join(folder, name), pyodide.FS.readFile("compiled.zip"));
}
