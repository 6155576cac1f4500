"""Read a lesson's folder."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from whatfits.course.authoring import lesson_format
from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.figure import Figure, read_figure
from whatfits.course.authoring.lesson import Exercise, Lesson, Prediction
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.prose import Prose
from whatfits.course.recording.quotes import Quotes, Study
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import excerpt
from whatfits.inputs.fields import check_names
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.display import show, show_call
from whatfits.lab.shared.config import WidgetConfig

ACTIVITIES = ("predict", "challenge", "exercise")


class _Reader:
    def __init__(self, folder: Path, language: str, host: Host) -> None:
        self.folder, self.language = folder, language
        self.source = source = Plan(folder)
        self.plan_file, self.plan, self.variations = source.file, source.table, source.variations
        self.kind, self.scenario, self.quotes = source.kind, source.scenario, Quotes(source)

        self.page = CourseFile.read(folder / f"{language}.md")
        parts = re.split(r"^\+\+\+[ \t]*$", self.page.text, maxsplit=2, flags=re.MULTILINE)
        if len(parts) != 3 or parts[0].strip():
            raise self.page.error("start the file with its TOML head, between two lines of +++.")
        with self.page.checking():
            head = self.page.toml(parts[1], parts[0].count("\n") + 1)
            self.words = lesson_format.WORDS.read(head)
        self.body = parts[2]

        self.prose = Prose(source, self.quotes, load_strings(language), host)

    def text(self, markdown: str, *, inline: bool = False) -> Markup:
        return self.prose.render(markdown, self.page, inline=inline)

    def texts(self, table: Mapping[str, str], *, inline: bool = False) -> dict[str, Markup]:
        return {name: self.text(each, inline=inline) for name, each in table.items()}

    def lesson(self, slug: str) -> Lesson:
        return Lesson(
            folder=self.folder,
            slug=slug,
            title=self.words["title"],
            summary=self.text(self.words["summary"], inline=True),
            minutes=self.plan["minutes"],
            kind=self.kind,
            scenario=self.scenario,
            widget=self.widget(slug),
            solved=self.source.challenge[1],
            sections=self.sections(),
            prediction=self.prediction(),
            challenge=self.texts(self.words["challenge"]),
            exercise=self.exercise(),
            glossary=self.texts(self.words.get("glossary", {}), inline=True),
            figure=self.figure(),
            study=self.study(),
            is_model_translated=self.words.get("model_translated", False),
            pictures=self.prose.pictures,
            plan_file=self.plan_file,
            page=self.page,
        )

    def widget(self, slug: str) -> WidgetConfig:
        source = self.source
        widget = WidgetConfig(
            f"lesson-{slug}",
            self.kind.dump(self.scenario),
            challenge=source.goals,
            exercise_settings=source.exercise_settings,
            kind=self.kind.name,
            glosses=self.glosses(),
            recorded=self.quotes.for_widget,
            **source.widget,
        )
        for name, variation in self.variations.items():
            source.varied(name)
            with self.plan_file.checking("variations", name):
                check_names([str(variation.get("tab", widget.tabs[0]))], widget.tabs)
        return widget

    def sections(self) -> list[Markup | str]:
        parts = re.split(r"^::: *(\w+)[ \t]*$", self.body, flags=re.MULTILINE)
        with self.page.checking(":::"):
            check_names(
                parts[1::2], blocks := (*ACTIVITIES, *{"figure", "study"} & self.plan.keys())
            )
        for name in blocks:
            if parts[1::2].count(name) != 1:
                raise self.page.error(
                    f"put `::: {name}` on a line of its own, exactly once.", ":::"
                )
        return [part if n % 2 else self.text(part) for n, part in enumerate(parts)]

    def prediction(self) -> Prediction:
        plan, words = self.plan["predict"], self.words["predict"]
        with self.plan_file.checking("predict"):
            check_names([plan["shows"]], self.variations)
            check_names(plan["true_when"], words["choices"])
        with self.page.checking("choices"):
            check_names(words["choices"], plan["true_when"])
        tests = plan["true_when"].items()
        true = [name for name, test in tests if self.prose.is_true(test, self.plan_file)]
        if len(true) != 1:
            problem = f"exactly one choice must be true, and the packer finds {true or 'none'}."
            raise self.plan_file.error(f"{problem} Change the tests or the scenario.", "true_when")
        return Prediction(
            self.text(words["question"]),
            self.texts(words["choices"], inline=True),
            true[0],
            self.text(words["explanation"]),
            self.variations[plan["shows"]],
        )

    def figure(self) -> Figure | None:
        if "figure" not in self.plan:
            return None
        if not (words := self.words.get("figure")):
            raise self.page.error("lesson.toml has a figure. Add a [figure] table of its words.")
        caption = self.text(words["caption"], inline=True)
        return read_figure(self.plan["figure"], words, caption, self.plan_file)

    def study(self) -> Study | None:
        if not (study := self.plan.get("study")):
            return None
        words = self.words.get("study", {"conditions": {}})
        if {*words["conditions"]} != {*study["conditions"]}:
            problem = "add a [study] table, with words for each of lesson.toml's conditions."
            raise self.page.error(problem, "[study]")
        measure = self.text(words["measure"], inline=True)
        labels = self.texts(words["conditions"], inline=True)
        return Study(measure, labels, study.get("watch", "right"), self.quotes.spreads)

    def glosses(self) -> dict[str, str]:
        glosses: dict[str, str] = self.words.get("scenario", {})
        stored = self.kind.dump(self.scenario)
        for text in glosses:
            if json.dumps(text, ensure_ascii=False) not in stored:
                problem = f"scenario.json has no text “{excerpt(text)}”. Copy it exactly."
                raise self.page.error(problem, "[scenario]", text)
        return glosses

    def code(self, name: str) -> CourseFile:
        """starter.zh.py, where there is one, has its comments in that language."""
        own = self.folder / f"{name}.{self.language}.py"
        return CourseFile.read(own if own.exists() else self.folder / f"{name}.py")

    def exercise(self) -> Exercise:
        words = self.words["exercise"]
        starter, solution = self.code("starter"), self.code("solution")
        source = CourseFile.read(self.folder / "checks.py")
        with source.running():
            checks = Checks(source.text, str(source.path))
            name = checks.function_name
            examples = [(show_call(name, c), show(checks.expected(c))) for c in checks.shown]
        feedback = self.texts({"passed": words["passed"], **words["feedback"]})
        hints = [self.text(hint) for hint in words["hints"]]
        others = (CourseFile.read(each).text for each in sorted(self.folder.glob("starter*.py")))
        task, starters = self.text(words["task"]), [*dict.fromkeys([starter.text, *others])]
        return Exercise(task, hints, feedback, examples, starter, solution, source, starters)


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
