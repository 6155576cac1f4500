"""The packer's own source, in the order in which a student should read it."""

import ast
from pathlib import Path
from typing import NamedTuple

from whatfits.course.resources import PACKAGE

_CORE = PACKAGE / "core"
# Each folder with the stage that teaches it, and its modules. One that is not listed goes last.
_IDEAS = {
    "": ("window", "items counters builder ordering render"),
    "rules": (
        "sources",
        "verdicts pruning access ranking retrieval on_demand forgetting pressure order truncation",
    ),
    "text": ("position", "facts position shorten identifiers"),
    "history": ("compaction", "messages summaries compaction clearing notes checkpoint"),
    "agents": ("steps", "tools steps cache cache_presets isolation spending"),
    "replay": ("capstone", "script policy player agent layout memory results evaluation answers"),
}
_FORMER_ANCHORS = {"items": "selection"}


class Module(NamedTuple):
    name: str
    summary: str
    code: str
    other_anchor: str
    """Links from before it was in a folder lead here too."""


class Idea(NamedTuple):
    name: str
    stage: str
    modules: list[Module]


def _module(file: Path) -> Module:
    name, code = file.relative_to(_CORE).with_suffix("").as_posix(), file.read_text("utf-8")
    summary = (ast.get_docstring(ast.parse(code)) or "").partition("\n\n")[0]
    return Module(name, summary, code, file.stem if "/" in name else _FORMER_ANCHORS.get(name, ""))


def packer_source() -> list[Idea]:
    ideas = []
    for folder, (stage, first) in _IDEAS.items():
        listed = [_CORE / folder / f"{name}.py" for name in first.split()]
        files = dict.fromkeys([*listed, *sorted((_CORE / folder).glob("[!_]*.py"))])
        ideas.append(Idea(folder or "packer", stage, [*map(_module, files)]))
    return ideas
