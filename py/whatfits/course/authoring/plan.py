"""What a lesson is in every language: its scenario, and lesson.toml."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from whatfits.course.authoring import lesson_format
from whatfits.course.authoring.course_file import CourseFile
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Each, Name, Table, Text, check_names
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import format_of, open_versioned
from whatfits.lab.kinds import kind_for
from whatfits.lab.search import vectors
from whatfits.model.catalogue import SEARCHER

VECTORS, VECTORS_FORMAT, VECTORS_VERSION = "vectors.json", "whatfits-vectors", 1


class _Vector:
    def read(self, value: object) -> str:
        if not re.fullmatch(r"[A-Za-z0-9+/]{512}", text := Text().read(value)):
            raise InputError("not_a_vector")
        return text


def _recorded_vectors(file: Path) -> dict[str, str]:
    if not file.exists():
        return {}
    source, fields = CourseFile.read(file), {"model": Name(), "revision": Name()}
    with source.checking():
        data = open_versioned(parse_file(source.text), VECTORS_FORMAT, VECTORS_VERSION)
        data = Table({**fields, "vectors": Each(_Vector())}, ("revision", "vectors")).read(data)
    return dict(data["vectors"]) if data["revision"] == SEARCHER.revision else {}


class Plan:
    def __init__(self, folder: Path) -> None:
        self.folder, self.vectors = folder, _recorded_vectors(folder / VECTORS)
        vectors.known.update(self.vectors)
        self.file = CourseFile.read(folder / "lesson.toml")
        table = self.file.versioned_toml("lesson", lesson_format.VERSION)
        scenario_file = CourseFile.read(folder / "scenario.json")
        with scenario_file.checking():
            self.kind = kind_for(format_of(parse_file(scenario_file.text)))
            self.scenario = self.kind.load(scenario_file.text)
        with self.file.checking():
            self.table = lesson_format.plan_for(self.kind).read(table)
        lesson_format.upgrade_plan(self.table)
        self.variations: dict[str, Any] = {"start": {}, **self.table.get("variations", {})}
        self.goals = {
            k: v for k, v in self.table["challenge"].items() if k not in ("solution", "wrong")
        }
        self.exercise_settings = self.table.get("exercise", {}).get("settings", {})
        with self.file.checking("exercise"):
            check_names(self.exercise_settings, self.kind.settings)
            self.in_exercise = self.kind.vary(self.scenario, self.exercise_settings)
        shown = {k: v for k, v in self.table.get("widget", {}).items() if v or k != "tabs"}
        self.widget: Mapping[str, Any] = {**self.kind.lesson_defaults, **shown}

    def varied(self, name: str) -> Any:
        with self.file.checking("variations", name):
            return self.kind.vary(self.scenario, self.variations[name])

    @cached_property
    def challenge(self) -> tuple[Any, Any]:
        """Its start, and its solution."""
        challenge = self.kind.challenge(**self.goals)
        with self.file.checking("challenge"):
            challenge.check(start := self.kind.vary(self.scenario, challenge.start))
            return start, self.kind.vary(start, self.table["challenge"]["solution"])
