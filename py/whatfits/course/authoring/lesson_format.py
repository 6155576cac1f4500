"""What lesson.toml and the head of a lesson's text may contain. See docs/lessons.md."""

from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import (
    Among,
    Choice,
    Each,
    Field,
    Flag,
    Many,
    Name,
    Names,
    Number,
    Table,
    Text,
    Whole,
)
from whatfits.lab.shared.kind import WidgetKind

VERSION = 3
LEAST_VARIANTS = 20


class _Changes:
    """Changes to a scenario. They are checked later, against the scenario that they change."""

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            raise InputError("not_an_object")
        return value


def _all_of(**fields: Field) -> Table:
    return Table(fields, tuple(fields))


_NUMBERS = Many(Number(0, 10**12), 50)
_PREDICT = Table(
    {
        "shows": Name(),
        "true_when": Each(Text()),
        "order": Names(),
        "replaced_choices": Names(),
        "former_answer": Name(),  # Only format 2 has this, and nothing uses it now.
    },
    ("shows", "true_when"),
)
_EXERCISE = Table(
    {
        "task": Text(),
        "hints": Many(Text(), 100),
        "feedback": Each(Text()),
        "passed": Text(),
        "properties": Each(Text()),
        "why": Text(),
    },
    ("task", "hints", "feedback", "passed"),
)
_LINES = Many(Text(), 9)
_STUDY = Table(
    {
        "variants": Whole(LEAST_VARIANTS, 200),
        "swap": Each(Names()),
        "shuffle": Name(),
        "conditions": Names(12),
        "watch": Choice(("right", "wrong")),
        "claims": Many(_all_of(more=Name(), less=Name()), 20),
    },
    ("swap", "conditions"),
)


def controls_of(kind: WidgetKind[Any]) -> list[str]:
    return [*kind.settings, *kind.tabs, *kind.parts]


def plan_for(kind: WidgetKind[Any]) -> Table:
    """The settings, tabs and goals that a lesson can name depend on its kind of scenario."""
    widget: dict[str, Field] = {
        "settings": Among(*(name for name in kind.settings if name != "window")),
        "tabs": Among(*kind.tabs),
        "opens_with": Among(*controls_of(kind)),
        "picture": Choice(tuple(kind.pictures)),
        **kind.lesson_options,
    }
    challenge: dict[str, Field] = {
        "start": _Changes(),
        "may_change": Names(),
        "solution": _Changes(),
        "wrong": Many(_Changes(), 50),
    }
    return Table(
        {
            "format": Whole(1, VERSION),
            "minutes": Whole(1, 600),
            "core": Flag(),
            "builds_on": Names(),
            "widget": Table(widget),
            "variations": Each(_Changes()),
            "predict": _PREDICT,
            "broken": _all_of(shows=Name()),
            "exercise": Table({"settings": _Changes()}),
            "challenge": Table({**challenge, **kind.challenge_goals}, ("may_change", "solution")),
            "figure": _all_of(x=_NUMBERS, series=Each(_NUMBERS)),
            "study": _STUDY,
        },
        ("format", "minutes", "predict", "challenge"),
    )


WORDS = Table(
    {
        "title": Name(),
        "summary": Text(),
        "predict": _all_of(question=Text(), choices=Each(Text()), explanation=Text()),
        "challenge": _all_of(task=Text(), hint=Text(), explanation=Text()),
        "exercise": _EXERCISE,
        "design": _EXERCISE,
        "former": _all_of(question=Text(), choices=Each(Text())),  # Only format 2 has this.
        "recall": Many(
            _all_of(question=Text(), right=Text(), wrong=Many(Text(), 5), why=Text()), 9
        ),
        "broken": _all_of(story=Text(), cause=Text(), why=Text()),
        "guide": _all_of(objectives=_LINES, mistakes=_LINES, discuss=_LINES),
        "names": Each(Name()),
        "figure": _all_of(x=Name(), y=Name(), caption=Text()),
        "study": _all_of(measure=Text(), conditions=Each(Text())),
        "model_translated": Flag(),
        "scenario": Each(Text()),
        "glossary": Each(Text()),
    },
    ("title", "summary", "predict", "challenge", "exercise"),
)


def upgrade_plan(table: dict[str, Any]) -> None:
    """Replace the number of the format with what it means, so that no other code asks for it.

    Lessons of format 1 were written before text was folded and easy challenges were refused.
    """
    is_first = table.pop("format") == 1
    table["folds_text"] = table["refuses_easy_challenge"] = not is_first


def upgrade_words(head: dict[str, Any], table: dict[str, Any]) -> None:
    """Format 2 kept a replaced question's words. Only the names of its choices are still needed."""
    if former := head.pop("former", None):
        table["predict"].setdefault("replaced_choices", tuple(former["choices"]))
