"""The settings by which any kind of scenario puts a question to a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, TypeVar, cast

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

    @property
    def asked_texts(self) -> set[str]:
        """The texts that put the question, for which the opening and the answers were written."""
        return {self.question} - {""}

    def ask_about(self, messages: Sequence[Mapping[str, str]]) -> Ask:
        turns = list(messages)
        if self.question:
            before = turns.pop()["content"] if turns and turns[-1]["role"] == "user" else ""
            turns.append({"role": "user", "content": before + self.question})
        return chat_ask(turns, self.opening, self.named_answers)


QUESTION_FIELDS = tuple(each.name for each in fields(WithQuestion))
ANSWER_FIELDS = ("opening", "right_answers", "wrong_answers")
Asked = TypeVar("Asked")


def has_same_answers(one: object, other: object) -> bool:
    return all(getattr(one, name, None) == getattr(other, name, None) for name in ANSWER_FIELDS)


def without_stale_answers(edited: Asked, before: Asked, start: Asked) -> Asked:
    """Opening words and named answers belong to one question, so a new question clears them.

    Otherwise a model that is asked about the weather in Rome says "Your name is Rome". Those of
    `start` come back with its question.
    """
    now, earlier, first = (cast(Any, each) for each in (edited, before, start))
    if not isinstance(edited, WithQuestion) or now.asked_texts <= earlier.asked_texts:
        return edited
    source = first if now.asked_texts == first.asked_texts else WithQuestion()
    return cast(Asked, replace(now, **{name: getattr(source, name) for name in ANSWER_FIELDS}))
