"""The settings by which any kind of scenario puts a question to a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial

from whatfits.inputs.fields import Name, Names
from whatfits.lab.answers.asking import Ask, chat_ask
from whatfits.lab.shared.settings import setting

MOST_ANSWERS = 6
_answer = partial(setting, group="answer")


@dataclass(frozen=True, kw_only=True)
class WithQuestion:
    question: str = _answer(Name(2000, may_be_blank=True), "")
    """A question that is added after the window, for a scenario whose items ask none."""
    opening: str = _answer(Name(may_be_blank=True), "")
    """The first words of the answer, which we write for the model."""
    right_answers: tuple[str, ...] = _answer(Names(MOST_ANSWERS), ())
    wrong_answers: tuple[str, ...] = _answer(Names(MOST_ANSWERS), ())

    @property
    def has_question(self) -> bool:
        return any(getattr(self, name) for name in QUESTION_FIELDS)

    @property
    def named_answers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.right_answers, *self.wrong_answers]))

    def ask_about(self, messages: Sequence[Mapping[str, str]]) -> Ask:
        turns = list(messages)
        if self.question:
            before = turns.pop()["content"] if turns and turns[-1]["role"] == "user" else ""
            turns.append({"role": "user", "content": before + self.question})
        return chat_ask(turns, self.opening, self.named_answers)


QUESTION_FIELDS = tuple(each.name for each in fields(WithQuestion))
