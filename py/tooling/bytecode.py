"""Runs inside Pyodide at build time, and writes the zips from which the browser's Python starts.

Most of stock Pyodide's start-up goes into compiling the standard library, so these hold bytecode.
compile.mjs calls each step.
"""

import importlib.util
import marshal
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

SCRATCH = Path("/scratch")
SOURCE = SCRATCH / "source"
LIBRARY = Path("/cache/library.zip")
# The entry point, and what is imported only on first use, so that importing it does not reveal.
NEEDED = {
    "whatfits.lab.worker",
    "jinja2.debug",
    "difflib",
    "pprint",
    "traceback",
    *(f"encodings.{name}" for name in ("ascii", "latin_1", "utf_8_sig", "unicode_escape")),
    *(f"encodings.utf_{bits}{end}" for bits in (16, 32) for end in ("", "_le", "_be")),
}

Entries = Iterable[tuple[str, bytes]]


def _compiled(sources: Entries) -> Iterator[tuple[str, bytes]]:
    for name, source in sources:
        if name.endswith(".py"):
            code = compile(source, name, "exec", dont_inherit=True)
            # The header's zeros mean "no source file to compare with".
            yield name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        elif not name.endswith("/"):
            yield name, source


def _python_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*.py")):
        yield file.relative_to(folder).as_posix(), file.read_bytes()


def _read(path: Path | str) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _write(path: Path, entries: Entries) -> None:
    # Stored, not deflated: the whole zip is gzipped, which is smaller and inflates natively.
    with zipfile.ZipFile(path.with_suffix(".part"), "w") as archive:
        for name, data in sorted(entries):
            archive.writestr(zipfile.ZipInfo(name), data)
    path.with_suffix(".part").replace(path)


def _compile_templates() -> None:
    sys.path.insert(0, str(SOURCE))
    sys.dont_write_bytecode = True
    import jinja2

    from whatfits.lab import templates

    environment = templates.make_environment(jinja2.FileSystemLoader(SCRATCH / "templates"))
    environment.compile_templates(SOURCE / templates.COMPILED, zip=None, ignore_errors=False)
    (SOURCE / templates.COMPILED / "__init__.py").touch()


def compile_everything() -> None:
    if not LIBRARY.exists():
        stock = next(path for path in sys.path if path.endswith(".zip"))
        _write(LIBRARY, _compiled(_read(stock).items()))
    _compile_templates()
    everything = _read(LIBRARY) | dict(_compiled(_python_files(SOURCE)))
    drawing_only = ("jinja2/", "markupsafe/", "whatfits_templates/")
    whole = (entry for entry in everything.items() if not entry[0].startswith(drawing_only))
    _write(SCRATCH / "python-whole.zip", whole)
    trial = {name: data for name, data in everything.items() if not name.startswith("asyncio/")}
    trial |= _compiled(_python_files(SCRATCH / "stand_ins"))
    _write(SCRATCH / "trial.zip", trial.items())


def prune(imported: Iterable[str]) -> None:
    """Keep the templates, and the modules that a Python started from trial.zip has `imported`."""
    wanted = set(imported)

    def is_wanted(name: str) -> bool:
        module = name.removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")
        return module in wanted or module.startswith(("whatfits_templates", "_pyodide"))

    trial = _read(SCRATCH / "trial.zip")
    _write(SCRATCH / "python.zip", (entry for entry in trial.items() if is_wanted(entry[0])))
