import ast
import re

from hypothesis import given
from hypothesis import strategies as st

from support import MARKUP, ROOT, examples, link_to, stage_one
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.kinds import open_widget
from whatfits.lab.packer.scenario import vary
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared.config import WidgetConfig
from whatfits.wording import PROBLEMS, REASONS

# The page holds this already, so it is not sent back.
TYPED_TEXT = re.compile(r'(?<=placeholder="Type some text">)[^<]*')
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
    events_of("enable", name=st.just("obs"), value=st.booleans()),
    events_of("delete", row=rows),
    events_of("move", row=rows, name=st.just("up"), value=st.integers(-9, 9)),
    events_of("tab", value=st.sampled_from(["prompt", "messages", "python"])),
    *map(events_of, ["add", "undo", "redo", "reset"]),
)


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


@examples(150)
@given(st.lists(edits, max_size=10))
def test_a_part_is_skipped_only_when_a_full_redraw_would_not_change_it(events):
    (widget, shown), (twin, _) = new_widget(), new_widget()
    for event in events:
        shown = patched(shown, widget.handle([event])["html"])
        whole = twin.handle([event, {"action": "dismiss"}])["html"]
        assert TYPED_TEXT.sub("", shown) == TYPED_TEXT.sub("", whole)
        assert "<img" not in shown
        ids = re.findall(r' id="([^"]+)"', shown)
        assert len(ids) == len(set(ids))


def test_opening_a_link_saves_nothing_until_the_first_edit():
    widget, _ = new_widget()
    link = link_to(vary(stage_one(), {"window": 15}))
    assert not widget.handle([{"action": "link", "value": link}])["save"]
    assert widget.handle([{"action": "set", "name": "window", "value": "16"}])["save"]


def test_a_shortened_item_shows_what_is_sent_and_what_is_lost():
    widget, _ = new_widget()
    changes = '{"window": 7, "strategy": "back"}'
    html = widget.handle([{"action": "try", "value": changes}])["html"]
    assert "Sent as: Please make" in html
    assert "<b>Dropped</b> 96 words" in html


def test_the_sliders_end_holds_still_during_a_drag():
    widget, _ = new_widget()

    def end_after(action, value):
        html = widget.handle([{"action": action, "name": "window", "value": value}])["html"]
        return re.search(r'type="range".* max="(\d+)"', str(html))[1]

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
