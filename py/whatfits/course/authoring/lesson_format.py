"""What lesson.toml and the head of a lesson's text may contain. See docs/lessons.md."""

import re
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
from whatfits.lab.answers.chatting import MOST_READ
from whatfits.lab.shared.kind import WidgetKind
from whatfits.shop.agents import BUILT_IN, DESCRIPTIONS
from whatfits.shop.customers import customers

VERSION = 4
LEAST_VARIANTS = 20
# This is the start of an activity, or of a paragraph that has a `try:` link.
_FIRST_USE_OF_THE_WIDGET = re.compile(r"^(?=:::)|(?<=\n\n)(?=\S(?:.|\n(?!\n|:::))*\]\(try:)", re.M)


class _Changes:
    """Changes to a scenario. They are checked later, against the scenario that they change."""

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            raise InputError("not_an_object")
        return value


class _Either:
    """A name or a list of names where that is given, and otherwise a table."""

    def __init__(self, names: Field, table: Field) -> None:
        self._names, self._table = names, table

    def read(self, value: object) -> object:
        return (self._table if isinstance(value, dict) else self._names).read(value)


class _AnyFigure:
    """A figure of recorded chats is known by that field."""

    def read(self, value: object) -> object:
        return (_RUNS if isinstance(value, dict) and "chats" in value else _FIGURE).read(value)


class _Wordings:
    """One text, or several that the tries take in turn."""

    def read(self, value: object) -> object:
        return (Many(Text(), 50) if value and isinstance(value, list) else Text()).read(value)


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
    ("true_when",),
)
_CLAIMS = Many(_all_of(more=Name(), less=Name()), 20)
_CHAT = Table(
    {
        "like": Name(),
        "customer": Choice(tuple(customers())),
        "says": Many(Table(dict.fromkeys(("text", "needs", "never"), _Wordings()), ("text",)), 30),
        "changes": Table(dict.fromkeys(("status", "address"), _Wordings())),
        "agent": Choice(BUILT_IN),
        "code": Name(may_be_blank=True),
        "window": Whole(100, MOST_READ),
        "system": Text(),
        "tools": Among(*DESCRIPTIONS),
        "descriptions": Table(dict.fromkeys(DESCRIPTIONS, Text())),
        "temperature": Number(0, 2),
        "draw": Whole(1, 999),
        "tries": Whole(0, 200),
    }
)
_RUNS = Table(
    {
        "chats": Names(8),
        "touch": Choice(("call", "chat")),
        "calls": Many(Whole(-99, 99), 2),
        "shows": Among("json", "tools", "texts", "turns", "bill", "only_sent"),
        "boxes": Each(Many(Whole(0, 99), 20)),
        "claims": _CLAIMS,
    }
)
_FIGURE = Table(
    {
        "scenario": Name(),
        "start": _Either(Name(), _Changes()),
        "steps": _Either(Names(8), Each(_Changes())),
        "shows": Many(Name(), 9),
        "touch": Name(may_be_blank=True),
        "range": Many(Whole(0, 10**9), 2),
    }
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
        "claims": _CLAIMS,
    },
    ("swap", "conditions"),
)


def controls_of(kind: WidgetKind[Any]) -> list[str]:
    """What a variation's `adds` may name. Only the parts have an effect."""
    return [*kind.settings, *kind.tabs, *kind.parts]


def plan_for(kind: WidgetKind[Any]) -> Table:
    """The settings, tabs and goals that a lesson can name depend on its kind of scenario."""
    widget: dict[str, Field] = {
        "settings": Among(*(name for name in kind.settings if name != "window")),
        "tabs": Among(*kind.tabs),
        "opens_with": Among(*controls_of(kind)),  # Only formats 2 and 3 have this.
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
            "exercise": Table({"settings": _Changes(), "replaces": Name(), "reruns": Name()}),
            "chats": Each(_CHAT),
            "challenge": Table({**challenge, **kind.challenge_goals}, ("may_change", "solution")),
            "figures": Each(_AnyFigure()),
            "chart": _all_of(x=_NUMBERS, series=Each(_NUMBERS)),
            "study": _STUDY,
        },
        ("format", "minutes", "predict", "challenge"),
    )


WORDS = Table(
    {
        "title": Name(),
        "summary": Text(),
        "predict": _all_of(question=Text(), choices=Each(Text()), explanation=Text()),
        "challenge": Table(
            {"task": Text(), "hint": Text(), "explanation": Text(), "goals": Each(Name())},
            ("task", "hint", "explanation"),
        ),
        "exercise": _EXERCISE,
        "design": _EXERCISE,
        "former": _all_of(question=Text(), choices=Each(Text())),  # Only format 2 has this.
        "recall": Many(
            _all_of(question=Text(), right=Text(), wrong=Many(Text(), 5), why=Text()), 9
        ),
        "broken": _all_of(story=Text(), cause=Text(), why=Text()),
        "guide": _all_of(objectives=_LINES, mistakes=_LINES, discuss=_LINES),
        "names": Each(Name()),
        "figures": Each(Table({"caption": Text(), "steps": Each(Text())})),
        "chart": _all_of(x=Name(), y=Name(), caption=Text()),
        "study": _all_of(measure=Text(), conditions=Each(Text())),
        "model_translated": Flag(),
        "scenario": Each(Text()),
        "glossary": Each(Text()),
    },
    ("title", "summary", "predict", "challenge", "exercise"),
)


def rename_chart(table: dict[str, Any]) -> dict[str, Any]:
    """Before format 4, the chart of published numbers was called the figure."""
    figure = table.get("figure")
    # A [figure.NAME] is a slip for [figures.NAME], and is left to be reported as that.
    if isinstance(figure, dict) and all(isinstance(each, dict) for each in figure.values()):
        return table
    return {"chart" if name == "figure" else name: value for name, value in table.items()}


def upgrade_plan(table: dict[str, Any], kind: WidgetKind[Any]) -> None:
    """Replace the number of the format with what it means, so that no other code asks for it.

    Lessons of format 1 were written before text was folded and easy challenges were refused.
    Before format 4, a stage's text began beside its widget, and it gets a figure in that place.
    """
    version = table.pop("format")
    table["folds_text"] = table["refuses_easy_challenge"] = version > 1
    table["needs_opening"] = version < 4
    if table["needs_opening"]:
        table.setdefault("figures", {}).setdefault("opening", {"touch": kind.touches[0]})


def upgrade_words(head: dict[str, Any], body: str, table: dict[str, Any]) -> str:
    """Gives the text as format 4 has it."""
    # Format 2 kept a replaced question's words. Only the names of its choices are still needed.
    if former := head.pop("former", None):
        table["predict"].setdefault("replaced_choices", tuple(former["choices"]))
    body = re.sub(r"^::: *figure[ \t]*$", "::: chart", body, flags=re.MULTILINE)
    if table["needs_opening"] and "::: figure opening" not in body:
        body = _FIRST_USE_OF_THE_WIDGET.sub("::: figure opening\n", body, count=1)
    return body
