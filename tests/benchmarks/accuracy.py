"""The real Granite's probabilities at 8 bits, against a float32 implementation's."""

from dataclasses import replace

from tests.benchmarks.report import report
from tests.model.reference import Reference

from whatfits.lab.answers.asking import chat_ask
from whatfits.lab.answers.chatting import tool_ask
from whatfits.model.catalogue import GRANITE
from whatfits.model.fetch import download, prepare
from whatfits.model.native import NativeModel
from whatfits.shop.agents import built_in

QUESTIONS = [
    ("The meeting is in Kuala Lumpur. Where is it?", "It is in", ["Kuala Lumpur", "the"]),
    ("Job 17 failed with a timeout. Why did it fail?", "It failed with a", ["timeout", "crash"]),
    ("Name one colour.", "My colour is", ["blue", "red", "green"]),
    ("Name one animal.", "It is a", ["dog", "cat", "lion"]),
    ("Ann is 31 and Bo is 28. Who is older?", "The answer is", ["Ann", "Bo", "that"]),
    ("会议在上海。会议在哪里？", 'The city is "', ["上海", "Shanghai"]),
]


def asks():
    for question, opening, answers in QUESTIONS:
        yield chat_ask([{"role": "user", "content": question}], opening, answers)
    agent = built_in("reference")
    turns = {"system": agent.system, "user": "Hello. Can you help me?"}
    messages = [{"role": role, "content": text} for role, text in turns.items()]
    yield replace(tool_ask(messages, agent.tools), choices=("Hello", "Of course", "Yes", "Sure"))


def run():
    model, reference = NativeModel(prepare(GRANITE.name)), Reference(download(GRANITE))
    errors = []
    for ask in (replace(each, writes=False).in_template(GRANITE.template) for each in asks()):
        assert model.tokens_of(ask) == reference.tokens(ask.prompt)
        for choice, ours in model.answer(ask).probabilities.items():
            errors.append(abs(ours - reference.probability(ask.prompt, choice)))
    detail = f"mean {sum(errors) / len(errors):.3f}, over {len(errors)} answers"
    report("Granite's largest error in a probability", max(errors), 0.08, detail)


if __name__ == "__main__":
    run()
