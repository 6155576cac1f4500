"""What the home page says is true wherever the window's edge is, and for any course."""

import html
import json
import re
from dataclasses import replace

import pytest

from support import course_of
from whatfits.course.resources import load_strings, site_templates
from whatfits.course.site.publish import site_reader
from whatfits.lab.kinds import open_widget
from whatfits.lab.packer.kind import KIND
from whatfits.lab.shared.config import WidgetConfig


def home_of(folder, *stages):
    return site_reader(course_of(folder, stages))("index.html").decode()


def lead_of(page):
    lead = re.search(r'class="hero".*?<p>(.*?)</p>', page, re.DOTALL)[1]
    return " ".join(re.sub("<.*?>", "", lead).split())


def test_every_position_shows_its_own_prompts_recorded_answer(tmp_path):
    page = home_of(tmp_path, "window")
    assert lead_of(page) == "Drag the edge of its window. What does it answer without the log?"
    config = WidgetConfig(**json.loads(re.search("data-config[^>]*>(.*?)</script>", page)[1]))
    widget, seen = open_widget(config, load_strings(), site_templates()), set()
    widget.handle()
    for window in range(1, widget.state.slider_end + 1):
        widget.handle([{"action": "slide", "name": "window", "value": window}])
        shown = html.unescape(widget.html)
        outcome = KIND.outcome(replace(KIND.load(config.scenario), window=window))
        written = re.findall("data-written>(.*?)</span>", shown, re.DOTALL)
        chance = re.findall('answer-chance"><b>(.*?)%', shown)
        if outcome.shortfall:
            assert "no call is made" in shown and not (written or chance)
            seen.add("nothing")
            continue
        answer = config.recorded["answers"][outcome.ask.key]
        assert written == [answer["text"]]
        percent = 100 * answer["probabilities"]["timeout"]
        assert abs(int(chance[0].lstrip("<>")) - percent) <= 1
        assert ("is-right" in shown) == answer["text"].startswith("timeout")
        assert ('data-key="obs" data-status="kept"' in shown) == ("obs" in outcome.kept)
        assert ('data-fact="timeout" data-present="true"' in shown) == ("obs" in outcome.kept)
        seen.add("with the log" if "obs" in outcome.kept else "without it")
    assert seen == {"nothing", "with the log", "without it"}


@pytest.mark.parametrize(
    ("stage", "lead"),
    [("steps", "home.drag"), ("cache", "home.choose"), ("trimming", "home.choose")],
)
def test_another_first_stage_gets_words_that_suit_its_widget(tmp_path, stage, lead):
    page = home_of(tmp_path, stage)
    assert lead_of(page) == load_strings()(lead) and 'data-widget="home"' in page
