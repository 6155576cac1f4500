import html
import json
import re

import pytest

from support import built_in_course
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.kinds import open_widget

# Its buttons need the real tokenizers, which the browser has and the host would download.
LESSONS = [lesson for lesson in built_in_course() if lesson.slug != "tokens"]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_every_button_in_the_prose_shows_something_new(lesson):
    widget = open_widget(lesson.widget, load_strings(), site_templates())
    before = widget.handle()["html"]
    buttons = re.findall(r'data-try="([^"]+)"', "".join(lesson.sections))
    assert buttons
    if buttons[0] == "{}":  # It leads back from what the prediction showed.
        buttons.insert(0, json.dumps(lesson.prediction.shows))
    for changes in map(html.unescape, buttons):
        reply = widget.handle([{"action": "try", "value": changes}])
        assert "data-notice" not in reply["html"]
        assert f'id="{reply["reveal"]}"' in reply["html"] or reply["reveal"].endswith("-top")
        assert reply["html"] != before or '"row"' in changes or '"show"' in changes, changes
        before = reply["html"]
