"""Our quicker compiling of templates changes nothing that they draw."""

import jinja2
import markupsafe
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import MARKUP, built_in_course
from whatfits.course.resources import SITE, load_strings, site_templates
from whatfits.lab.kinds import open_widget
from whatfits.lab.shared.escaping import escape, markup_join
from whatfits.lab.shared.templates import make_environment

STOCK = make_environment(jinja2.FileSystemLoader(SITE / "templates"))
texts = st.text(MARKUP) | st.text()
values = texts | texts.map(markupsafe.Markup) | st.integers() | st.booleans() | st.lists(texts)


@given(st.lists(values, min_size=1, max_size=3))
def test_escaping_is_markupsafes(some):
    assert escape(some[0]) == markupsafe.escape(some[0])
    assert escape(markup_join(some)) == markupsafe.escape(jinja2.runtime.markup_join(some))


@pytest.mark.parametrize("lesson", built_in_course(), ids=lambda each: each.slug)
def test_a_stage_is_drawn_as_jinja_itself_draws_it(lesson):
    ours, stock = (open_widget(lesson.widget, load_strings(), e) for e in (site_templates(), STOCK))
    for events in (
        [],
        [{"action": "slide", "name": "window", "value": lesson.scenario.window + 1}],
    ):
        assert ours.handle(events) == stock.handle(events)
    assert "data-same" not in ours.html
