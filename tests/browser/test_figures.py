"""A page holds several small widgets. Each has its own state, and they share one Python."""

from dataclasses import asdict, replace

import pytest
from playwright.sync_api import expect

from browser.driver import Widget
from support import built_in_course
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.kinds import open_widget
from whatfits.lab.shared.links import make_fragment

LESSONS = {lesson.slug: lesson for lesson in built_in_course()}
CACHE = LESSONS["cache"]
FIGURES = {"first": "window", "second": "window", "run": "cache", "request": "trimming"}
FIGURE = """{% from "pages/runtime.html" import runtime %}
<section class="widget" data-figure="{{ config.id }}">
  {{ runtime(t, config.id, "") }}
  <form data-drawing>{{ widget.handle()["html"] | safe }}</form>
  <p data-announcer hidden></p>
  <script type="application/json" data-events>{{ widget.events.for_the_page | tojson }}</script>
  <script type="application/json" data-config>{{ config | tojson }}</script>
</section>"""


def figure_html(name, slug):
    config, t = replace(LESSONS[slug].widget, id=name), load_strings()
    widget = open_widget(config, t, site_templates())
    return site_templates().from_string(FIGURE).render(config=asdict(config), widget=widget, t=t)


@pytest.fixture
def figures(page, site, built):
    """A stage with four figures under it, opened by a link."""
    added = "".join(figure_html(*each) for each in FIGURES.items())
    html = (built / "lessons/cache/index.html").read_text().replace("</main>", f"</main>{added}")
    page.route("**/cache/", lambda route: route.fulfill(body=html, content_type="text/html"))
    link = make_fragment(replace(CACHE.scenario, window=7777), CACHE.kind.dump)
    page.goto(f"{site}lessons/cache/{link}")
    expect(page.locator("[data-state=live]:not([data-busy])")).to_have_count(5)
    return {name: page.locator(f"[data-figure={name}]") for name in FIGURES}


def test_widgets_share_one_python_and_nothing_else_even_through_a_crash(page, figures):
    first, second, run, request = figures.values()
    main, window = Widget(page), "input[type=number][name=window]"
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map((each) => each.id)")
    assert len(ids) == len(set(ids)) and len(page.workers) == 1

    expect(main.window).to_have_value("7777")
    untouched = second.locator("form").text_content()
    first.locator(window).fill("3")
    run.locator("input[name=call]").fill("2")
    request.locator(window).fill("900000")
    expect(first.locator("[data-overflow]")).to_be_visible()
    expect(run.locator("[data-call]")).to_have_attribute("data-call", "2")
    expect(request.locator("[data-request]")).to_have_attribute("data-request", "accepted")
    assert second.locator("form").text_content() == untouched
    expect(second.locator(window)).to_have_value(str(LESSONS["window"].scenario.window))
    expect(run.locator(window)).to_have_value(str(CACHE.scenario.window))
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "first" in key]

    page.workers[0].evaluate("setTimeout(() => { throw new Error('crash'); })")
    expect(page.locator("[data-state=failed]")).to_have_count(5)
    second.locator(window).fill("4")
    run.locator("[data-retry]").click()
    expect(page.locator("[data-state=live]:not([data-busy])")).to_have_count(5)
    assert page.locator("iframe[sandbox]").count() == 1
    windows = [each.locator(window).input_value() for each in (main.root, first, second, request)]
    assert windows == ["7777", "3", "4", "900000"]
    expect(second.locator("[data-overflow]")).to_be_visible()
