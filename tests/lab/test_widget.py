import ast
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import MARKUP, ROOT, built_in_course, examples, link_to, stage_one
from whatfits import Verdict
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.kinds import open_widget
from whatfits.lab.packer.scenario import vary
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.parts import Parts
from whatfits.wording import PROBLEMS, REASONS

values = st.sampled_from(["", "0", "3", "15", "90", "obs", MARKUP])
rows = st.integers(0, 8)


def events_of(action, **fields):
    return st.fixed_dictionaries({"action": st.just(action), **fields})


edits = st.one_of(
    events_of(
        "set",
        name=st.sampled_from(["window", "reserve", "needs", "now", "top_k", "reply", "step"]),
        value=values,
    ),
    events_of("set", name=st.just("counter"), value=st.sampled_from(["words", "chars"])),
    events_of("set", name=st.just("count_wrappers"), value=st.booleans()),
    events_of("set", name=st.just("required"), row=rows, value=st.booleans()),
    events_of(
        "set",
        name=st.sampled_from(["key", "content", "priority", "kind", "tool", "created_at"]),
        row=rows,
        value=values,
    ),
    events_of("slide", name=st.just("window"), value=st.integers(1, 120)),
    events_of("enable", name=st.just("obs"), value=st.booleans()),
    events_of("delete", row=rows),
    events_of("move", row=rows, name=st.just("up"), value=st.integers(-9, 9)),
    events_of("rank", row=rows, value=rows),
    events_of("tab", value=st.sampled_from(["prompt", "messages", "python"])),
    events_of("link", value=st.just("#scenario=1.damaged")),
    events_of("checked", value=st.booleans()),
    events_of("drawn", value=st.just({"kept": ["obs"]})),
    *map(events_of, ["add", "undo", "redo", "reset"]),
)
LESSONS = {lesson.slug: lesson for lesson in built_in_course()}


def new_widget():
    config = WidgetConfig("w", dump_scenario(stage_one()), labels=["age", "tool"])
    widget = open_widget(config, load_strings(), site_templates())
    return widget, widget.handle()["html"]


def part_in(html, part_id):
    start = html.index(f'<div id="{part_id}"')
    depth = 0
    for tag in re.finditer(r"<div\b|</div>", html[start:]):
        depth += 1 if tag[0] == "<div" else -1
        if not depth:
            return html[start : start + tag.end()]
    raise AssertionError(f"{part_id} is never closed")


def patched(shown, html):
    """What site/client/widget/ makes of a reply."""
    if isinstance(html, str):
        return re.sub(r'<div id="([^"]+)" data-same></div>', lambda m: part_in(shown, m[1]), html)
    for part_id, inside in html.items():
        shown = shown.replace(
            part_in(shown, part_id), f'<div id="{part_id}" class="part">{inside}</div>'
        )
    return shown


def assert_patches_give_whole_drawings(widget, twin, events):
    """The twin forgets what it has drawn before each event, so it renders and sends all of it."""
    shown, _ = (each.handle([{"action": "dismiss"}])["html"] for each in (widget, twin))
    for event in events:
        shown = patched(shown, widget.handle([event])["html"])
        twin._parts = Parts()
        assert shown == twin.handle([event])["html"] == widget.html
        assert "<img" not in shown
        ids = re.findall(r' id="([^"]+)"', shown)
        assert len(ids) == len(set(ids))
        assert set(re.findall(r' data-(?:action|sends)="([^"]+)"', shown)) <= widget.events.keys()


@examples(100)
@given(st.lists(edits, min_size=3, max_size=10))
def test_the_parts_that_are_sent_leave_the_page_as_a_whole_drawing_would(events):
    assert_patches_give_whole_drawings(new_widget()[0], new_widget()[0], events)


@pytest.mark.parametrize(
    ("slug", "name", "value"),
    [("cache", "cache", "no_cache"), ("steps", "step", ""), ("trimming", "trim", "stable")],
)
def test_so_they_do_in_a_stage_of_each_kind(slug, name, value):
    lesson = LESSONS[slug]
    events = [
        {"action": "challenge"},
        {"action": "slide", "name": "window", "value": lesson.scenario.window // 2},
        {"action": "set", "name": name, "value": value},
        {"action": "set", "name": "window", "value": ""},
        {"action": "checked", "value": True},
    ]
    pair = [open_widget(lesson.widget, load_strings(), site_templates()) for _ in range(2)]
    assert_patches_give_whole_drawings(*pair, events)


def test_a_rule_with_no_words_on_the_page_gives_the_librarys_reason(monkeypatch):
    monkeypatch.setattr(
        "whatfits.core.rules.pruning.Deduplicate.__call__",
        lambda self, items, room: [
            Verdict(e.key, "unheard_of", "7") for e in items if not e.required
        ],
    )
    widget, _ = new_widget()
    reply = widget.handle([{"action": "set", "name": "deduplicate", "value": True}])
    assert "unheard_of: 7" in str(reply["html"])


def test_typing_sends_one_row_and_a_button_sends_every_field():
    widget, _ = new_widget()
    typed = {"action": "set", "name": "provenance", "row": 3, "value": "x", "gesture": 1}
    widget.handle([typed])
    parts = widget.handle([typed | {"value": "xy"}])["html"]
    assert [name for name in parts if name.endswith(("-fields", "-settings"))] == ["w-3-fields"]
    # Undo leaves the HTML as it was, but the page's field still holds what was typed.
    html = widget.handle([typed | {"value": "xyz", "gesture": 2}, {"action": "undo"}])["html"]
    assert 'value="xy"' in html and "data-same" not in html


def test_an_event_that_needs_a_tokenizer_waits_for_it_with_those_after_it(monkeypatch):
    widget, _ = new_widget()
    monkeypatch.setattr("sys.platform", "emscripten")
    events = [
        {"action": "set", "name": "counter", "value": "o200k_base"},
        {"action": "copy", "value": "prompt.txt"},
        {"action": "set", "name": "window", "value": "1"},
    ]
    reply = widget.handle(events)
    assert reply["load"] == ["o200k_base"] and reply["save"] and "copy" not in reply
    reply = widget.handle([{"action": "unavailable", "value": "offline."}])
    assert stage_one().items[0].content in reply["copy"] and widget.scenario.window == 1


def test_opening_a_link_saves_nothing_until_the_first_edit():
    widget, _ = new_widget()
    link = link_to(vary(stage_one(), {"window": 15}))
    assert not widget.handle([{"action": "link", "value": link}])["save"]
    assert widget.handle([{"action": "set", "name": "window", "value": "16"}])["save"]


def test_the_sliders_end_holds_still_during_a_drag():
    widget, _ = new_widget()

    def end_after(action, value):
        html = widget.handle([{"action": action, "name": "window", "value": value}])["html"]
        return re.search(r'type="range"[^>]* max="(\d+)"', str(html))[1]

    assert [end_after("set", "900"), end_after("slide", "1000"), end_after("slide", "5")] == [
        "1000"
    ] * 3


def codes_raised():
    """Every name that any module gives to an InputError, however the call is written."""
    for file in (ROOT / "py/whatfits").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            match node:
                case ast.Call(func=ast.Name("InputError" | "TranscriptError"), args=[code, *_]):
                    yield ast.unparse(code).strip("'"), {each.arg for each in node.keywords}


def test_every_problem_has_words_that_ask_only_for_values_that_it_has():
    given = list(codes_raised())
    passed_on = {"self.code", "error.code"}
    computed = {
        "if_no_number": ["not_a_number", "not_any_number"],
        "f'required_{verdict.cause}": [
            f"required_{cause}" for cause in ("not_cleared", "other_step", "tool_disabled")
        ],
    }
    raised = [(c, values) for code, values in given for c in computed.get(code, [code])]
    words = {code: each.text for code, each in PROBLEMS.items()}
    messages = load_strings().messages
    words |= {n.removeprefix("problem."): t for n, t in messages.items() if n[:8] == "problem."}
    assert {code for code, _ in raised} - passed_on == words.keys() - {"at"}
    for code, values in raised:
        assert set(re.findall(r"\{(\w+)\}", words.get(code, ""))) <= values, code


def test_every_cause_that_the_engine_gives_has_its_words():
    source = "".join(file.read_text() for file in (ROOT / "py/whatfits/core").rglob("*.py"))
    given = re.findall(r'(?:Verdict\([\w.]+|Decision\([\w.]+, "\w+", [\w.()]+), "(\w+)"', source)
    elsewhere = {"rendered_over", "oldest", "summarised", "summary_full", "cleared"}
    assert {*given, *elsewhere} == REASONS.keys()
    for language in ("en", "zh"):
        assert {f"why.{cause}" for cause in REASONS} <= load_strings(language).messages.keys()
