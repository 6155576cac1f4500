"""Build what every course ships unchanged: the Python runtime, the scripts, styles and fonts.

This is the only step that needs Node. It writes py/whatfits/_assets/, where each file's name
holds a hash of its content and manifest.json lists them.
"""

import base64
import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import deflate
import jinja2
import markupsafe

import whatfits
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
from tooling.notices import notices
from whatfits.lab.shared.counting import ENCODINGS

PACKAGE = ROOT / "py" / "whatfits"
ASSETS = PACKAGE / "_assets"
SITE = ROOT / "site"
PYODIDE = NODE_MODULES / "pyodide"
ONNXRUNTIME = NODE_MODULES / "onnxruntime-web" / "dist"
TOOLING = ROOT / "py" / "tooling"
# npm ci empties node_modules, so this cannot outlive its version of Pyodide.
CACHE = NODE_MODULES / ".cache" / "whatfits"
HOST_ONLY = ("course", "cli", "model")
FONTS = ("source-serif-4", "inter", "jetbrains-mono")
LIVE_TEMPLATES = [each for each in (SITE / "templates").glob("*/") if each.name != "pages"]


def _bundle(entry: str, scratch: Path, *options: str) -> bytes:
    output = scratch / Path(entry).name.replace(".ts", ".js")
    flags = [
        "--bundle",
        "--minify",
        "--format=esm",
        "--target=es2022",
        "--charset=utf8",
        "--log-level=warning",
    ]
    run_node_tool("esbuild", SITE / entry, *flags, *options, f"--outfile={output}")
    return output.read_bytes()


def _hashed(name: str, data: bytes, suffix: str = "") -> str:
    digest = hashlib.sha256(data).hexdigest()[:10]
    return f"{name.replace('.', '-')}-{digest}{suffix or Path(name).suffix}"


def _styles(entry: str, scratch: Path, font_addresses: Mapping[str, str]) -> bytes:
    styles = _bundle(f"styles/{entry}", scratch, "--external:*.woff2")
    for name, address in font_addresses.items():
        styles = styles.replace(f"url({name})".encode(), f"url({address})".encode())
    return styles


def _fonts_and_styles(scratch: Path) -> dict[str, bytes]:
    """A site links to its fonts. A page that stands alone holds them, from fonts.css."""
    fonts, linked, held = {}, {}, {}
    for family in FONTS:
        name, folder = f"{family}.woff2", NODE_MODULES / "@fontsource-variable" / family
        fonts[name] = (folder / "files" / f"{family}-latin-wght-normal.woff2").read_bytes()
        linked[name] = _hashed(name, fonts[name])
        held[name] = f"data:font/woff2;base64,{base64.b64encode(fonts[name]).decode()}"
    return fonts | {
        "site.css": _styles("site.css", scratch, linked),
        "fonts.css": _styles("fonts.css", scratch, held),
        "paper.css": _bundle("styles/paper.css", scratch),
        "agent.css": _bundle("styles/agent.css", scratch),
    }


def _workers(scratch: Path) -> str:
    """An option for esbuild. A worker's source rides inside a page's, so it can start at once."""
    folder = scratch / "workers"
    folder.mkdir()
    for entry in (SITE / "client" / "runtime").glob("*/worker.ts"):
        (folder / f"{entry.parent.name}.txt").write_bytes(_bundle(str(entry), scratch))
    return f"--alias:worker-source={folder}"


def _compile_python(scratch: Path, *, snapshot: bool) -> dict[str, bytes]:
    """Bytecode and a snapshot. Pyodide makes them, since they belong to one build of Python."""
    source = scratch / "source"
    host_only = shutil.ignore_patterns("__pycache__", "_assets", *HOST_ONLY, "__main__.py")
    for package in (PACKAGE, Path(jinja2.__file__).parent, Path(markupsafe.__file__).parent):
        shutil.copytree(package, source / package.name, ignore=host_only)
    shutil.copytree(TOOLING / "stand_ins", scratch / "stand_ins")
    shutil.copy(TOOLING / "remove_stand_ins.py", scratch)
    # The real __init__.py imports the whole library, and a widget uses only a part of it.
    (scratch / "stand_ins" / "whatfits").mkdir(exist_ok=True)
    (scratch / "stand_ins" / "whatfits" / "__init__.py").write_text(f"__all__ = {whatfits.__all__}")
    for folder in LIVE_TEMPLATES:
        shutil.copytree(folder, scratch / "templates" / folder.name)
    cache = CACHE / fingerprint([TOOLING / "bytecode.py", TOOLING / "compile.mjs"])[:10]
    cache.mkdir(parents=True, exist_ok=True)
    run(node_program("node"), TOOLING / "compile.mjs", scratch, cache, str(int(snapshot)))
    names = ["python.zip", "python-whole.zip"]
    if snapshot:
        names += ["python.zip.packer", "python.memory", "python.memory.grading"]
    return {name: (scratch / name).read_bytes() for name in names}


def _gzipped(name: str, data: bytes) -> bytes:
    """libdeflate's is 4% smaller than zlib's. It takes seconds, so each file's last one is kept."""
    kept = CACHE / f"{name}-{hashlib.sha256(data).hexdigest()[:16]}.gz"
    if not kept.exists():
        for older in CACHE.glob(f"{name}-*.gz"):
            older.unlink()
        kept.with_suffix(".part").write_bytes(deflate.gzip_compress(data, 12))
        kept.with_suffix(".part").replace(kept)
    return kept.read_bytes()


def _scripts_and_styles(scratch: Path) -> dict[str, bytes]:
    workers = _workers(scratch)
    files = {"page.js": _bundle("client/page.ts", scratch, workers)}
    files["agent.js"] = _bundle("client/agent/page.ts", scratch, workers)
    files |= _fonts_and_styles(scratch)
    files["editor.js"] = _bundle("client/lesson/codemirror.ts", scratch)
    files["model.js"] = _bundle("client/model/running.ts", scratch, workers)
    files["unzip.js"] = _bundle("client/widget/unzip.ts", scratch)
    files["preview.js"] = _bundle("client/preview.ts", scratch)
    # Classic scripts: as a module, one would need CORS and the other a newer browser.
    files["embed.js"] = _bundle("client/embed/host.ts", scratch, "--format=iife")
    files["offline.js"] = _bundle("client/offline/worker.ts", scratch, "--format=iife")
    files["grader.js"] = _bundle("client/grading/grader.ts", scratch, workers)
    files["scorm.js"] = _bundle("client/scorm/launcher.ts", scratch)
    return files | {"third-party.txt": notices().encode()}


def _from_libraries(scratch: Path) -> dict[str, bytes]:
    return {
        "onnxruntime.mjs": (ONNXRUNTIME / "ort.wasm.bundle.min.mjs").read_bytes(),
        "onnxruntime.wasm": (ONNXRUNTIME / "ort-wasm-simd-threaded.wasm").read_bytes(),
        **{f"{name}.js": _bundle(f"client/tokenizers/{name}.ts", scratch) for name in ENCODINGS},
        **{
            name: (PYODIDE / name).read_bytes()
            for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
        },
    }


def _build(*, snapshot: bool) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        scratch = Path(folder)
        compiling = pool.submit(_compile_python, scratch, snapshot=snapshot)
        files = _scripts_and_styles(scratch)
        # The page inflates these itself, so they are small on a host that does not compress.
        # They end in .bin because some hosts inflate a .gz on the way, or refuse to serve it.
        runtime = {name: _gzipped(name, data) for name, data in _from_libraries(scratch).items()}
        python = compiling.result()
        runtime |= zip(python, pool.map(_gzipped, python, python.values()), strict=True)
    files |= runtime

    shutil.rmtree(ASSETS, ignore_errors=True)
    ASSETS.mkdir()
    manifest = {}
    for name, data in files.items():
        file = _hashed(name, data, ".bin" if name in runtime else "")
        (ASSETS / file).write_bytes(data)
        manifest[name] = {"file": file, "bytes": len(data)}
    (ASSETS / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def ensure_assets(*, snapshot: bool = True) -> None:
    folders = [TOOLING, SITE / "client", SITE / "styles", ROOT / "docs" / "licences"]
    folders += LIVE_TEMPLATES
    folders += [each for each in PACKAGE.glob("[!_]*/") if each.name not in HOST_ONLY]
    inputs = [ROOT / "package-lock.json", *PACKAGE.glob("*.py"), Path(jinja2.__file__)]
    inputs += [ROOT / "docs" / "third-party.md", ROOT / "LICENSE"]
    inputs += [f for folder in folders for f in folder.rglob("*.*") if f.suffix != ".pyc"]
    state, build = f"{fingerprint(inputs)} {snapshot}", partial(_build, snapshot=snapshot)
    once(ASSETS / "inputs.stamp", state, "Building the browser runtime", build)


if __name__ == "__main__":
    try:
        ensure_assets(snapshot="--no-snapshot" not in sys.argv)
    except SetupError as error:
        sys.exit(str(error))
