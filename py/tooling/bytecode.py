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
CACHE = Path("/cache")
# A module takes twice the bytes here that it does in the zip, so this is only what the packer runs.
IN_SNAPSHOT = ("whatfits.lab.worker", "whatfits.lab.shared.escaping", "whatfits.lab.packer.widget")
TEMPLATES_IN_SNAPSHOT = ("widget", "packer")
# What is imported only on first use, so that starting does not reveal it. Every widget is added.
NEEDED = {
    "jinja2.debug",
    "difflib",
    "pprint",
    "traceback",
    "whatfits.lab.packer.contest",
    "whatfits.lab.packer.pictures",
    *(f"encodings.{name}" for name in ("ascii", "latin_1", "utf_8_sig", "unicode_escape")),
    *(f"encodings.utf_{bits}{end}" for bits in (16, 32) for end in ("", "_le", "_be")),
}

# Only `grade` starts from this one. It starts a Python for each student, and downloads nothing.
IN_GRADING_SNAPSHOT = ("whatfits_whole_library", "whatfits.lab.exercise.learner")
# What an exercise has at once, besides what ours import. Any other module costs a second download.
USUAL = (
    "whatfits.lab.exercise.marking",
    "whatfits.lab.exercise.replays",
    "whatfits.lab.exercise.scoring",
    "whatfits.lab.transcript.kind",
    *("bisect", "datetime", "difflib", "heapq", "html", "pprint", "statistics", "string"),
    *("_ast_unparse", "_suggestions", "encodings.ascii", "encodings.latin_1", "textwrap"),
)

Entries = Iterable[tuple[str, bytes]]


def _compiled(sources: Entries, *, lean: bool = False) -> Iterator[tuple[str, bytes]]:
    for name, source in sources:
        if name.endswith(".py"):
            # Lean code has no docstrings. Pyodide reads its own, so it keeps them.
            level = 2 if lean and "pyodide/" not in name else 0
            code = compile(source, name, "exec", dont_inherit=True, optimize=level)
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

    from whatfits.lab.shared import compiling, templates

    environment = compiling.compiling_environment(jinja2.FileSystemLoader(SCRATCH / "templates"))
    environment.compile_templates(SOURCE / templates.COMPILED, zip=None, ignore_errors=False)
    (SOURCE / templates.COMPILED / "__init__.py").touch()


def _library(*, lean: bool) -> dict[str, bytes]:
    cached = CACHE / ("lean.zip" if lean else "whole.zip")
    if not cached.exists():
        stock = next(path for path in sys.path if path.endswith(".zip"))
        _write(cached, _compiled(_read(stock).items(), lean=lean))
    return _read(cached)


def _module_in(file: str) -> str:
    return file.removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")


def _left_out(modules: Iterable[str]) -> tuple[str, bytes]:
    return "whatfits_left_out.py", f"NAMES = {' '.join(sorted(modules))!r}".encode()


def compile_everything(snapshot: bool) -> None:
    ours = (entry for entry in _python_files(SOURCE) if entry[0].startswith("whatfits/"))
    stand_ins = [name[:-3].replace("/", ".") for name, _ in _python_files(SCRATCH / "stand_ins")]
    call = f"exchange({stand_ins})" if snapshot else ""
    exchange = (SCRATCH / "whole_library.py").read_bytes() + call.encode()
    whole = _compiled([*ours, ("whatfits_whole_library.py", exchange), _left_out(())])
    _write(SCRATCH / "python-whole.zip", [*_library(lean=False).items(), *whole])

    _compile_templates()
    if not snapshot:  # Then nothing is left out, and nothing stands in.
        everything = [*_library(lean=False).items(), *_compiled(_python_files(SOURCE))]
        return _write(SCRATCH / "python.zip", everything)
    trial = {name: data for name, data in _library(lean=True).items() if "asyncio/" not in name}
    for folder in (SOURCE, SCRATCH / "stand_ins"):
        trial |= _compiled(_python_files(folder), lean=True)
    return _write(SCRATCH / "trial.zip", trial.items())


def needed(*but_for: str) -> set[str]:
    from whatfits.lab.kinds import KINDS

    return NEEDED | {f"whatfits.lab.{kind}.widget" for kind in KINDS if kind not in but_for}


def loading_templates() -> str:
    """Code for the Python whose memory is saved. The packer then need not open the zip."""
    files = [
        f for each in TEMPLATES_IN_SNAPSHOT for f in (SCRATCH / "templates" / each).glob("*.html")
    ]
    names = sorted(f"{file.parent.name}/{file.name}" for file in files)
    return f"for name in {names}: whatfits.lab.worker.environment.get_template(name)"


def prune(name: str, wanted: set[str], *without: str) -> None:
    """Of trial.zip, keep the `wanted` modules, and the templates of all kinds but these."""
    from jinja2 import ModuleLoader

    folder = SCRATCH / "templates"
    files = (file for kind in without for file in (folder / kind).rglob("*.html"))
    left_out = {ModuleLoader.get_template_key(f.relative_to(folder).as_posix()) for f in files}

    def is_wanted(name: str) -> bool:
        module = _module_in(name)
        return module in wanted or (
            module.startswith("whatfits_templates") and module.rpartition(".")[2] not in left_out
        )

    trial = _read(SCRATCH / "trial.zip")
    _write(SCRATCH / name, (entry for entry in trial.items() if is_wanted(entry[0])))


def keep_usual(wanted: set[str]) -> None:
    """Of python-whole.zip, keep these modules and ours, and name the others."""
    whole = _read(SCRATCH / "python-whole.zip")
    kept = {n: data for n, data in whole.items() if _module_in(n) in wanted or "whatfits" in n}
    kept |= _compiled([_left_out(map(_module_in, whole.keys() - kept))])
    _write(SCRATCH / "python-usual.zip", kept.items())
