"""What the model computes in a tab, with no widget around it."""

import json
import math
import random
from dataclasses import replace

import pytest

from model import toy
from model.tab import Tab, bare_site
from whatfits.course.site.serve import serving
from whatfits.lab.answers.asking import chat_ask
from whatfits.lab.answers.chatting import tool_ask
from whatfits.model.catalogue import TINY
from whatfits.model.fetch import prepare
from whatfits.model.native import NativeModel

PLAIN = {"workers": 1, "guessesAhead": False}
SCRAPS = [
    *("It's", "THEY'LL", "I'M", "'ſ", "1234567", "٣٤٥٦", "3.14", "naïve", "e\u0301", "超时", "🙂"),
    *(" ", "   ", "\t", "\n", "\r\n", "\n\n ", "\u00a0", "\u0085", "\ufeff", "\u3000", "\x1f"),
    *("<tool_call>", "</tool_response>", "<tools>", "<|end_of_text|>", '{"a": [1]}', "__proto__"),
]
COUNT_WORKERS = "document.querySelectorAll('iframe').length"
INTERRUPT = """async ([first, second]) => {
  const heard = [];
  model.onStep = (id, step) => {
    heard.push([id, step]);
    if (id === first.id) model.work(second);
  };
  await model.work(first);
  return heard;
}"""


def user(text):
    return [{"role": "user", "content": text}]


def scoring(text, *answers):
    return replace(chat_ask(user(text), "It is", answers), writes=False).in_template("granite")


@pytest.fixture(scope="module")
def granite(tmp_path_factory):
    checkpoint = toy.write_checkpoint(tmp_path_factory.mktemp("checkpoint"))
    return toy.prepared(checkpoint, tmp_path_factory.mktemp("prepared"))


@pytest.fixture(scope="module")
def address(granite):
    with serving(bare_site(granite)) as address:
        yield address


def test_guessing_ahead_and_more_workers_change_nothing_that_is_written(new_page):
    """The real 135M model copies, so some guesses are right and some wrong."""
    line = "The red lamp is on shelf 4071, and the red rug is on shelf 4096."
    asks = [
        chat_ask(user(f"Repeat this: {line}"), "The red", ["rug is", "lamp is under"]),
        chat_ask(user(f"Repeat this: {line} Then say where the rug is."), "The rug"),
    ]
    asks = [ask.in_template(TINY.template) for ask in asks]
    answers, steps = [], []
    with serving(bare_site(prepare(TINY.name))) as address:
        for tuning in (PLAIN, {"workers": 2}):
            tab = Tab(new_page(), address, **tuning)
            heard = [tab.steps(ask, mostWritten=20) for ask in asks]
            answers.append([each[-1]["answer"] | {"seconds": 0} for each in heard])
            steps.append(sum(map(len, heard)))
            tab.page.close()
    assert answers[0] == answers[1]
    assert "shelf 4071" in answers[0][0]["text"]
    assert steps[1] < 0.7 * steps[0]


def test_a_probability_is_the_same_to_the_bit_however_the_prompt_is_cut_up(new_page, address):
    words = [f"Shelf {n} holds lamps." for n in range(45)]
    ask = scoring(" ".join(words), "a wardrobe")
    found = []
    for workers, earlier in ((1, []), (2, [7, 30]), (3, [44])):
        tab = Tab(new_page(), address, workers=workers)
        for count in earlier:
            tab.answer(tool_ask(user(" ".join(words[:count]))), mostWritten=3)
        answer = tab.answer(ask)
        assert (answer["reused"] > 0) == bool(earlier)
        found.append(answer["probabilities"][" a wardrobe"])
    assert found[0] == found[1] == found[2] > 0


def test_its_tokens_and_probabilities_are_the_hosts(page, address, granite):
    tab, host, chance = Tab(page, address), NativeModel(granite), random.Random(0)
    for _ in range(40):
        text = "".join(chance.choices(SCRAPS, k=12))
        ask = scoring(text, "a wardrobe", "Rome")
        ours, theirs = tab.answer(ask), host.answer(ask)
        assert ours["tokens"] == theirs.tokens, text
        for choice, probability in theirs.probabilities.items():
            assert abs(math.log(ours["probabilities"][choice] / probability)) < 0.1, text


def test_it_writes_a_marker_as_its_text_and_keeps_the_asks_limits(page, address):
    tab, ask = Tab(page, address), tool_ask(user("Hi"))
    calling = [*ask.pieces, "<tool_call>", ""]
    answer = tab.answer(ask, pieces=calling)
    assert answer["text"] == "<tool_call>" * 256 and answer["is_cut"]
    ended = tab.answer(ask, pieces=[*ask.pieces, ask.end, ""])
    assert (ended["text"], ended["is_cut"]) == ("", False)
    assert tab.steps(ask, pieces=calling, mostRead=5) == [
        {"done": True, "too_long": answer["tokens"]}
    ]


def test_the_latest_ask_wins_and_gets_the_answer_that_it_would_get_alone(page, address):
    tab = Tab(page, address, workers=2)
    first, second = (tool_ask(user(text)) for text in ("One lamp", "One rug and two lamps"))
    alone = tab.answer(second, mostWritten=9)
    asks = [first.request("first"), second.request("second") | {"mostWritten": 9}]
    heard = page.evaluate(INTERRUPT, json.loads(json.dumps(asks)))
    assert [step["done"] for id_, step in heard if id_ == "first"] == [False]
    assert heard[-1][1]["answer"]["text"] == alone["text"] != ""


def test_an_error_in_one_worker_ends_them_all(page, address):
    tab = Tab(page, address, workers=2)
    with pytest.raises(Exception, match="chat template has no"):
        tab.answer(chat_ask(user("Hi")).in_template(TINY.template))
    assert page.evaluate(COUNT_WORKERS) == 0


@pytest.mark.parametrize(("cores", "workers"), [(2, 2), (3, 2), (16, 3)])
def test_with_more_than_two_cores_one_is_left_to_the_page(page, address, cores, workers):
    page.add_init_script(
        f"Object.defineProperty(navigator, 'hardwareConcurrency', {{value: {cores}}})"
    )
    Tab(page, address)
    assert page.evaluate(COUNT_WORKERS) == workers
