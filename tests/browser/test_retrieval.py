"""The retrieval stage, as a learner plays it."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from support import course_of
from whatfits.course.authoring.lessons import lesson_folders
from whatfits.course.site.publish import site_reader
from whatfits.course.site.serve import serving

SOLUTION = (lesson_folders()["retrieval"] / "solution.py").read_text()
BOXES = """labels => labels.map(each => each.getBoundingClientRect().toJSON())
    .filter(box => box.height > 10)"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(site_reader(course_of(tmp_path_factory.mktemp("course"), ["retrieval"]))) as site:
        yield site + "lessons/retrieval/"


def overlap(first, second):
    across = min(first["right"], second["right"]) - max(first["left"], second["left"])
    down = min(first["bottom"], second["bottom"]) - max(first["top"], second["top"])
    return across > 0.5 and down > 0.5


def test_no_label_of_the_map_touches_another_or_leaves_its_figure(page, address):
    page.goto(address)
    page.locator("[data-skip]").click()
    Widget(page).live()
    figure = page.locator("[data-figure=map]")
    for step in figure.locator(".switch button").all():
        step.click()
        expect(step).to_have_attribute("aria-pressed", "true")
        for width, written in ((1440, 25), (1024, 25), (960, 25), (390, 3)):
            page.set_viewport_size({"width": width, "height": 900})
            labels = figure.locator(".search-plane li, .search-disc .search-place")
            boxes, card = labels.evaluate_all(BOXES), figure.evaluate_all(BOXES)[0]
            assert len(boxes) >= 25 + written
            assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
            assert all(card["left"] < b["left"] and b["right"] < card["right"] for b in boxes)


def test_a_learner_moves_the_cuts_tunes_the_search_and_draws_their_own_chunks(page, address):
    page.goto(address)
    page.locator("[data-skip]").click()
    widget, cuts = Widget(page).live(), page.locator("[data-figure=cuts]")
    for verdict, answer in (("is sent whole", "G9"), ("is not sent whole", "not specified")):
        cuts.get_by_role("slider").press("ArrowRight")
        expect(cuts.locator(".search-verdict")).to_contain_text(verdict)
        expect(cuts.locator("[data-figure-written]")).to_contain_text(answer)

    page.locator("[data-challenge] [data-start]").click()
    expect(widget.root.locator("[data-goals]")).to_be_visible()
    widget.setting("search").select_option("by_meaning")
    widget.setting("chunks_sent").fill("1")
    widget.setting("chunk_size").fill("2")
    expect(page.locator("[data-challenge]")).to_have_attribute("data-result", "solved")
    expect(widget.root.locator("[data-found]")).to_contain_text("9 of 10")
    expect(widget.root.locator("[data-vectors]")).to_have_attribute("data-vectors", "recorded")

    exercise, own = Exercise(page), page.locator("[data-figure=exercise]")
    exercise.check("def chunk(sentences, size, overlap):\n    return [sentences[:size]]")
    expect(own.locator("[data-drawn-by]")).to_have_attribute("data-drawn-by", "yours")
    expect(own).to_contain_text("In no chunk: They are never refunded")
    assert exercise.check(SOLUTION) == "passed"
    expect(own.locator(".search-repeat")).to_have_count(1)
    expect(own.locator(".search-verdict")).to_contain_text("is sent whole")
    expect(cuts.get_by_role("slider")).to_have_value("3")
