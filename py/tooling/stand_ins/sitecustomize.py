"""Shipped as the browser's `sitecustomize`, so it runs before Pyodide imports anything big."""

import gc
import zipimport

# Start-up makes no garbage worth collecting. The worker's entry point turns this back on.
gc.disable()

_read = zipimport._get_module_code  # type: ignore[attr-defined]
_just_read: dict[str, object] = {}


def _read_once(importer: zipimport.zipimporter, name: str) -> object:
    """zipimport unmarshals each module twice: first for its file name, then for its code."""
    return _just_read.pop(name, None) or _just_read.setdefault(name, _read(importer, name))


zipimport._get_module_code = _read_once  # type: ignore[attr-defined]


def _use_compiled_dataclasses() -> None:
    """Compiling each dataclass's methods anew took two fifths of the time to import our code."""
    import dataclasses

    from dataclass_code import COMPILED  # type: ignore[import-not-found]

    def execute(source: str, names: dict[str, object], results: dict[str, object]) -> None:
        if source not in COMPILED:
            COMPILED[source] = compile(source, "<string>", "exec")
        exec(COMPILED[source], names, results)

    dataclasses.exec = execute  # type: ignore[attr-defined]


_use_compiled_dataclasses()
