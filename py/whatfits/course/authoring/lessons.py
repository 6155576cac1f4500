"""Read a lesson's folder."""

import json
import re
from pathlib import Path

from markupsafe import Markup

from whatfits.course.authoring import lesson_format
from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.figure import Figure, read_figure
from whatfits.course.authoring.lesson import Exercise, Guide, Lesson
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.prose import Passage
from whatfits.course.authoring.questions import read_broken, read_prediction, read_recall
from whatfits.course.authoring.words import Wording
from whatfits.course.recording.quotes import Study
from whatfits.inputs.errors import excerpt
from whatfits.inputs.fields import Among, Choice, check_names
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.display import show, show_call
from whatfits.lab.shared.config import WidgetConfig

ACTIVITIES = ("predict", "challenge", "exercise")
_OPTIONAL = {"figure", "study", "design"}


class _Reader(Wording):
    def __init__(self, folder: Path, language: str, host: Host) -> None:
        super().__init__(Plan(folder), language, host)
        self.folder, self.language = folder, language
        self.kind, self.scenario, self.table = self.plan.kind, self.plan.scenario, self.plan.table

    def lesson(self, slug: str) -> Lesson:
        (sections, passages), design = self.sections(), self.folder / "design"
        has_design = self.table_for("design", design.is_dir(), "a folder named design")
        return Lesson(
            folder=self.folder,
            slug=slug,
            title=self.head["title"],
            summary=self.text(self.head["summary"], inline=True),
            minutes=self.table["minutes"],
            is_core=self.table.get("core", False),
            builds_on=self.table.get("builds_on", ()),
            kind=self.kind,
            scenario=self.scenario,
            widget=self.widget(slug),
            solved=self.plan.challenge[1],
            sections=sections,
            passages=passages,
            folded=self.folded(sections),
            prediction=read_prediction(self),
            challenge=self.texts(self.head["challenge"]),
            exercise=self.exercise("exercise", slug, self.folder),
            design=self.exercise("design", f"{slug}.design", design) if has_design else None,
            recall=[*read_recall(self, slug)],
            broken=read_broken(self),
            guide=self.guide(),
            glossary=self.texts(self.head.get("glossary", {}), inline=True),
            figure=self.figure(),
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
            exercise_settings=source.exercise_settings,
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
                check_names([str(variation.get("tab", widget.tabs[0]))], widget.tabs)
                Among(*lesson_format.controls_of(self.kind)).read(variation.get("adds", []))
                Choice(("", *self.kind.pictures)).read(variation.get("picture", ""))
        return widget

    def sections(self) -> tuple[list[Markup | str], list[Passage | str]]:
        parts = re.split(r"^::: *(\w+)[ \t]*$", self.body, flags=re.MULTILINE)
        with self.page.checking(":::"):
            check_names(
                parts[1::2],
                blocks := (*ACTIVITIES, *_OPTIONAL & {*self.table, *self.head.keys() & {"design"}}),
            )
        for name in blocks:
            if parts[1::2].count(name) != 1:
                raise self.page.error(
                    f"put `::: {name}` on a line of its own, exactly once.", ":::"
                )
        sections: list[Markup | str] = []
        passages: list[Passage | str] = []
        for n, part in enumerate(parts):
            whole, pieces = (part, [part]) if n % 2 else self.prose.render_body(part, self.page)
            sections.append(whole)
            passages += pieces
        return sections, passages

    def guide(self) -> Guide:
        lists = self.head.get("guide", {}).items()
        return Guide(**{name: [self.text(t, inline=True) for t in texts] for name, texts in lists})

    def folded(self, sections: list[Markup | str]) -> range:
        """From the prediction up to the next activity, which must stay within reach."""
        first = sections.index("predict") + 1
        ends = [
            n for n in range(first + 1, len(sections), 2) if sections[n] in (*ACTIVITIES, "design")
        ]
        return (
            range(first, min(ends, default=len(sections))) if self.table["format"] > 1 else range(0)
        )

    def figure(self) -> Figure | None:
        if "figure" not in self.table:
            return None
        if not (words := self.head.get("figure")):
            raise self.page.error("lesson.toml has a figure. Add a [figure] table of its words.")
        caption = self.text(words["caption"], inline=True)
        return read_figure(self.table["figure"], words, caption, self.plan.file)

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
        stored = self.kind.dump(self.scenario)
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
