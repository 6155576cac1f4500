"""What lesson.toml and the head of en.md may contain. docs/lessons.md explains each key."""

from whatfits.lab.config import LABELS, TABS
from whatfits.lab.fields import Each, Flag, Name, Names, Table, Text, Whole, check_names
from whatfits.lab.scenario import SETTINGS
from whatfits.lab.strings import InputError

VERSION = 1


class _Changes:
    """Checked later, against the scenario that they change."""

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            raise InputError("not_an_object")
        return value


class _Among:
    def __init__(self, *known: str) -> None:
        self._known = known

    def read(self, value: object) -> tuple[str, ...]:
        check_names(names := Names().read(value), self._known)
        return names


class _Texts:
    def read(self, value: object) -> list[str]:
        if not isinstance(value, list):
            raise InputError("not_a_list")
        return [Text().read(each) for each in value]


PLAN = Table(
    {
        "format": Whole(1, VERSION),
        "minutes": Whole(1, 600),
        "widget": Table(
            {
                "settings": _Among(*(name for name in SETTINGS if name != "window")),
                "tabs": _Among(*TABS),
                "labels": _Among(*LABELS),
                "rules": Flag(),
            }
        ),
        "variations": Each(_Changes()),
        "predict": Table({"shows": Name(), "true_when": Each(Text())}, ("shows", "true_when")),
        "exercise": Table({"settings": _Changes()}),
        "challenge": Table(
            {
                "start": _Changes(),
                "may_change": Names(),
                "kept": Names(),
                "dropped": Names(),
                "solution": _Changes(),
            },
            ("may_change", "solution"),
        ),
    },
    ("format", "minutes", "predict", "challenge"),
)


def _all_of(**fields: Text | Each | _Texts) -> Table:
    return Table(fields, tuple(fields))


WORDS = Table(
    {
        "title": Name(),
        "summary": Text(),
        "predict": _all_of(question=Text(), choices=Each(Text()), explanation=Text()),
        "challenge": _all_of(task=Text(), hint=Text(), explanation=Text()),
        "exercise": _all_of(task=Text(), hints=_Texts(), feedback=Each(Text()), passed=Text()),
        "glossary": Each(Text()),
    },
    ("title", "summary", "predict", "challenge", "exercise"),
)
