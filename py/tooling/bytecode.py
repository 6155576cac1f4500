"""Runs inside Pyodide at build time, and writes the zip from which the browser's Python starts.

Most of Pyodide's start-up goes into compiling the standard library. The zip holds bytecode
instead, and only for the modules that drawing a widget imports.
"""

import importlib.util
import marshal
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

SCRATCH = Path("/scratch")
SOURCE = SCRATCH / "source"
# Imported only on first use, so importing our code does not reveal them.
IMPORTED_LATE = {
    "difflib",
    "pprint",
    *(f"encodings.{name}" for name in ("ascii", "latin_1", "cp437", "utf_8_sig", "unicode_escape")),
    *(f"encodings.utf_{bits}{end}" for bits in (16, 32) for end in ("", "_le", "_be")),
}


def _pyc(source: bytes, name: str) -> bytes:
    # Docstrings stay in our code, for learners, and in Pyodide's, which reads its own.
    optimize = 0 if name.startswith(("whatfits/", "pyodide/", "_pyodide/")) else 2
    code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    # The header's zeros mean "no source file to compare with".
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _standard_library() -> Iterator[tuple[str, bytes]]:
    wanted = {*sys.modules, *IMPORTED_LATE}
    with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as library:
        for name in sorted(each for each in library.namelist() if each.endswith(".py")):
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if module in wanted or module.startswith(("pyodide.", "_pyodide.")):
                yield name, library.read(name)


def _our_code() -> Iterator[tuple[str, bytes]]:
    for file in sorted(SOURCE.rglob("*.py")):
        yield file.relative_to(SOURCE).as_posix(), file.read_bytes()


def main() -> None:
    sys.path.insert(0, str(SOURCE))
    sys.dont_write_bytecode = True
    import jinja2

    from whatfits.lab import templates

    environment = templates.make_environment(jinja2.FileSystemLoader(SCRATCH / "templates"))
    environment.compile_templates(SOURCE / templates.COMPILED, zip=None, ignore_errors=False)
    (SOURCE / templates.COMPILED / "__init__.py").touch()
    importlib.invalidate_caches()
    importlib.import_module("whatfits.lab.worker")  # To see what it imports.

    # Stored, not deflated: the whole zip is gzipped, which is smaller and inflates natively.
    with zipfile.ZipFile(SCRATCH / "python.zip", "w") as bundle:
        for name, source in [*_standard_library(), *_our_code()]:
            bundle.writestr(zipfile.ZipInfo(name + "c"), _pyc(source, name))


if __name__ == "__main__":
    main()
