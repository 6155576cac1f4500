"""A lesson's questions: its prediction, those for recall, and its broken run."""

import zlib
from collections.abc import Iterator

from whatfits.course.authoring.lesson import BrokenRun, Prediction, Quiz
from whatfits.course.authoring.words import Wording
from whatfits.inputs.fields import check_names


def _former(words: Wording) -> Quiz | None:
    answer = words.plan.table["predict"].get("former_answer")
    if not (former := words.table_for("former", answer, "predict.former_answer")):
        return None
    with words.plan.file.checking("former_answer"):
        check_names([answer], former["choices"])
    if reused := former["choices"].keys() & words.head["predict"]["choices"].keys():
        problem = f"`{min(reused)}` was a choice of the former question. Give the new one another."
        raise words.page.error(problem, "choices")
    choices = words.texts(former["choices"], inline=True)
    return Quiz(words.text(former["question"]), choices, answer)


def read_prediction(words: Wording) -> Prediction:
    file, plan, own = words.plan.file, words.plan.table["predict"], words.head["predict"]
    with file.checking("predict"):
        check_names([plan["shows"]], words.plan.variations)
        check_names([*plan["true_when"], *plan.get("order", ())], own["choices"])
    with words.page.checking("choices"):
        check_names(own["choices"], plan["true_when"])
    true = [name for name, test in plan["true_when"].items() if words.prose.is_true(test, file)]
    if len(true) != 1:
        problem = f"exactly one choice must be true, and the packer finds {true or 'none'}."
        raise file.error(f"{problem} Change the tests or the scenario.", "true_when")
    choices, former = words.texts(own["choices"], inline=True), _former(words)
    return Prediction(
        words.text(own["question"]),
        {name: choices[name] for name in (*plan.get("order", ()), *choices)},
        true[0],
        words.text(own["explanation"]),
        words.plan.variations[plan["shows"]],
        [*(former.choices if former else ()), *choices],
        former,
    )


def read_recall(words: Wording, slug: str) -> Iterator[Quiz]:
    """The right choice's place follows from the slug, so an author's habits do not show."""
    for number, each in enumerate(words.head.get("recall", ())):
        texts = [*each["wrong"]]
        place = zlib.crc32(f"{slug} {number}".encode()) % (len(texts) + 1)
        texts.insert(place, each["right"])
        choices = words.texts({str(n): text for n, text in enumerate(texts)}, inline=True)
        question, why = (words.text(each[name], inline=True) for name in ("question", "why"))
        yield Quiz(question, choices, str(place), why)


def read_broken(words: Wording) -> BrokenRun | None:
    plan = words.plan.table.get("broken")
    if not (own := words.table_for("broken", plan, "[broken]")):
        return None
    with words.plan.file.checking("broken"):
        check_names([shows := words.plan.table["broken"]["shows"]], words.plan.variations)
    return BrokenRun(**words.texts(own, inline=True), changes=words.plan.variations[shows])
