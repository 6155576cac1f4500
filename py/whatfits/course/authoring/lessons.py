"""Read a lesson's folder in one language: its plan, and the words of its en.md or zh.md."""

import json
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup

from whatfits.course.authoring import lesson_format
from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.article import read_sections, with_answer_folded, with_further_folded
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.figure_plan import FigurePlan
from whatfits.course.authoring.figures import Figures
from whatfits.course.authoring.lesson import (
    BrokenRun,
    Exercise,
    Guide,
    Lesson,
    Prediction,
    PublishedChart,
    Quiz,
    Section,
)
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.prose import Prose
from whatfits.course.recording.quotes import Quotes, Study
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import excerpt
from whatfits.inputs.fields import Among, Choice, check_names
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.display import show, show_call
from whatfits.lab.shared.chart import Chart
from whatfits.lab.shared.config import WidgetConfig

MOST_SERIES = 3
"""Each series of a chart has a line style of its own."""


class _Reader:
    def __init__(self, folder: Path, language: str, host: Host) -> None:
        self.folder, self.language, self.plan = folder, language, Plan(folder)
        self.kind, self.scenario, self.table = self.plan.kind, self.plan.scenario, self.plan.table
        self.quotes = Quotes(self.plan)
        self.page = CourseFile.read(folder / f"{language}.md")
        parts = re.split(r"^\+\+\+[ \t]*$", self.page.text, maxsplit=2, flags=re.MULTILINE)
        if len(parts) != 3 or parts[0].strip():
            raise self.page.error("start the file with its TOML head, between two lines of +++.")
        with self.page.checking():
            head = self.page.toml(parts[1], parts[0].count("\n") + 1)
            self.head = lesson_format.WORDS.read(lesson_format.rename_chart(head))
        self.body = lesson_format.upgrade_words(self.head, parts[2], self.table)
        self.goal_words = self.head["challenge"].pop("goals", {})
        with self.page.checking("goals"):
            known = (
                n.removeprefix("goal.") for n in load_strings().messages if n.startswith("goal.")
            )
            check_names(self.goal_words, [*known])
        names = self.head.get("names", {})
        self.prose = Prose(self.plan, self.quotes, load_strings(language), host, names)

    def text(self, markdown: str, *, inline: bool = False) -> Markup:
        return self.prose.render(markdown, self.page, inline=inline)

    def texts(self, table: Mapping[str, str], *, inline: bool = False) -> dict[str, Markup]:
        return {name: self.text(each, inline=inline) for name, each in table.items()}

    def table_for(self, name: str, planned: object, what: str) -> Any:
        """The words of something optional. A lesson must have both or neither."""
        if planned and name not in self.head:
            raise self.page.error(f"the lesson has {what}. Add a [{name}] table of its words.")
        if name in self.head and not planned:
            raise self.page.error(f"this table needs {what}. Add that, or remove it.", f"[{name}]")
        return self.head.get(name)

    def lesson(self, slug: str) -> Lesson:
        widget, prediction, design = self.widget(slug), self.prediction(), self.folder / "design"
        words, t = self.head.get("figures", {}), load_strings(self.language)
        figures = Figures(self.plan, widget, words, self.prose, self.page, t, self.quotes.chats)
        has_design = self.table_for("design", design.is_dir(), "a folder named design")
        return Lesson(
            folder=self.folder,
            slug=slug,
            title=self.head["title"],
            summary=self.text(self.head["summary"], inline=True),
            minutes=self.table["minutes"],
            is_core=self.table.get("core", False),
            builds_on=self.table.get("builds_on", ()),
            scenario=self.scenario,
            widget=widget,
            solved=self.plan.challenge[1],
            sections=self.sections(figures),
            figures=figures.made,
            runs=figures.runs,
            chats=self.quotes.chats,
            prediction=prediction,
            challenge=self.texts(self.head["challenge"]),
            exercise=self.exercise("exercise", slug, self.folder),
            design=self.exercise("design", f"{slug}.design", design) if has_design else None,
            recall=[*self.recall(slug)],
            broken=self.broken(),
            guide=self.guide(),
            glossary=self.texts(self.head.get("glossary", {}), inline=True),
            chart=self.chart(),
            study=self.study(),
            is_model_translated=self.head.get("model_translated", False),
            pictures=self.prose.pictures,
            plan_file=self.plan.file,
            page=self.page,
        )

    def widget(self, slug: str) -> WidgetConfig:
        source = self.plan
        widget = WidgetConfig(
            f"lesson-{slug}",
            self.kind.dump(self.scenario),
            challenge=source.goals,
            goal_words=self.goal_words,
            kind=self.kind.name,
            glosses=self.glosses(),
            names=self.head.get("names", {}),
            vectors=self.quotes.vectors,
            recorded=self.quotes.for_widget,
            **source.widget,
        )
        for name, variation in self.plan.variations.items():
            source.varied(name)
            with self.plan.file.checking("variations", name):
                FigurePlan(self.kind, self.scenario, {name: variation}).check()
                check_names([str(variation.get("tab", widget.tabs[0]))], widget.tabs)
                Among(*lesson_format.controls_of(self.kind)).read(variation.get("adds", []))
                Choice(("", *self.kind.pictures)).read(variation.get("picture", ""))
        return widget

    def sections(self, figures: Figures) -> list[Section]:
        blocks = ["predict", "challenge", "exercise"]
        blocks += [name for name in ("chart", "study") if name in self.table]
        if "design" in self.head:
            blocks.append("design")
        read = read_sections(self.body, self.page, self.prose, figures, blocks)
        sections = with_further_folded([*read])
        figures.finish()
        return with_answer_folded(sections) if self.table["folds_text"] else sections

    def prediction(self) -> Prediction:
        file, plan, own = self.plan.file, self.table["predict"], self.head["predict"]
        with file.checking("predict"):
            check_names([plan.get("shows", "start")], self.plan.variations)
            check_names([*plan["true_when"], *plan.get("order", ())], own["choices"])
        with self.page.checking("choices"):
            check_names(own["choices"], plan["true_when"])
        true = [name for name, test in plan["true_when"].items() if self.prose.is_true(test, file)]
        if len(true) != 1:
            problem = f"exactly one choice must be true, and the packer finds {true or 'none'}."
            raise file.error(f"{problem} Change the tests or the scenario.", "true_when")
        replaced = plan.get("replaced_choices", ())
        if reused := own["choices"].keys() & replaced:
            problem = f"`{min(reused)}` was a choice of a replaced question. Rename the new one."
            raise self.page.error(problem, "choices")
        choices = self.texts(own["choices"], inline=True)
        return Prediction(
            self.text(own["question"]),
            {name: choices[name] for name in (*plan.get("order", ()), *choices)},
            true[0],
            self.text(own["explanation"]),
            [*replaced, *choices],
        )

    def recall(self, slug: str) -> Iterator[Quiz]:
        """The right choice's place follows from the slug, so an author's habits do not show."""
        for number, each in enumerate(self.head.get("recall", ())):
            texts = [*each["wrong"]]
            place = zlib.crc32(f"{slug} {number}".encode()) % (len(texts) + 1)
            texts.insert(place, each["right"])
            choices = self.texts({str(n): text for n, text in enumerate(texts)}, inline=True)
            question, why = (self.text(each[name], inline=True) for name in ("question", "why"))
            yield Quiz(question, choices, str(place), why)

    def broken(self) -> BrokenRun | None:
        plan = self.table.get("broken")
        if not (own := self.table_for("broken", plan, "[broken]")):
            return None
        with self.plan.file.checking("broken"):
            check_names([shows := self.table["broken"]["shows"]], self.plan.variations)
        return BrokenRun(**self.texts(own, inline=True), changes=self.plan.variations[shows])

    def guide(self) -> Guide:
        lists = self.head.get("guide", {}).items()
        return Guide(**{name: [self.text(t, inline=True) for t in texts] for name, texts in lists})

    def chart(self) -> PublishedChart | None:
        if not (words := self.table_for("chart", "chart" in self.table, "a chart")):
            return None
        file, xs, series = self.plan.file, self.table["chart"]["x"], self.table["chart"]["series"]
        if not (xs and 0 < len(series) <= MOST_SERIES):
            raise file.error(f"a chart needs `x`, and 1 to {MOST_SERIES} series.", "series")
        for name, ys in series.items():
            if len(ys) != len(xs):
                problem = f"give one value for each of the {len(xs)} in `x`."
                raise file.error(problem, "series", name)
        points = {name: list(zip(xs, ys, strict=True)) for name, ys in series.items()}
        chart = Chart.of_table(xs, [y for ys in series.values() for y in ys])
        caption = self.text(words["caption"], inline=True)
        return PublishedChart(words["x"], words["y"], caption, points, chart)

    def study(self) -> Study | None:
        if not (study := self.table.get("study")):
            return None
        words = self.head.get("study", {"conditions": {}})
        if {*words["conditions"]} != {*study["conditions"]}:
            problem = "add a [study] table, with words for each of lesson.toml's conditions."
            raise self.page.error(problem, "[study]")
        measure = self.text(words["measure"], inline=True)
        labels = self.texts(words["conditions"], inline=True)
        return Study(measure, labels, study.get("watch", "right"), self.quotes.spreads)

    def glosses(self) -> dict[str, str]:
        glosses: dict[str, str] = self.head.get("scenario", {})
        stored = self.plan.kind.dump(self.plan.scenario)
        stored += "".join(each.kind.dump(each.scenario) for each in self.plan.figures.values())
        for text in glosses:
            if json.dumps(text, ensure_ascii=False) not in stored:
                problem = f"scenario.json has no text “{excerpt(text)}”. Copy it exactly."
                raise self.page.error(problem, "[scenario]", text)
        return glosses

    def code(self, folder: Path, name: str) -> CourseFile:
        """starter.zh.py, where there is one, has its comments in that language."""
        own = folder / f"{name}.{self.language}.py"
        return CourseFile.read(own if own.exists() else folder / f"{name}.py")

    def exercise(self, table: str, key: str, folder: Path) -> Exercise:
        words = self.head[table]
        starter, solution = self.code(folder, "starter"), self.code(folder, "solution")
        source = CourseFile.read(folder / "checks.py")
        with source.running():
            checks = Checks(source.text, str(source.path))
            numbers = range(2, checks.variants + 1)
            variants = [checks, *(Checks(source.text, str(source.path), n) for n in numbers)]
            examples = [*map(_examples, variants)]
        if not (isinstance(checks.function_name, str) and checks.function_name.isidentifier()):
            raise source.error("`FUNCTION` must be only a function's name, in quotes.", "FUNCTION")
        if (replaces := self.table.get(table, {}).get("replaces", "")) == checks.function_name:
            problem = "saved code is told apart by its function's name. Give the new one another."
            raise self.plan.file.error(problem, "replaces")
        names = {name: words.get("properties", {}).get(name, name) for name in checks.properties}
        others = (CourseFile.read(each).text for each in sorted(folder.glob("starter*.py")))
        return Exercise(
            name=table,
            key=key,
            folder=folder,
            task=self.text(words["task"]),
            hints=[self.text(hint) for hint in words["hints"]],
            feedback=self.texts({"passed": words["passed"], **words["feedback"]}),
            properties=self.texts(names, inline=True),
            why=self.text(words.get("why", ""), inline=True),
            examples=examples,
            starter=starter,
            solution=solution,
            checks=source,
            starters=[*dict.fromkeys([starter.text, *others])],
            function_name=checks.function_name,
            replaces=replaces,
        )


def _examples(checks: Checks) -> list[tuple[str, str]]:
    return [(show_call(checks.function_name, c), show(checks.expected(c))) for c in checks.shown]


def lesson_folders(course: Path | None = None) -> dict[str, Path]:
    return read_manifest(course).folders


def read_lesson(slug: str, folder: Path, language: str = "en", host: Host = Host.WEB) -> Lesson:
    return _Reader(folder, language, host).lesson(slug)


def read_course(course: Path | None = None, language: str | None = None) -> list[Lesson]:
    """With no `language`, in the course's first."""
    manifest = read_manifest(course)
    return [
        read_lesson(*each, language or manifest.languages[0]) for each in manifest.folders.items()
    ]
