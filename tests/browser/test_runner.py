"""The Runner by itself, on the bare page that `grade` uses."""

import json

import pytest

from support import ROOT
from whatfits.course.grading.browser import grading_page

AGENT = """
def agent(question):
    messages = [{"role": "user", "content": question}]
    while (reply := chat(messages, tools=("weather",)))["content"] is None:
        print("calls", reply["tool"])
        messages += [reply, {"role": "tool", "content": "sun"}]
    try:
        chat([], tools=[])
    except RuntimeError as error:
        return [reply["content"], str(error)]
"""
RUN = """async (code) => {
  const asked = [];
  async function chat([messages], { tools }) {
    asked.push(messages.length);
    await fetch(location.href); // Only the page can do this, and only by waiting.
    if (!messages.length) throw new Error("no messages");
    const { role, content } = messages.at(-1);
    return role === "tool" ? { content: `Expect ${content}.` } : { content: null, tool: tools[0] };
  }
  return { ...(await grader.runner.run(code, "agent", ["Rome?"], { chat })), asked };
}"""
RAN = {"value": '["Expect sun.", "no messages"]', "printed": "calls weather\n", "asked": [1, 3, 0]}


@pytest.fixture(scope="module")
def bare_page(browser):
    with grading_page() as address, browser.new_page() as page:
        page.goto(address)
        yield page


def test_learner_code_calls_a_function_that_the_page_answers_later(bare_page):
    assert bare_page.evaluate(RUN, AGENT) == RAN
    retries = "def agent(_):\n while 1:\n  try: return chat([{}], tools=['a'])\n  except: pass"
    assert json.loads(bare_page.evaluate(RUN, retries)["value"]) == {"content": None, "tool": "a"}


def test_stop_ends_code_that_is_waiting_for_the_page(bare_page):
    stops = """(code) => grader.runner
      .run(code, "agent", [""], { chat: () => void grader.runner.renew() })
      .then(() => "finished", () => "stopped")"""
    assert bare_page.evaluate(stops, AGENT) == "stopped"
    assert bare_page.evaluate(RUN, AGENT) == RAN


def test_a_python_that_was_sent_the_checks_answers_no_other_check(bare_page):
    checks = (
        "FUNCTION, SHOWN, draw = 'f', [{'n': 1}], None\n"
        "generate, expected = lambda rng, size: {'n': size}, lambda n: 2 * n\n"
        "def examine(names, scenario): names['f'](1)"
    )
    keeps = (
        "import builtins, sys\ndef f(n):\n frame = sys._getframe()\n"
        " while frame := frame.f_back:\n"
        "  if 'examine' in frame.f_globals: builtins.kept = frame.f_globals['expected']\n"
        " print(hasattr(builtins, 'kept'))\n return 2 * n"
    )
    start = (ROOT / "site/lessons/02-window/scenario.json").read_text()
    work = {"checks": checks, "kind": "packer", "start": start, "variant": 1, "code": keeps}
    for _ in range(2):
        result = bare_page.evaluate("(work) => grader.runner.check(work)", work)
        assert (result["feedback_code"], result["printed"]) == ("passed", "False\n")
        assert result["holds_answers"]
