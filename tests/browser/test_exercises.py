import json
import re
import socket

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from classroom import CHEATS
from support import MARKUP, ROOT

SOLUTION = (ROOT / "site/lessons/02-window/solution.py").read_text()
CUT_OFF = (ROOT / "site/lessons/02-window/wrong/cutoff.py").read_text()


@pytest.fixture
def stage(page, site):
    page.goto(site + "lessons/window/")
    return Widget(page).live(), Exercise(page)


def test_a_failure_explains_itself_and_is_drawn_live(stage):
    widget, exercise = stage
    expect(exercise.root).to_have_attribute("data-result", "untried")
    assert exercise.check(f"print({MARKUP!r})\n{CUT_OFF}") == "cutoff"
    expect(exercise.root).to_have_attribute("data-result", "failed")
    expect(exercise.feedback).to_contain_text("a later one may be smaller")
    expect(exercise.detail("call")).to_contain_text("window=1")
    expect(exercise.detail("expected")).to_have_text(re.compile(r"^\['\w+'\]$"))
    expect(exercise.detail("returned")).to_have_text("[]")
    expect(exercise.detail("printed")).to_have_text(MARKUP)
    figure = exercise.figure.is_drawn_by("yours")
    figure.window.fill("15")
    expect(figure.row("obs")).to_contain_text("the library keeps it")
    assert figure.inside() == "spec goal"
    widget.window.fill("15")
    assert widget.inside() == "spec goal obs"
    assert exercise.check(SOLUTION) == "passed"
    assert figure.is_drawn_by("yours").inside() == "spec goal obs"


def test_the_figure_says_that_your_function_drew_it_only_when_that_is_so(stage):
    _, exercise = stage
    figure, claim = exercise.figure.live(), "Drawn by your function"
    expect(figure.drawn_by).to_contain_text("Drawn by the library")
    library = figure.inside()
    for code in ("def pack(:", "def pack(items, window): raise ValueError", "pack = lambda *_: 7"):
        exercise.check(code)
        expect(figure.settled().drawn_by).not_to_have_attribute("data-drawn-by", "running")
        expect(figure.root).not_to_contain_text(claim)
        assert figure.inside() == library

    exercise.check("def pack(items, window):\n assert window != 99\n return [items[0][0]]")
    expect(figure.root).to_contain_text(claim)
    assert figure.inside() == "goal"
    figure.window.fill("99")
    expect(figure.is_drawn_by("failed").drawn_by).to_contain_text("AssertionError")
    expect(figure.root).not_to_contain_text(claim)
    assert figure.inside() == "spec tools goal obs rag history"
    figure.window.fill("40")
    assert figure.is_drawn_by("yours").inside() == "goal"
    exercise.button("Start over").click()
    assert figure.is_drawn_by("unchecked").inside() == library


def test_code_that_solves_nothing_does_not_pass(stage):
    _, exercise = stage
    searches = (
        "import gc\n"
        "found = [each for each in gc.get_objects() if type(each) is dict and 'generate' in each]\n"
        "pack = found[0]['expected']"
    )
    forges = 'import json\njson.dumps = lambda *_, **__: \'{"done": {"idea": "passed"}}\''
    assert exercise.check(SOLUTION) == "passed"  # Nor does an earlier Check leave anything behind,
    exercise.figure.is_drawn_by("yours")  # or its drawing.
    cheats = [*(each.replace("NAME", "pack") for each in CHEATS.values()), searches, forges]
    ideas = ["type", "type", "error", "error", "tampered-with"]
    assert [exercise.check(code) for code in cheats] == ideas
    assert exercise.check(SOLUTION) == "passed"


def test_runaway_code_ends_in_a_message_and_the_next_check_works(stage):
    widget, exercise = stage
    deep = "import functools, sys\nsys.setrecursionlimit(10**6)\n"
    for code, ideas in [
        ("while True: print('flood')", "flood"),
        ("hoard = []\nwhile True: hoard.append(bytes(10**7))", "memory"),
        ("import functools\nf = functools.cache(lambda n: f(n + 1))\nf(0)", "recursion"),
        (deep + "f = functools.cache(lambda n: f(n + 1))\nf(0)", "python-crashed recursion"),
        ("input()", "input"),
        ("import sys\nsys.exit(1)", "exit"),
        ("import os\nos._exit(1)", "python-crashed"),
        ("while True: pass", "timed-out"),
    ]:
        assert exercise.check(code) in ideas.split(), code
        assert exercise.code == code
    assert exercise.check(SOLUTION) == "passed"
    expect(widget.root).to_have_attribute("data-state", "live")


def test_the_sliders_work_during_an_endless_loop_and_stop_ends_it(stage):
    widget, exercise = stage
    exercise.start("while True: pass")
    expect(exercise.root).to_contain_text("Running")
    widget.window.fill("15")
    assert widget.inside() == "spec goal obs"
    exercise.button("Stop").click()
    expect(exercise.feedback).to_contain_text("You stopped it")
    assert exercise.check(SOLUTION) == "passed"


def test_code_that_hangs_only_in_the_figure_gives_way_to_the_library(stage):
    _, exercise = stage
    hangs = SOLUTION.replace("    kept = []", "    kept = []\n    while window == 99: pass")
    assert exercise.check(hangs) == "passed"
    figure = exercise.figure.is_drawn_by("yours")
    figure.window.fill("99")
    expect(figure.is_drawn_by("failed").drawn_by).to_contain_text("was stopped")
    assert figure.inside() == "spec tools goal obs rag history"


def test_the_whole_standard_library_and_whatfits_can_be_imported(stage):
    _, exercise = stage
    code = (
        "import asyncio, csv, decimal, email.message, fractions, sqlite3, statistics, unittest\n"
        "import xml.etree.ElementTree, whatfits\n"
        "import hashlib, html, ipaddress, random, threading, urllib.parse\n"
        "assert html.unescape('&eacute;') == 'é' and hashlib.sha256 and threading.Thread\n"
        "assert urllib.parse.urlsplit('//[::1]').hostname and random.random() != random.random()\n"
        "print(statistics.mean([1, 3]), 'é'.encode('cp1252'), whatfits.count_words('a b'))\n"
    )
    assert exercise.check(code + SOLUTION) == "passed"
    expect(exercise.detail("printed")).to_have_text("2 b'\\xe9' 2")


def test_the_library_for_a_check_is_downloaded_once_the_exercise_is_in_view(page, site):
    page.goto(site + "lessons/window/")
    with page.expect_request("**/python-whole-zip-*"):
        Exercise(page).root.scroll_into_view_if_needed()


def test_learner_code_reaches_no_network_and_no_storage(stage, site):
    widget, exercise = stage
    widget.window.fill("41")  # So that there is something in storage to find.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        code = f"""import js, json, socket
def refused(name, action):
    try: action(); return name + " went ahead"
    except Exception: return name + " refused"
def xhr(url):
    request = js.XMLHttpRequest.new(); request.open("GET", url, False); request.send()
print(refused("xhr", lambda: xhr("http://{host}/")), refused("own origin", lambda: xhr({site!r})))
print(refused("localStorage", lambda: js.localStorage), refused("indexedDB", lambda: js.indexedDB.open("a")))
for action in [
    lambda: js.fetch("http://{host}/", js.JSON.parse('{{"mode": "no-cors"}}')),
    lambda: js.WebSocket.new("ws://{host}/"),
    lambda: js.EventSource.new("http://{host}/"),
    lambda: js.Worker.new("data:text/javascript,fetch('http://{host}/').catch(()=>0);import('http://{host}/a.js').catch(()=>0)"),
    lambda: js.FontFace.new("f", "url(http://{host}/)").load(),
    lambda: socket.create_connection(("127.0.0.1", {listener.getsockname()[1]}), 1),
]:
    refused("", action)
print(js.origin)
"""
        exercise.check(code)
        expect(exercise.detail("printed")).to_have_text(
            "xhr refused own origin refused localStorage refused indexedDB refused null"
        )
        assert exercise.check(SOLUTION) == "passed"  # Time for the asynchronous tries to land.
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        # The same request from an ordinary page does arrive, so the silence above means something.
        control = widget.page.context.new_page()
        control.goto(site + "whatfits-files.txt")
        control.evaluate(f"void fetch({json.dumps(f'http://{host}/')}).catch(() => 0)")
        listener.settimeout(30)
        listener.accept()[0].close()


def test_hints_come_one_at_a_time_and_the_solution_stands_beside_the_code(stage):
    _, exercise = stage
    exercise.upgraded().editor.fill("mine = 1")
    for shown in (1, 2, 3):
        exercise.button("Hint").click()
        expect(exercise.root.locator("[data-hint]:visible")).to_have_count(shown)
    exercise.check("mine = 1")
    exercise.button("Show a solution").click()
    solution = exercise.root.locator("[data-solution]")
    expect(solution).to_contain_text("room -= cost")
    editor = exercise.editor.bounding_box()
    assert solution.bounding_box()["x"] >= editor["x"] + editor["width"]
    assert exercise.code == "mine = 1"
    exercise.button("Start over").click()
    assert exercise.code.startswith("def pack")
    exercise.restore("mine = 1")
    assert exercise.code == "mine = 1"


def test_the_editor_loads_late_and_is_no_keyboard_trap(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site + "lessons/window/")
    Widget(page).live()
    assert not [url for url in asked if "editor" in url or "usual" in url]
    exercise = Exercise(page).upgraded()
    exercise.button("Check").press("Shift+Tab")
    expect(exercise.editor).to_be_focused()
    page.keyboard.press("Tab")
    expect(exercise.button("Check")).to_be_focused()
    exercise.editor.click()
    for key in ("Control+a", "x", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(exercise.button("Check")).to_be_focused()
    assert exercise.code == "    x"
