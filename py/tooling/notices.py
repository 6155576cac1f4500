"""The licence texts that must travel with what the site ships."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution

from tooling.environment import ROOT


def _licences() -> Iterator[tuple[str, str]]:
    yield "whatfits", (ROOT / "LICENSE").read_text(encoding="utf-8")
    for file in sorted((ROOT / "docs" / "licences").iterdir()):  # Their packages have none.
        yield file.stem, file.read_text(encoding="utf-8")
    for name in ("jinja2", "markupsafe"):
        for path in distribution(name).files or ():
            if path.name.startswith("LICENSE"):
                yield name, path.read_text()
    packages = json.loads((ROOT / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    for folder, package in packages.items():
        if folder and not package.get("dev"):
            for file in (ROOT / folder).glob("LICENSE*"):
                yield folder.removeprefix("node_modules/"), file.read_text(encoding="utf-8")


def notices() -> str:
    overview = (ROOT / "docs" / "third-party.md").read_text(encoding="utf-8")
    return overview + "".join(f"\n\n===== {name} =====\n\n{text}" for name, text in _licences())
