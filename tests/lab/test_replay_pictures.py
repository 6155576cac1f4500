"""A replay's pictures show what the run did, and its designs are scored fairly."""

import json
import re
from dataclasses import replace

import pytest

from support import built_in_course
from whatfits import Compaction, ContextBudget, Policy, Script, ScriptedStep, replay
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.in_process import Candidate
from whatfits.lab.kinds import open_widget
from whatfits.lab.replay.blocks import blocks_of, name_of
from whatfits.lab.replay.kind import KIND
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.pictures import RunPictures
from whatfits.lab.replay.recording import read_recording

LESSONS = {lesson.slug: lesson for lesson in built_in_course() if lesson.kind is KIND}
BY_HAND = {"history": "summary", "summariser": "by_hand"}
DESIGNS = ["compaction", "just-in-time", "isolate"]


def played(slug, **changes):
    return RunOutcome.of(KIND.vary(LESSONS[slug].scenario, changes))


def drawn(slug, language="en", **changes):
    widget = open_widget(LESSONS[slug].widget, load_strings(language), site_templates())
    widget.handle([{"action": "try", "value": json.dumps(changes)}])
    return widget.handle([{"action": "redo"}])["html"]


@pytest.mark.parametrize("history", ["all", "summary", "clear"])
def test_the_triangles_area_is_all_the_input(history):
    outcome = played("compaction", window=8000, history=history)
    paths = "".join(RunPictures(outcome, 1).triangle.paths.values())
    assert sum(int(w) * int(h) for w, h in re.findall(r"h(\d+)v(\d+)", paths)) == outcome.tokens


def test_blocks_tell_their_sorts_apart():
    outcome = played("compaction", history="clear")
    sorts = {block.look for block in blocks_of(outcome.frames[-1], 3000)}
    assert sorts == {"instructions", "tools", "goal", "pointer", "message", "result"}


def test_a_cleared_result_is_known_by_its_mark_and_not_by_its_words():
    def clear_in_french(messages, budget, *, taken, counter):
        *older, latest = messages
        return Compaction((*(replace(m, text="effacé", cleared=True) for m in older), latest))

    steps = [ScriptedStep("tool", "Open the file [to read it]")] * 2
    run = replay(
        Script("Be brief.", "Read.", steps), Policy(ContextBudget(1000), history=clear_in_french)
    )
    assert [block.look for block in blocks_of(run.calls[-1], 1)][-2:] == ["pointer", "result"]


@pytest.mark.parametrize(
    ("key", "name"),
    [("step 7 (was)", "第 7 步（原文）"), ("spec", "指令"), ("doc:notes", "笔记"), ("tool:a", "a")],
)
def test_a_key_is_named_in_the_readers_language(key, name):
    assert name_of(key, load_strings("zh"), {}) == name


@pytest.mark.parametrize("cache", ["anthropic-5m", "openai-128"])
@pytest.mark.parametrize(
    "changes",
    [{"tool_order": "varying"}, {"timestamp": "end"}, {"window": 3500, "history": "summary"}],
)
def test_nothing_is_cached_beyond_the_first_difference(cache, changes):
    outcome = played("cache", cache=cache, **changes)
    for call, match in zip(outcome.frames, outcome.matches, strict=True):
        assert call.cached == outcome.terms.cacheable(match.tokens)


def test_a_call_is_shown_under_the_one_that_the_cache_matched():
    assert 'data-earlier="5" data-shared="2063"' in drawn("cache", tool_order="varying", call=9)


def test_the_shelf_has_gaps_where_the_call_has_texts():
    html = drawn("just-in-time", documents="manifest", scratchpad=True, call=12)
    assert re.findall(r'data-book="(\S+)" data-inside="true"', html) == ["doc:ch11", "doc:notes"]


def test_each_agent_has_its_own_box():
    outcome = played("isolate", isolate=True)
    main, first, second = RunPictures(outcome, 8).boxes
    assert (main.state, first.state, second.state) == ("waiting", "working", "later")
    assert (main.tokens, first.tokens) == (outcome.frames[1].tokens, outcome.frames[7].tokens)


@pytest.mark.parametrize("budget", ["agent", "task", "session"])
def test_a_meter_shows_the_share_that_each_call_was_judged_by(budget):
    changes = {"isolate": True, "already_spent": 5000, f"{budget}_limit": 60_000}
    outcome = played("isolate", **changes)
    assert outcome.stop == "refused"
    for number, call in enumerate(outcome.frames, start=1):
        [(name, used, limit)] = RunPictures(outcome, number).spending
        assert (name, used / limit) == (call.ruling.budget, call.ruling.share)
    assert f'class="spending over" data-budget="{budget}"' in drawn("isolate", **changes)


def test_no_call_passes_the_trigger_line():
    outcome = played("compaction", history="clear")
    assert outcome.peak <= RunPictures(outcome, 1).thresholds["trigger"]
    assert "data-threshold" in drawn("compaction", history="clear")
    assert "data-threshold" not in drawn("compaction", history="oldest")


def test_the_cost_is_in_view_only_where_it_differs_from_the_input():
    assert '<td hidden data-total="cost"' in drawn("compaction")
    assert '<td data-total="cost"' in drawn("cache")


def test_a_failed_square_is_marked_by_its_cause():
    assert set(re.findall(r"failed fault-(\w+)", drawn("capstone"))) == {"lost", "trap", "overflow"}


@pytest.mark.parametrize("picture", KIND.pictures)
@pytest.mark.parametrize("slug", LESSONS)
def test_any_picture_draws_any_run(slug, picture):
    for changes in ({"window": 1}, {"history": "summary", "isolate": True}):
        assert f'data-picture="{picture}"' in drawn(slug, "zh", picture=picture, **changes)


def test_a_summary_by_hand_loses_what_it_leaves_out():
    text = "<b>Backup snap_7f3a91. Lock timeout, so copy in batches."
    html = drawn("compaction", **BY_HAND, own_summary=text, picture="summary")
    assert re.findall(r'data-lost="(.+?)"', html) == ["append-only"]
    assert "&lt;b&gt;Backup" in html and "<b>Backup" not in html
    assert played("compaction", **BY_HAND, own_summary=f"{text} Append-only.").lost == []


@pytest.mark.parametrize("changes", [BY_HAND, {"own_summary": "a"}, {"keep_fetched": True}])
def test_a_file_holds_the_settings_of_version_2(changes):
    start = LESSONS["isolate"].scenario
    for scenario in (KIND.vary(start, changes), replace(start, reference=tuple(changes.items()))):
        assert KIND.load(KIND.dump(scenario)) == scenario


def test_kept_chapters_fill_the_window_again():
    kept = played("just-in-time", documents="manifest", keep_fetched=True)
    assert kept.lost == [] and kept.peak > 12 * 900
    assert played("just-in-time", documents="manifest", keep_fetched=True, window=4000).stop == (
        "overflow"
    )


def candidate(slug, code=None):
    design = LESSONS[slug].design
    return Candidate(Checks(design.checks.text), code or design.solution.text)


@pytest.mark.parametrize("slug", DESIGNS)
def test_a_designs_solution_is_its_reference_and_keeps_every_fact(slug):
    facts, within, tokens = candidate(slug).check().scores
    assert all(own == theirs for _, own, theirs in (facts, within, tokens))
    assert len(set(facts[1].split(" / "))) == 1 and within[1] == "20 / 20"


@pytest.mark.parametrize("slug", DESIGNS)
def test_a_designs_solution_plays_the_stages_run(slug):
    scenario = KIND.vary(LESSONS[slug].scenario, LESSONS[slug].widget.exercise_settings)
    runs = json.loads(json.dumps(candidate(slug).draw(scenario).runs))
    outcome = RunOutcome(scenario, read_recording(runs, 1))
    assert outcome.stop == "finished"
    assert outcome.lost == (["append-only"] if slug == "compaction" else [])


STARTS = {
    "compaction": "def shorten(steps, budget): return ",
    "just-in-time": "def choose(questions, manifest, budget): return ",
    "isolate": "def report(log, budget): return ",
}


@pytest.mark.parametrize(
    ("slug", "feedback", "code"),
    [
        ("compaction", "rule", "''"),
        ("compaction", "over", "' '.join(s['text'] for s in steps)"),
        ("compaction", "rule", "' '.join(s['text'][:12] for s in steps)[: 4 * budget]"),
        ("compaction", "rule", "' '.join(sorted({s['text'] for s in steps}, key=len))[:480]"),
        ("just-in-time", "in_note", "[]"),
        ("just-in-time", "over", "[e['key'] for e in manifest]"),
        ("isolate", "over", "' '.join(log)"),
        ("isolate", "changes", "' '.join(sorted(log, key=len)[::-1])[: 4 * budget]"),
        ("isolate", "changes", "' '.join(dict.fromkeys(' '.join(log).split()))[: 4 * budget]"),
    ],
)
def test_a_trivial_design_falls_short_in_the_score_that_its_feedback_names(slug, feedback, code):
    result = candidate(slug, STARTS[slug] + code).check()
    assert result.feedback_code == feedback and feedback in LESSONS[slug].design.feedback
    short = [name for name, own, reference in result.scores[:2] if own != reference]
    assert short == ["within" if feedback == "over" else "facts"]


def test_a_scored_design_shows_what_it_printed():
    code = STARTS["compaction"] + "print('budget', budget) or ''"
    assert candidate("compaction", code).check().printed == "budget 40\nbudget 80\n"
