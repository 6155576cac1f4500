"""Play every stage, and after each step see that what is sent is what is counted and drawn."""

import random
import re
from dataclasses import replace
from functools import partial

import pytest
from playwright.sync_api import expect

from support import built_in_course, exact_counter, sample
from whatfits import render_item
from whatfits.course.checking.in_browser import enter_solution
from whatfits.lab.kinds import kind_named
from whatfits.lab.shared.counting import ENCODINGS, counter_named

PICTURES = "[data-widget], [data-figure]:not([data-runs])"
AT_WORK = "[data-widget][data-busy], [data-figure-busy], [aria-busy=true], [data-drawn-by=running]"
ERRORS = (
    ".widget .problem, [data-state=failed], [data-figure-state=failed], [data-drawn-by=failed],"
    "[role=alert]:not([hidden])"
)
READ = """(all) => Object.fromEntries(all.map((root) => {
  const text = (selector, within = root) => within.querySelector(selector)?.textContent ?? null;
  const size = (each) => parseFloat(each.style.getPropertyValue("--size"));
  // Where each agent has a window, the count is of the one that is at work.
  const frame = (root.querySelector("[data-doing=working]") ?? root).querySelector(".window-frame");
  const blocks = frame?.parentElement
    .querySelectorAll(".blocks > .block:not([data-look=wrappers], [data-look=free])");
  const reserve = frame?.parentElement.querySelector(".block[data-look=reserve]");
  const usable = frame && size(frame) - (reserve ? size(reserve) : 0);
  return [root.dataset.figure ?? "", {
    isLive: root.matches("[data-state=live], [data-figure-state=live]"),
    whole: text("[data-drawing]"),
    step: Number(root.querySelector(".switch [aria-pressed=true]")?.value ?? 0),
    count: text(".caption.inside, .call-size"),
    drawn: frame && [...blocks].reduce((sum, each) => sum + size(each), 0) / usable,
    rows: [...root.querySelectorAll(".items .row:not(.out)")].map((row) => [
      row.dataset.key ?? row.dataset.figureKey,
      text(".sent", row) ?? row.querySelector(".content").value,
    ]),
    hasGoals: Boolean(root.querySelector("[data-goals]")),
    isPaged: Boolean(root.querySelector("[data-action=page], details.items")),
    prompt: text("[data-prompt], [data-figure-prompt]"),
    admitsUncounted: Boolean(root.querySelector("[data-wrappers=uncounted]")),
    isLearners: Boolean(root.querySelector("[data-drawn-by=yours]")),
  }];
}))"""


def scenario_of(lesson, name, seen):
    """It gives the way of counting and the items' labels, which nothing in this test changes."""
    if not name:
        return lesson.challenge_start if seen["hasGoals"] else lesson.scenario
    config = lesson.figures[name].config
    kind = kind_named(config.kind)
    return kind.vary(kind.load(config.scenario), config.figure.steps[seen["step"]].changes)


def check_picture(lesson, name, seen):
    numbers = re.search(r"([\d,]+) of ([\d,]+)", seen["count"] or "")
    if not numbers:  # It has no window, or has overflowed, and so sends nothing.
        return
    used, usable = (int(each.replace(",", "")) for each in numbers.groups())
    scenario = scenario_of(lesson, name, seen)
    # The tokens stage is about what this mistake costs, and its exercise is another way to count.
    if lesson.slug == "tokens" and (seen["admitsUncounted"] or seen["isLearners"]):
        return
    assert not seen["admitsUncounted"]
    if seen["drawn"] is not None:
        assert seen["drawn"] * usable == pytest.approx(used, rel=0.02, abs=0.1)
    # A figure that does not show the items has only the row that can be typed in.
    is_one_row = (
        name and "items" not in lesson.figures[name].config.figure.steps[seen["step"]].shows
    )
    if not seen["rows"] or seen["isPaged"] or is_one_row:
        return

    items = {item.key: item for item in scenario.items}
    sent = [replace(items[key], content=text) for key, text in seen["rows"]]
    is_bare = scenario.bare or scenario.as_chat
    texts = [item.content if is_bare else render_item(item) for item in sent]
    is_real = scenario.counter in ENCODINGS
    count = (exact_counter if is_real else counter_named)(scenario.counter)
    assert sum(map(count, texts)) == used
    if seen["prompt"]:
        # Up to the model's turn, the prompt is those texts in that order, and nothing else.
        turns = seen["prompt"].rpartition("<|start_of_role|>assistant")[0]
        words = re.sub(r"<\|start_of_role\|>\w+|<\|\w+\|>|</?tool_response>", " ", turns).split()
        expected = " ".join([*texts, scenario.question]).split()
        assert words[len(words) - len(expected) :] == expected
        assert len(words) == len(expected) or "system" not in scenario_roles(scenario, sent)


def scenario_roles(scenario, sent):
    """With no system message, the model's template adds one of its own."""
    outcome = kind_named("packer").outcome(replace(scenario, items=tuple(sent), window=10**6))
    return [message["role"] for message in outcome.messages]


class Learner:
    def __init__(self, page, lesson, rng):
        self.page, self.lesson, self.rng = page, lesson, rng
        self.last = {}

    def look(self, touched):
        expect(self.page.locator(AT_WORK)).to_have_count(0, timeout=90_000)
        assert self.page.locator(ERRORS).all_inner_texts() == [], touched
        now = self.page.locator(PICTURES).evaluate_all(READ)
        for name, seen in now.items():
            before = self.last.get(name)
            if name != touched and before and before["isLive"]:
                assert seen["whole"] == before["whole"], f"{touched!r} changed {name!r}"
            if seen != before:
                check_picture(self.lesson, name, seen)
        self.last = now

    def unfold(self, part):
        if part.is_hidden() and (skip := self.page.locator("[data-skip]")).is_visible():
            skip.click()
        part.evaluate("part => part.closest('details')?.setAttribute('open', '')")
        part.scroll_into_view_if_needed()

    def touch(self, name):
        figure = self.page.locator(f"[data-figure={name}]")
        self.unfold(figure)
        expect(figure).to_have_attribute("data-figure-state", "live", timeout=90_000)
        for button in figure.locator(".switch button").all():
            button.click()
            self.look(name)
        for box in figure.locator(".boxes input").all():
            box.click()
        for slider in figure.get_by_role("slider").all():
            least, most = (int(slider.get_attribute(end)) for end in ("min", "max"))
            slider.fill(str(self.rng.randint((least + most) // 2, most)))
        if handles := figure.locator("[data-handle]").all():
            handles[-1].press("ArrowUp")
        for text in figure.get_by_role("textbox").all()[:1]:
            text.press_sequentially("x ")
        self.look(name)

    def predict(self):
        card = self.page.locator("[data-prediction]")
        self.rng.choice(card.get_by_role("radio").all()).check()
        card.locator("[data-commit]").click()
        self.touch("predict")

    def solve_challenge(self):
        self.page.locator("[data-start]").click()
        expect(self.page.locator("[data-widget] [data-goals]")).to_be_visible(timeout=90_000)
        self.look("")
        enter_solution(self.page, self.lesson)
        expect(self.page.locator("[data-challenge]")).to_have_attribute("data-result", "solved")
        self.look("")

    def pass_exercise(self, exercise):
        card = self.page.locator(f"[data-{exercise.name}]")
        figure = self.page.locator(f"[data-figure={exercise.name}]")
        is_yours = figure.locator("[data-drawn-by=yours], [data-verdict-of-rerun=mended]")
        card.scroll_into_view_if_needed()
        expect(card.locator(".cm-editor")).to_be_visible()
        expect(is_yours).to_have_count(0)
        card.get_by_role("textbox").fill(exercise.solution.text)
        card.locator("[data-check]").click()
        expect(card).to_have_attribute("data-result", "passed", timeout=90_000)
        if figure.count():  # A design with no `draw` has none.
            expect(is_yours).to_be_visible(timeout=90_000)
            self.look(exercise.name)
            self.touch(exercise.name)

    def steps(self):
        """In the page's order."""
        own = {each.name: partial(self.pass_exercise, each) for each in self.lesson.exercises}
        own["predict"] = self.predict
        names = self.page.locator("[data-figure]").evaluate_all(
            "all => all.map(e => e.dataset.figure)"
        )
        names += [name for name in own if name not in names]
        steps = [own.get(name) or partial(self.touch, name) for name in names]
        steps.insert(names.index("exercise"), self.solve_challenge)
        return steps


LESSONS = {lesson.slug: lesson for lesson in built_in_course()}
# Order 0 is the page's own. The sample shuffles the stages whose parts used to disturb each other.
ORDERS = sample(
    [(slug, order) for slug in LESSONS for order in range(3)],
    [("window", 0), ("tokens", 0), ("retrieval", 0), ("window", 1), ("memory", 1), ("cache", 1)],
)


@pytest.mark.sweep
@pytest.mark.parametrize(("slug", "order"), ORDERS)
def test_a_stage_stays_true_in_any_order(page, site, slug, order):
    page.goto(f"{site}lessons/{slug}/")
    expect(page.locator("[data-widget]")).to_have_attribute("data-state", "live", timeout=90_000)
    learner = Learner(page, LESSONS[slug], random.Random(f"{slug} {order}"))
    learner.look(None)
    steps = learner.steps()
    if order:
        learner.rng.shuffle(steps)
    for step in steps:
        step()
