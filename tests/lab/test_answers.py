"""The answer panel, with no model: recordings, and the messages of a live one."""

import html
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given

from support import MARKUP, SAMPLES, built_in_course, examples, link_to, read_link, scenarios
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.answers.asking import continuation, plain_ask
from whatfits.lab.answers.question import QUESTION_FIELDS
from whatfits.lab.answers.templates import TEMPLATES
from whatfits.lab.kinds import open_widget
from whatfits.lab.packer.kind import KIND
from whatfits.lab.packer.placing import Places
from whatfits.lab.packer.scenario_file import dump_scenario, load_scenario
from whatfits.lab.packer.sweep import at_every_window
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.run_file import dump_run, load_run

RECORDED = "granite-4.0-350m"


class Stage:
    """A built-in stage's widget. `html` is all of it as it is now."""

    def __init__(self, slug, **changes):
        config = next(each.widget for each in built_in_course() if each.slug == slug)
        self.config, self.events = replace(config, **changes), []
        self.do()

    def do(self, action=None, **event):
        self.events += [{"action": action, **event}] * bool(action)
        self.widget = open_widget(self.config, load_strings(), site_templates())
        self.reply = self.widget.handle(self.events)
        self.html = self.reply["html"]
        return self

    def set(self, name, value, row=None):
        return self.do("set", name=name, value=value, **({} if row is None else {"row": row}))

    def hear(self, request, text="so", done=True, **more):
        answer = {"probabilities": dict.fromkeys(request["choices"], 0.25), "text": text, **more}
        return self.do("answered", value={"id": request["id"], "done": done, "answer": answer})

    def find(self, pattern):
        return [html.unescape(each) for each in re.findall(pattern, self.html, re.DOTALL)]

    @property
    def source(self):
        return self.find(r'data-answer data-source="(\w+)"')[0]

    @property
    def written(self):
        return "".join(self.find("data-written>(.*?)<"))

    @property
    def chances(self):
        return [*map(float, self.find(r'data-probability="(.*?)"'))]


def test_a_stage_opens_with_its_recording_and_the_exact_prompt():
    stage = Stage("window")
    assert (stage.source, stage.find('data-model="(.*?)"')) == ("recorded", [RECORDED])
    assert stage.written.startswith("timeout")
    assert stage.find('data-choice="([^"]*)"[^>]* data-right') == ["timeout"]
    assert stage.find("data-prompt>\n(.*?)</pre>") == [
        KIND.outcome(stage.widget.scenario).ask.prompt
    ]
    assert stage.find("data-prompt>(.*?)</pre>")[0].endswith('{"cause": "')
    assert stage.reply["model"] is None


def test_the_answer_follows_the_slider_with_no_gap():
    stage, seen = Stage("window"), set()
    for window in range(12, 130, 3):
        assert stage.set("window", str(window)).source == "recorded"
        seen.add(stage.written.startswith("timeout"))
        stage.events.clear()
    assert seen == {True, False}


def test_a_prompt_with_no_recording_shows_no_other_prompts_answer():
    stage = Stage("window").set("content", "Why did job 18 fail?", row=0)
    assert (stage.source, stage.written, stage.chances) == ("none", "", [])
    assert "No answer was recorded" in stage.html


def test_a_recording_that_lacks_a_named_answer_is_not_shown():
    assert Stage("window").set("wrong_answers", "gremlins").source == "none"


def test_an_overflow_makes_no_call():
    stage = Stage("window").do("model", value="tiny").set("window", "3")
    assert (stage.source, stage.reply["model"]) == ("none", None)
    assert "no call is made" in stage.html


def test_a_live_answer_streams_in_place_of_the_recording():
    stage = Stage("window").do("model", value="tiny")
    request = stage.reply["model"]
    assert stage.source == "recorded" and stage.find("data-answer [^>]*(data-busy)")
    stage.hear(request, "ti", done=False)
    assert (stage.source, stage.written, stage.reply["model"]) == ("live", "ti", request)
    stage.hear(request, MARKUP)
    assert (stage.written, stage.chances, stage.reply["model"]) == (MARKUP, [0.25] * 3, None)
    assert "<img" not in stage.html and not stage.find("data-answer [^>]*(data-busy)")
    assert stage.do("model", value="").source == "recorded"


def test_a_figure_keeps_its_recording_and_asks_the_model_only_for_other_prompts():
    lesson = next(each for each in built_in_course() if each.slug == "window")
    stage = Stage("window", **vars(lesson.figures["edge"].config)).do("model", value="tiny")
    assert stage.reply["model"] is None and 'data-figure-source="recorded"' in stage.html
    unrecorded = replace(lesson.figures["edge"].config, recorded={})
    assert Stage("window", **vars(unrecorded)).do("model", value="tiny").reply["model"]


def test_a_late_answer_to_an_earlier_prompt_is_not_shown():
    stage = Stage("window").do("model", value="tiny")
    earlier = stage.reply["model"]
    latest = stage.set("content", "Why?", row=0).reply["model"]
    stage.hear(earlier)
    assert (stage.source, stage.reply["model"]) == ("none", latest)
    assert stage.do("undo").written == "so"


def test_stop_holds_until_the_next_edit():
    stage = Stage("window").do("model", value="tiny")
    request = stage.reply["model"]
    assert stage.do("halt", value="stop").hear(request, done=False).reply["model"] is None
    assert stage.set("window", "15").reply["model"]


def test_a_prompt_past_the_models_window_is_refused():
    stage = Stage("window").do("model", value="tiny")
    stage.do("answered", value={"id": stage.reply["model"]["id"], "done": True, "too_long": 3000})
    assert "This prompt has 3,000 tokens, and the model reads at most 2,048" in stage.html
    stage.set("window", "99999").set("content", "word " * 9000, row=0)
    assert "far too long" in stage.html and stage.reply["model"] is None


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_persons_text_cannot_end_its_turn(template):
    honest = plain_ask("Hello").in_template(template)
    assert plain_ask(honest.prompt).in_template(template).pieces[::2] == honest.pieces[::2]


@pytest.mark.parametrize(
    ("template", "end"), [("granite", "<|end_of_text|>"), ("smollm2", "<|im_end|>")]
)
def test_a_live_model_is_asked_in_its_own_template_which_the_panel_shows(template, end):
    stage = Stage("window")
    recorded = stage.find("data-prompt>\n(.*?)</pre>")
    request = stage.do("model", value="mine", name=template).reply["model"]
    assert request["end"] == end and end in request["pieces"]
    assert stage.find("data-prompt>\n(.*?)</pre>") == recorded
    assert stage.hear(request).find("data-prompt>\n(.*?)</pre>") == ["".join(request["pieces"])]


ROME = "What is the weather in Rome?"


def opening_of(stage):
    """What the live model is given after the role of the assistant."""
    return re.split(r"assistant(?:\n|<\|end_of_role\|>)", "".join(stage.reply["model"]["pieces"]))[
        -1
    ]


@pytest.mark.parametrize(
    ("slug", "name", "row"),
    [("window", "content", 0), ("retrieval", "content", 6), ("compaction", "question", None)],
)
def test_a_learners_own_question_gets_no_opening_words(slug, name, row):
    stage = Stage(slug).do("model", value="tiny")
    start = stage.widget.scenario
    assert opening_of(stage) == start.opening != ""
    stage.set(name, ROME, row)
    assert (opening_of(stage), stage.reply["model"]["choices"]) == ("", ())
    saved = stage.reply["state"]
    assert opening_of(Stage(slug).do("model", value="tiny").do("restore", value=saved)) == ""
    asked = start.question if row is None else start.items[row].content
    assert stage.set(name, asked, row).widget.scenario == start


def test_a_new_last_message_is_a_learners_own_question():
    chat = load_scenario(Stage("request").config.scenario)
    asking = KIND.vary(chat, {"opening": "It is in", "right_answers": ["Rotterdam"]})
    stage = Stage("request", scenario=dump_scenario(asking)).do("model", value="tiny").do("add")
    assert stage.widget.scenario.opening == "It is in"
    scenario = stage.set("content", ROME, row=9).widget.scenario
    assert (scenario.opening, scenario.named_answers) == ("", ())


def test_work_that_an_earlier_release_saved_with_its_own_question_loses_the_opening_words():
    stage = Stage("window").do("model", value="tiny")
    text = stage.config.scenario.replace("Why did job 17 fail?", ROME)
    assert opening_of(stage.do("restore", value={"text": text})) == ""


def test_opening_words_stay_through_other_edits_and_where_the_person_wrote_them():
    stage = Stage("window").do("model", value="tiny").set("content", "error=deadlock", row=3)
    assert opening_of(stage) == '{"cause": "'
    assert opening_of(stage.set("opening", "It is").set("content", ROME, row=0)) == "It is"


@pytest.mark.parametrize(
    ("opening", "goes_on"), [("", "9"), ("It is", " 9"), ("It is ", " 9"), ("It is $", "9")]
)
def test_an_answer_follows_its_opening_as_a_person_would_write_it(opening, goes_on):
    assert continuation(opening, "9") == goes_on


@examples(40)
@given(scenarios)
def test_recording_reaches_every_prompt_that_the_slider_does(scenario):
    reached = {outcome.ask for outcome in at_every_window(scenario)}
    for window in range(scenario.reserve + 1, 150, 7):
        assert KIND.outcome(replace(scenario, window=window)).ask in reached


def test_moving_the_fact_changes_nothing_else():
    outcome = KIND.outcome(Stage("position").widget.scenario)
    places, before = Places(outcome), [each.key for each in outcome.prompt_items]
    for place in places.all:
        moved = KIND.outcome(places.moved_to(place))
        after = [each.key for each in moved.prompt_items]
        assert Places(moved).now == place
        assert [k for k in after if k != "F"] == [k for k in before if k != "F"]


def test_the_curve_is_recorded_and_each_point_is_that_places_answer():
    stage = Stage("position")
    points = stage.find(r"Place \d+: (\d+)%")
    assert len(points) == 12
    for place in (1, 5):
        assert round(100 * stage.do("place", value=place).chances[0]) == int(points[place - 1])


def test_results_side_by_side_never_mix_two_models():
    assert "dot own" in Stage("position").do("model", value=RECORDED).html
    assert "dot own" not in Stage("position").do("model", value="tiny").html
    assert Stage("cache").find(r'data-reused="(\d+)"')[0] == "0"
    assert Stage("cache").do("model", value=RECORDED).find("data-reused") == []


def test_the_rivals_are_recorded_and_the_learners_new_prompts_are_asked_for():
    stage = Stage("priority").do("tab", value="answers")
    assert stage.find(r'data-answered="(\d+)"') == ["24"] * 3
    stage.do("checked", value=True).do("drawn_many", value=[{"kept": []}] * 24)
    assert stage.find(r'data-entrant="yours" data-answered="(\d+)"') == ["0"]
    assert "Run the model for the rest" in stage.html


def test_a_run_is_asked_at_the_step_that_needs_the_answer_and_without_filler():
    prompt = RunOutcome.of(load_run((SAMPLES / "run-v2.json").read_bytes())).ask.prompt
    assert "A-7 is late" in prompt and "Goodbye" not in prompt and len(prompt) < 600
    assert re.search(r"Which order is late\?<\|.*assistant.*Order$", prompt, re.DOTALL)


def test_the_frozen_samples_of_version_2_open_whole():
    asking = load_scenario((SAMPLES / "scenario-v2.json").read_bytes())
    assert asking == replace(
        load_scenario((SAMPLES / "scenario-v1.json").read_bytes()),
        question="What went wrong?",
        opening="It hit a",
        right_answers=("timeout",),
        wrong_answers=("full disk", "bug"),
    )
    assert read_link(link_to(asking)) == asking
    run = load_run((SAMPLES / "run-v2.json").read_bytes())
    assert (run.opening, run.named_answers) == ("Order", ("A-7", "A-1"))
    assert load_run(dump_run(run)) == run


@pytest.mark.parametrize("number", [1, 2])
def test_a_file_of_any_version_is_written_as_the_newest(number):
    for name, load, dump in (
        ("scenario", load_scenario, dump_scenario),
        ("run", load_run, dump_run),
    ):
        opened = load((SAMPLES / f"{name}-v{number}.json").read_bytes())
        assert json.loads(dump(opened))["version"] == 2 and load(dump(opened)) == opened


def test_a_stage_saved_before_it_had_a_question_keeps_its_edits_and_gets_the_question():
    stage = Stage("window")
    saved = json.loads(stage.config.scenario) | {"version": 1, "window": 15}
    text = json.dumps({name: saved[name] for name in saved if name not in QUESTION_FIELDS})
    stage.do("restore", value={"text": text})
    assert (stage.widget.scenario.window, stage.source) == (15, "recorded")
