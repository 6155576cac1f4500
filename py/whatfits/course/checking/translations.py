"""Find what one language has and another lacks."""

import re
from collections.abc import Iterator, Mapping

from whatfits.course.authoring.lesson import Exercise, Lesson
from whatfits.course.errors import CourseError
from whatfits.course.resources import ASSETS, SITE, asset_manifest, load_strings


def _blanks(message: str) -> set[str]:
    return set(re.findall(r"\{(\w+)\}", message))


def _scripts() -> str:
    files = (asset_manifest()[name]["file"] for name in ("page.js", "scorm.js"))
    return "".join((ASSETS / file).read_text(encoding="utf-8") for file in files)


def interface_problems(language: str) -> Iterator[CourseError]:
    english, own = load_strings("en").messages, load_strings(language).messages
    folder = SITE / "locales" / language
    for name, message in english.items():
        if name not in own:
            # Not every language has a singular, so only a script that names one needs it.
            if not name.endswith(".one") or f'"{name}"' in _scripts():
                yield CourseError(f"add the string {name}.", folder)
        elif _blanks(own[name]) != _blanks(message):
            yield CourseError(f"{name} must fill in {sorted(_blanks(message))}.", folder)
    for name in own.keys() - english.keys():
        yield CourseError(f"English has no string {name}. Remove or rename it.", folder)


def _help_in(exercise: Exercise) -> Iterator[tuple[str, str]]:
    table = f"[{exercise.name}]"
    yield from ((f"the feedback `{code}`", table) for code in exercise.feedback)
    named = (name for name, words in exercise.properties.items() if words != name)
    yield from ((f"words for the property `{name}`", table) for name in named)
    if exercise.why:
        yield "the question `why`", table
    yield from ((f"hint {n}", "hints") for n in range(1, len(exercise.hints) + 1))


def _contents(lesson: Lesson) -> Mapping[str, str]:
    """What every language of a lesson must have, each with the word to look for in its file."""
    return {
        **{
            f"{what} of the {each.name}" if each.name == "design" else what: near
            for each in lesson.exercises
            for what, near in _help_in(each)
        },
        **{f"recall question {n}": "recall" for n in range(1, len(lesson.recall) + 1)},
        **{
            f"line {n} of the guide's {name}": "[guide]"
            for name, lines in vars(lesson.guide).items()
            for n in range(1, len(lines) + 1)
        },
        **{f"glossary term {n}": "[glossary]" for n in range(1, len(lesson.glossary) + 1)},
        **{f"the figure `{name}`": "+++" for name in (*lesson.figures, *lesson.runs)},
        **{
            f"a link to `try:{name}`": "+++"
            for name in re.findall(r"\(try:(\S+?)\)", lesson.page.text)
        },
    }


def lesson_problems(versions: list[Lesson]) -> Iterator[CourseError]:
    """`versions` are one lesson in each of a course's languages."""
    for lesson in versions:
        own = _contents(lesson)
        for other in versions:
            for what, near in _contents(other).items():
                if what not in own:
                    yield lesson.page.error(f"add {what}, which {other.page.path.name} has.", near)
