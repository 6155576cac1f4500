"""Judge a packer by what a model answers, and not by what reached the prompt."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from whatfits.core.builder import ContextBuilder
from whatfits.core.counters import Counter, count_by_script, count_words
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.render import render_items
from whatfits.core.text.facts import items_with_fact
from whatfits.validation import checked

Chooser = Callable[[list[ContextItem], int], Iterable[str]]
"""Takes the candidates and the room in words. Gives the keys to send."""


@dataclass(frozen=True)
@checked
class Question:
    text: str
    right: str
    """What a right answer says."""
    items: tuple[ContextItem, ...]
    """The candidates, oldest first."""
    room: int

    def prompt(self, keys: Iterable[str]) -> str:
        chosen = set(keys)
        if unknown := chosen - {item.key for item in self.items}:
            raise ValueError(f"no candidate has the key {unknown.pop()!r}")
        sent = render_items(item for item in self.items if item.key in chosen)
        return f"{sent}Answer from the notes above, in a few words. {self.text}"

    def is_answered_by(self, answer: str) -> bool:
        return bool(items_with_fact(self.right, [ContextItem("answer", answer, "history", 0)]))


@dataclass(frozen=True)
class AnswerScore:
    answers: tuple[str, ...]
    """One for each question."""
    right: int
    tokens: int
    """In all the prompts."""


def _everything(items: list[ContextItem], room: int) -> list[str]:
    return [item.key for item in items]


def _drop_oldest(items: list[ContextItem], room: int) -> list[str]:
    while sum(count_words(item.content) for item in items) > room:
        items = items[1:]
    return [item.key for item in items]


def _reference(items: list[ContextItem], room: int) -> list[str]:
    builder = ContextBuilder(count_words, count_wrappers=False)  # `room` is in words of content.
    return [item.key for item in builder.build(items, ContextBudget(room)).items]


RIVALS: Mapping[str, Chooser] = {
    "everything": _everything,
    "drop_oldest": _drop_oldest,
    "reference": _reference,
}


def score_answers(
    choose: Chooser,
    ask: Callable[[str], str],
    questions: Sequence[Question],
    counter: Counter = count_by_script,
) -> dict[str, AnswerScore]:
    """The scores of "yours" and of each rival. `ask` gets each different prompt once."""
    heard: dict[str, str] = {}
    scores = {}
    for name, chooser in {"yours": choose, **RIVALS}.items():
        prompts = [each.prompt(chooser(list(each.items), each.room)) for each in questions]
        heard |= {prompt: ask(prompt) for prompt in dict.fromkeys(prompts) if prompt not in heard}
        answers = tuple(heard[prompt] for prompt in prompts)
        right = sum(map(Question.is_answered_by, questions, answers))
        scores[name] = AnswerScore(answers, right, sum(map(counter, prompts)))
    return scores
