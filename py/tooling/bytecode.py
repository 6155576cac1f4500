"""Runs inside Pyodide at build time, and writes the zips from which the browser's Python starts.

Most of stock Pyodide's start-up goes into compiling the standard library, so these hold bytecode.
compile.mjs calls each step.
"""

import ast
import importlib.util
import marshal
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

SCRATCH = Path("/scratch")
SOURCE = SCRATCH / "source"
CACHE = Path("/cache")
# Python and Jinja import these on first use, so no line of ours names them.
IMPORTED_FOR_US = {
    "jinja2.debug",
    "pprint",
    *(f"encodings.{name}" for name in ("ascii", "latin_1", "utf_8_sig", "unicode_escape")),
    *(f"encodings.utf_{bits}{end}" for bits in (16, 32) for end in ("", "_le", "_be")),
}
# Exercises and /agent/ use the whole library. The page unzips a chat export before Python sees it.
NOT_FOR_WIDGETS = (
    *("whatfits.lab.exercise", "whatfits.lab.agent", "whatfits.transcripts.exports"),
    *("whatfits.lab.answers.chatting", "whatfits.lab.answers.messages"),
)

Entries = Iterable[tuple[str, bytes]]


def _compiled(sources: Entries, *, lean: bool = False) -> Iterator[tuple[str, bytes]]:
    for name, source in sources:
        if name.endswith(".py"):
            # Lean code has no docstrings or asserts. Pyodide reads its own docstrings.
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

    from whatfits.lab.shared import templates

    environment = templates.make_environment(jinja2.FileSystemLoader(SCRATCH / "templates"))
    environment.compile_templates(SOURCE / templates.COMPILED, zip=None, ignore_errors=False)
    (SOURCE / templates.COMPILED / "__init__.py").touch()


def _standard_library() -> dict[str, bytes]:
    cached = CACHE / "library.zip"
    if not cached.exists():
        stock = next(path for path in sys.path if path.endswith(".zip"))
        _write(cached, _compiled(_read(stock).items(), lean=True))
    return _read(cached)


def _module_in(file: str) -> str:
    return file.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def _template_modules(is_wanted: Callable[[str], bool]) -> set[str]:
    """The compiled templates whose names are wanted, and their package."""
    from jinja2 import FileSystemLoader, ModuleLoader

    names = FileSystemLoader(SCRATCH / "templates").list_templates()
    keys = map(ModuleLoader.get_template_key, filter(is_wanted, names))
    return {"whatfits_templates", *(f"whatfits_templates.{key}" for key in keys)}


def first_templates() -> list[str]:
    """Nearly every page's first drawing needs these, so the snapshot has them loaded."""
    folders = (SCRATCH / "templates" / name for name in ("packer", "widget"))
    return sorted(f"{each.name}/{file.name}" for each in folders for file in each.glob("*.html"))


def write_whole_library() -> None:
    """For exercises and /agent/: the standard library, and all of ours that runs in a browser."""
    _compile_templates()
    templates = _template_modules(lambda name: name.startswith("agent/"))
    ours = [
        (name, source)
        for name, source in _python_files(SOURCE)
        if name.startswith("whatfits/") or _module_in(name) in templates
    ]
    ours.append(("whatfits_remove_stand_ins.py", (SCRATCH / "remove_stand_ins.py").read_bytes()))
    _write(SCRATCH / "python-whole.zip", [*_standard_library().items(), *_compiled(ours)])


def write_widgets_library(with_stand_ins: bool) -> None:
    """The widgets' zip, with everything in it. `write_part` then keeps only what is needed."""
    files = _standard_library() | dict(_compiled(_python_files(SOURCE), lean=True))
    if with_stand_ins:
        files = {name: data for name, data in files.items() if not name.startswith("asyncio/")}
        files |= _compiled(_python_files(SCRATCH / "stand_ins"), lean=True)
    _write(SCRATCH / "python.zip", files.items())


def _imports(source: bytes) -> Iterator[str]:
    """The names that a module imports, at the top or inside a function. Not all are modules."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{each.name}" for each in node.names)


def _kinds_left_out(only_packer: bool) -> list[str]:
    from whatfits.lab.kinds import KINDS

    return [kind for kind in KINDS if only_packer and kind != "packer"]


def modules_for_widgets(only_packer: bool) -> list[str]:
    """Every module of lab/, and what our code imports from there on."""
    ours = {_module_in(f): text for f, text in _python_files(SOURCE) if f.startswith("whatfits/")}
    del ours["whatfits"]  # It imports the whole library, so the snapshot has a stand-in for it.
    available = set(map(_module_in, _read(SCRATCH / "python.zip")))
    in_lab = [name for name in ours if name.startswith("whatfits.lab.")]
    left_out = _kinds_left_out(only_packer)
    waiting = [*IMPORTED_FOR_US, *(name for name in in_lab if name.split(".")[2] not in left_out)]
    found = set()
    while waiting:
        name = waiting.pop()
        if name in available and name not in found and not name.startswith(NOT_FOR_WIDGETS):
            found.add(name)
            waiting += _imports(ours.get(name, b""))
    return sorted(found)


def write_part(zip_name: str, modules: Iterable[str], only_packer: bool) -> None:
    """Write these modules of the widgets' zip, and its compiled templates, as `zip_name`."""
    folders = (f"{name}/" for name in ("agent", *_kinds_left_out(only_packer)))
    left_out = (*folders, *first_templates())
    wanted = {*modules, *_template_modules(lambda name: not name.startswith(left_out))}
    files = _read(SCRATCH / "python.zip").items()
    _write(SCRATCH / zip_name, (file for file in files if _module_in(file[0]) in wanted))
