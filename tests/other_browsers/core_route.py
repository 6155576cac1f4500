"""From the home page, by its links, to an agent.py that runs in a terminal."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, HTTPServer

from selenium.webdriver import Keys
from tests.other_browsers.learner import IDLE

from whatfits.course.authoring.lessons import read_course
from whatfits.inputs.fields import as_typed
from whatfits.lab.agent.recorded import load_runs, recorded_model
from whatfits.shop.agents import built_in
from whatfits.shop.customers import customers

AGENT_IS_IDLE = "[data-agent][data-state=live]:not([data-busy])"
CUT_OFF = """document.activeElement.blur();
return [...document.querySelectorAll(".plain textarea")]
  .some((field) => field.scrollHeight > field.clientHeight + 2);"""
CUSTOMER = customers()["long_parcel"]


@cache
def core_stages():
    return [lesson for lesson in read_course(language="en") if lesson.is_core]


def home(learner):
    learner.open("")
    learner.look("home")


def _touch_figures(learner, lesson):
    for figure in learner.all("[data-figure]:not([data-figure=exercise])"):
        if not figure.is_displayed():
            continue
        name = figure.get_attribute("data-figure")
        idle = f"[data-figure={name}]:is([data-figure-state=live], [data-runs])"
        idle += ":not([data-figure-busy])"
        learner.reach(figure)
        learner.see(idle)
        learner.look(f"{lesson.slug}-{name}", figure)
        controls = "[type=range], [type=checkbox], [aria-pressed=false], select"
        found = figure.find_elements("css selector", controls)
        if control := next((each for each in found if each.is_enabled()), None):
            before = figure.get_property("innerHTML")
            _move(learner, control)
            learner.until(lambda f=figure, b=before: f.get_property("innerHTML") != b, name, 30)
            learner.see(idle)


def _move(learner, control):
    if control.get_attribute("type") == "range":
        is_at_start = control.get_property("value") == control.get_property("min")
        learner.driver.execute_script("arguments[0].focus()", control)
        learner.driver.switch_to.active_element.send_keys(Keys.END if is_at_start else Keys.HOME)
    elif control.tag_name == "select":
        learner.choose(control, 0 if control.get_property("selectedIndex") else 1)
    else:
        learner.click(control)


def _solve_challenge(learner, lesson):
    learner.click("[data-start]")
    learner.see(f"[data-challenge][data-result=unsolved] {IDLE} [data-goals]")
    for name, value, key in lesson.kind.typing(lesson.kind, lesson.challenge_start, lesson.solved):
        field = learner.see(f"{IDLE} {f'[data-key={key!r}]' if key else ''} [name={name}]")
        if isinstance(value, bool):
            if field.is_selected() != value:
                learner.click(field)
        else:
            learner.type(field, str(as_typed(value)))
    learner.see(f"[data-challenge][data-result=solved] {IDLE}")
    learner.until(lambda: not learner.driver.execute_script(CUT_OFF), "fields fit their text", 20)
    learner.look(f"{lesson.slug}-challenge", IDLE)


def stage(lesson, learner):
    learner.follow(f"lessons/{lesson.slug}/")
    learner.see_python_start()
    learner.look(lesson.slug)
    learner.click(f"[data-prediction] [value='{lesson.prediction.answer}']")
    learner.click("[data-commit]")
    learner.look(f"{lesson.slug}-prediction", "[data-prediction][data-result=right]")
    _touch_figures(learner, lesson)
    _solve_challenge(learner, lesson)

    learner.check(f"# Mine, in {lesson.slug}.\n{lesson.exercise.solution.text}")
    idea = learner.see("[data-exercise][data-idea]").get_attribute("data-idea")
    assert idea == "passed", idea
    learner.look(f"{lesson.slug}-passed", "[data-exercise] [data-feedback]")
    learner.reach("[data-figure=exercise]")
    if learner.all("[data-rerun-state]"):
        verdict = learner.see("[data-verdict-of-rerun]").get_attribute("data-verdict-of-rerun")
        assert verdict == "mended", verdict
        learner.passed.append(lesson.slug)
    else:
        learner.see("[data-figure=exercise] [data-drawn-by=yours]")
    learner.look(f"{lesson.slug}-yours", "[data-figure=exercise]")


def agent(learner):
    learner.follow("project/")
    learner.look("project")
    learner.follow("agent/")
    learner.see(AGENT_IS_IDLE)
    learner.look("agent")
    assert len(learner.all("[data-function][data-whose=own]")) == len(learner.passed)
    learner.click("[data-agent] [data-action=new]")
    learner.see(f"{AGENT_IS_IDLE} .welcome")
    learner.choose(learner.reach("[data-sends=play]"), [*customers()].index(CUSTOMER.key) + 1)
    learner.see(f"{AGENT_IS_IDLE} [data-served=true]")
    learner.look("agent-customer", "[data-log]")
    learner.look("agent-code", "[data-editor]")
    learner.click("[data-action=score]")
    learner.see("[data-board=done]")
    assert learner.see("[data-score=yours]").text == learner.see("[data-score=reference]").text
    learner.look("agent-board", "[data-score=yours]")


def unrecorded_line(learner):
    learner.click("[data-agent] [data-action=new]")
    learner.see(f"{AGENT_IS_IDLE} .welcome")
    learner.type("[name=say]", "Good morning!" + Keys.ENTER)
    learner.look("agent-needs-model", "[data-chat=needs_model]")


def asks_for_the_files(learner):
    learner.click("[data-run-model]")
    assert learner.see("[data-choose-model]:not([hidden]) [data-pick-model]").is_displayed()
    learner.look("agent-no-model", "[data-pick-model]")


def live_turn(learner):
    learner.click("[data-run-model]")
    learner.see_the_model_run()
    learner.look("agent-asking", "[data-chat]")
    learner.see(f"{AGENT_IS_IDLE} [data-chat=done]", seconds=600)
    learner.see("[data-in-view] [data-source=live]")
    assert learner.see("[data-in-view] .deed-text").text
    learner.look("agent-live", "[data-in-view]")
    learner.click("[data-unload-model]")
    learner.see("[data-model-state=off]")


@contextmanager
def _mock_server():
    """It speaks OpenAI's protocol, and answers only the prompts that the real model answered."""
    model, window = recorded_model(load_runs()), built_in("reference").window

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            completion = model(request["messages"], request.get("tools"), window)
            choice = {"index": 0, "message": completion and completion["message"]}
            self.send_response(200 if completion else 400)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def agent_in_a_terminal(learner):
    file = learner.download("[data-agent] [data-action=download]", "agent.py")
    text = file.read_text(encoding="utf-8")
    assert all(f"# Mine, in {slug}." in text for slug in learner.passed)
    learner.follow("project/")
    learner.look("project-download", "a[href$='whatfits.zip']")
    learner.download("a[href$='whatfits.zip']", "whatfits.zip")
    with _mock_server() as address:
        line = f"SERVER = {(address, 'granite')}"
        file.write_text(text.replace("SERVER = None", line), encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-I", file],
            input="\n".join(CUSTOMER.says),
            env={**os.environ, "NO_PROXY": "*", "AGENT_API_KEY": ""},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Agent: ") == len(CUSTOMER.says), done.stdout


def _skip(lesson, learner):
    learner.follow(f"lessons/{lesson.slug}/")


def route(slugs, *, has_model, runs_model):
    """Each step starts where the one before it ended. Stages not in `slugs` are only opened."""
    steps = {"home": home}
    for each in core_stages():
        is_played = not slugs or each.slug in slugs
        name, step = (each.slug, stage) if is_played else (f"past {each.slug}", _skip)
        steps[name] = partial(step, each)
    rest = [agent, unrecorded_line]
    rest += [live_turn] if runs_model else [] if has_model else [asks_for_the_files]
    return steps | {step.__name__: step for step in [*rest, agent_in_a_terminal]}
