"""What a lesson is in every language: its scenario, and lesson.toml."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from whatfits.course.authoring import lesson_format
from whatfits.course.authoring.chat_plan import MOST_BOXES, ChatPlan, read_chats
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.figure_plan import FigurePlan
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Each, Name, Table, Text, check_names
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import format_of, open_versioned
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.kinds import kind_for
from whatfits.lab.search import vectors
from whatfits.lab.shared.kind import WidgetKind
from whatfits.model.catalogue import SEARCHER
from whatfits.shop.agents import PIECES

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


def _read_scenario(file: Path) -> tuple[WidgetKind[Any], Any]:
    source = CourseFile.read(file)
    with source.checking():
        kind = kind_for(format_of(parse_file(source.text)))
        return kind, kind.load(source.text)


class Plan:
    def __init__(self, folder: Path) -> None:
        self.folder, self.vectors = folder, _recorded_vectors(folder / VECTORS)
        vectors.known.update(self.vectors)
        self.file = CourseFile.read(folder / "lesson.toml")
        table = self.file.versioned_toml("lesson", lesson_format.VERSION)
        self.kind, self.scenario = _read_scenario(folder / "scenario.json")
        with self.file.checking():
            self.table = lesson_format.plan_for(self.kind).read(lesson_format.rename_chart(table))
        lesson_format.upgrade_plan(self.table, self.kind)
        self.variations: dict[str, Any] = {"start": {}, **self.table.get("variations", {})}
        self.goals = {
            k: v for k, v in self.table["challenge"].items() if k not in ("solution", "wrong")
        }
        self.exercise_settings = self.table.get("exercise", {}).get("settings", {})
        self.rerun: str = self.table.get("exercise", {}).get("reruns", "")
        """The chat that is played again with the learner's function in the agent."""
        with self.file.checking("exercise"):
            check_names(self.exercise_settings, self.kind.settings)
            self.in_exercise = self.kind.vary(self.scenario, self.exercise_settings)
        shown = {k: v for k, v in self.table.get("widget", {}).items() if v != () or k != "tabs"}
        self.opens_with = shown.pop("opens_with", ["answer"])
        """The parts that a figure has before any variation adds more."""
        self.widget: Mapping[str, Any] = {**self.kind.lesson_defaults, **shown}

    def varied(self, name: str) -> Any:
        with self.file.checking("variations", name):
            return self.kind.vary(self.scenario, self.variations[name])

    @cached_property
    def figures(self) -> dict[str, FigurePlan]:
        """Those that lesson.toml declares, and each exercise's, which needs no declaring."""
        tables = {"exercise": {}, "design": {}, **self.table.get("figures", {})}
        for name in tables:
            if not re.fullmatch(r"[a-z0-9_-]+", name):
                problem = "a figure's name is its address. Use only a to z, digits, - and _."
                raise self.file.error(problem, "figures", name)
        return {n: self._figure(n, table) for n, table in tables.items() if n not in self.runs}

    @cached_property
    def chats(self) -> dict[str, ChatPlan]:
        chats = read_chats(self.table.get("chats", {}), self.file)
        with self.file.checking("exercise"):
            check_names([self.rerun] if self.rerun else [], chats)
        for name, figure in self.table.get("figures", {}).items():
            if "boxes" in figure:
                with self.file.checking("figures", name):
                    check_names(figure["chats"], chats)
                if len(figure["chats"]) != 1 or len(figure["boxes"]) > MOST_BOXES:
                    problem = f"name one chat, and at most {MOST_BOXES} boxes."
                    raise self.file.error(problem, "figures", name)
                chats |= chats[figure["chats"][0]].with_boxes(name, [*figure["boxes"].values()])
        return chats

    @cached_property
    def joined_function(self) -> str:
        """The exercise's function, where it takes the place of one of the agent's."""
        source = CourseFile.read(self.folder / "checks.py")
        with source.running():
            name = Checks(source.text, str(source.path)).function_name
        with source.checking("FUNCTION"):
            check_names([name], PIECES)
        return name

    @cached_property
    def design_draws(self) -> bool:
        """A design exercise whose checks have no `draw` has no figure."""
        source = CourseFile.read(self.folder / "design" / "checks.py")
        return bool(re.search(r"(?m)^(def )?draw\b", source.text))

    @cached_property
    def runs(self) -> dict[str, Mapping[str, Any]]:
        """The figures of recorded chats."""
        runs = {n: each for n, each in self.table.get("figures", {}).items() if "chats" in each}
        for name, table in runs.items():
            claimed = [each for claim in table.get("claims", ()) for each in claim.values()]
            with self.file.checking("figures", name):
                check_names([*table["chats"], *claimed], self.chats)
            if not table["chats"] or (table.get("touch") == "call" and len(table["chats"]) > 2):
                problem = "name a chat. At most two fit side by side."
                raise self.file.error(problem, "figures", name)
            if name == "design" or (name == "exercise" and not self.rerun):
                problem = f"the figure `{name}` is drawn by the learner. Give this another name."
                raise self.file.error(problem, "figures", name)
            if "boxes" in table:
                ticked = [each for each in self.chats if each.startswith(f"{name} ")]
                runs[name] = {**table, "chats": ticked, "touch": "chat"}
        if self.rerun:
            runs["exercise"] = {**runs.get("exercise", {}), "chats": [self.rerun], "touch": "chat"}
        return runs

    def _figure(self, name: str, table: Mapping[str, Any]) -> FigurePlan:
        if len(table.get("steps", ())) > 1 and table.get("touch"):
            problem = "a figure has one thing to touch. Give it `steps` or `touch`, not both."
            raise self.file.error(problem, "figures", name)
        kind, scenario, start = self.kind, self.scenario, table.get("start", {})
        common = {key: table[key] for key in ("shows", "touch", "range") if key in table}
        if "scenario" in table:
            kind, scenario = _read_scenario(self.folder / Path(table["scenario"]).name)
        elif name in ("exercise", "design"):
            common = {"touch": kind.touches[0], **common}
            scenario = self.in_exercise
        if name == "predict" and not table.keys() & {"start", "steps", "scenario"}:
            start = self.table["predict"].get("shows", "start")
        with self.file.checking("figures", name):
            steps = table.get("steps") or {"start": {}}
            if not isinstance(steps, dict):
                check_names(steps, self.variations)
                steps = {each: self.variations[each] for each in steps}
            if isinstance(start, str):
                check_names([start], self.variations)
                start = self.variations[start]
            steps = {step: {**start, **common, **changes} for step, changes in steps.items()}
            (figure := FigurePlan(kind, scenario, steps)).check()
        return figure.with_choices_as_steps()

    @cached_property
    def challenge(self) -> tuple[Any, Any]:
        """Its start, and its solution."""
        challenge = self.kind.challenge(**self.goals)
        with self.file.checking("challenge"):
            challenge.check(start := self.kind.vary(self.scenario, challenge.start))
            return start, self.kind.vary(start, self.table["challenge"]["solution"])
