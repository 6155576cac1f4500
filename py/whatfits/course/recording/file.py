"""answers.json: for each model, its answers by the key of the exact prompt."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from whatfits.course.authoring.course_file import CourseFile
from whatfits.inputs.fields import Each, Flag, Name, Number, Table, Text, Whole
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import open_versioned
from whatfits.lab.answers.asking import MOST_READ, Answer, Ask
from whatfits.lab.shared.settings import stated_fields
from whatfits.model.catalogue import DEFAULT, SMALL, Pinned

FILE = "answers.json"
FORMAT = "whatfits-answers"
VERSION = 1
ADVICE = "Run `whatfits record` on the course."
LESSON_MODELS = (DEFAULT, SMALL)
"""The models whose answers a lesson can show. The second was the default in earlier releases."""

_ANSWER = Table(
    {
        "probabilities": Each(Number(0, 1)),
        "text": Text(),
        "is_cut": Flag(),
        "tokens": Whole(0, MOST_READ),
        "reused": Whole(0, MOST_READ),
        "seconds": Number(0, 10**6),
    }
)
_MODELS = Table(
    {
        "models": Each(
            Table({"revision": Name(), "answers": Each(_ANSWER)}, ("revision", "answers"))
        )
    },
    ("models",),
)


@dataclass
class Recordings:
    answers: dict[tuple[str, str], dict[str, Answer]] = field(default_factory=dict)
    """By a model's name and revision."""

    @classmethod
    def read(cls, folder: Path) -> "Recordings":
        if not (folder / FILE).exists():
            return cls()
        source = CourseFile.read(folder / FILE)
        with source.checking():
            data = _MODELS.read(open_versioned(parse_file(source.text), FORMAT, VERSION))
        return cls(
            {
                (name, model["revision"]): {k: Answer(**v) for k, v in model["answers"].items()}
                for name, model in data["models"].items()
            }
        )

    @property
    def model(self) -> Pinned:
        """The model whose answers the lesson shows. Its text may quote them, so it stays."""
        names = {name for name, _ in self.answers}
        return next((each for each in LESSON_MODELS if each.name in names), DEFAULT)

    def of(self, model: Pinned) -> Mapping[str, Answer]:
        return self.answers.get((model.name, model.revision), {})

    def find(self, model: Pinned, ask: Ask) -> Answer | None:
        answer = self.of(model).get(ask.in_template(model.template).key)
        return answer if answer and answer.covers(ask) else None

    def write(self, folder: Path) -> None:
        """One answer to a line, so that a change is easy to review."""
        models = []
        for (name, revision), answers in sorted(self.answers.items()):
            stated = {key: stated_fields(answers[key]) for key in sorted(answers)}
            lines = ",\n".join(f'"{key}": {json.dumps(each)}' for key, each in stated.items())
            models.append(f'"{name}": {{"revision": "{revision}", "answers": {{\n{lines}\n}}}}')
        head = f'{{"format": "{FORMAT}", "version": {VERSION}, "models": {{\n'
        unfinished = folder / f".{FILE}.part"
        unfinished.write_text(head + ",\n".join(models) + "\n}}\n", encoding="utf-8")
        unfinished.replace(folder / FILE)
