"""Build what every course ships unchanged: the Python runtime, the scripts and the styles.

This is the only step that needs Node. It writes py/whatfits/_assets/, where each file's name
holds a hash of its content and manifest.json lists them.
"""

import gzip
import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import jinja2
import markupsafe

from tooling.environment import (
    NODE_MODULES,
    ROOT,
    SetupError,
    fingerprint,
    node_program,
    once,
    run,
    run_node_tool,
)

PACKAGE = ROOT / "py" / "whatfits"
ASSETS = PACKAGE / "_assets"
SITE = ROOT / "site"
PYODIDE = NODE_MODULES / "pyodide"
BUNDLES = {
    "page.js": SITE / "client" / "page.ts",
    "worker.js": SITE / "client" / "worker" / "main.ts",
    "site.css": SITE / "styles" / "site.css",
}


def _bundle(entry: Path, scratch: Path) -> bytes:
    output = scratch / f"bundle{'.css' if entry.suffix == '.css' else '.js'}"
    flags = ["--bundle", "--minify", "--format=esm", "--target=es2022", "--log-level=warning"]
    run_node_tool("esbuild", entry, *flags, f"--outfile={output}")
    return output.read_bytes()


def _compile_python(scratch: Path) -> bytes:
    """A zip of bytecode. Pyodide compiles it, since bytecode belongs to one Python version."""
    source = scratch / "source"
    host_only = shutil.ignore_patterns("__pycache__", "_assets", "course", "cli.py", "__main__.py")
    for package in (PACKAGE, Path(jinja2.__file__).parent, Path(markupsafe.__file__).parent):
        shutil.copytree(package, source / package.name, ignore=host_only)
    shutil.copy(Path(__file__).with_name("sitecustomize_source.py"), source / "sitecustomize.py")
    shutil.copytree(SITE / "templates" / "widget", scratch / "templates" / "widget")
    run(node_program("node"), Path(__file__).with_name("run_in_pyodide.mjs"), scratch)
    return (scratch / "python.zip").read_bytes()


def _build() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        files = {name: _bundle(entry, scratch) for name, entry in BUNDLES.items()}
        runtime = {
            "python.zip": _compile_python(scratch),
            "worker.js": files.pop("worker.js"),
            **{
                name: (PYODIDE / name).read_bytes()
                for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
            },
        }
    # The page inflates these itself, so they are small on a host that does not compress.
    # They end in .bin because some hosts inflate a .gz on the way, or refuse to serve it.
    files |= {name: gzip.compress(data, mtime=0) for name, data in runtime.items()}

    shutil.rmtree(ASSETS, ignore_errors=True)
    ASSETS.mkdir()
    manifest = {}
    for name, data in files.items():
        suffix = ".bin" if name in runtime else Path(name).suffix
        file = f"{name.replace('.', '-')}-{hashlib.sha256(data).hexdigest()[:10]}{suffix}"
        (ASSETS / file).write_bytes(data)
        manifest[name] = {"file": file, "bytes": len(data)}
    (ASSETS / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def ensure_assets() -> None:
    folders = [ROOT / "py" / "tooling", SITE / "client", SITE / "styles"]
    folders += [SITE / "templates" / "widget", PACKAGE / "core", PACKAGE / "lab"]
    inputs = [ROOT / "package-lock.json", *PACKAGE.glob("*.py"), Path(jinja2.__file__)]
    inputs += [f for folder in folders for f in folder.rglob("*.*") if f.suffix != ".pyc"]
    once(ASSETS / "inputs.stamp", fingerprint(inputs), "Building the browser runtime", _build)


if __name__ == "__main__":
    try:
        ensure_assets()
    except SetupError as error:
        sys.exit(str(error))
