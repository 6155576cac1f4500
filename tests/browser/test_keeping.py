"""Saved state, links and files."""

import base64
import zlib

from playwright.sync_api import expect

from browser.axe import findings
from browser.driver import Widget, hold
from support import MARKUP, SAMPLES, item
from whatfits.inputs.text import MAX_BYTES
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.packer.scenario_file import dump_scenario, load_scenario

LINK = (SAMPLES / "link-v1.txt").read_text().strip()


def test_a_link_carries_the_scenario_and_a_reload_keeps_later_edits(widget, new_page):
    widget.window.fill("15")
    widget.button("Share").click()
    expect(widget.page.get_by_role("dialog")).to_be_visible()
    other = Widget(new_page())
    other.page.goto(widget.page.get_by_label("Share link").input_value())
    assert other.live().inside() == "spec goal obs"
    other.window.fill("50")
    other.settled().page.reload()
    assert other.live().inside() == "spec tools goal obs rag"


def test_a_link_does_not_cost_the_reader_their_own_work(widget):
    widget.window.fill("15")
    widget.settled().page.goto(widget.page.url + LINK)
    expect(widget.window).to_have_value("60")
    widget.button("Undo").click()
    expect(widget.window).to_have_value("15")
    widget.settled().page.reload()
    expect(widget.live().window).to_have_value("15")


def test_a_damaged_or_inflating_link_changes_nothing(page, site):
    page.goto(site + LINK[:-20])
    widget = Widget(page).live()
    expect(widget.notice).to_contain_text("damaged")
    bomb = base64.urlsafe_b64encode(zlib.compress(bytes(10 * MAX_BYTES))).decode()
    page.goto(f"{site}#scenario=1.{bomb}")
    expect(widget.notice).to_contain_text("limit of 20 MB")
    assert widget.inside() == "spec tools goal obs"


def test_files_go_in_and_come_out_the_same(widget):
    text = (SAMPLES / "scenario-v1.json").read_text(encoding="utf-8")
    widget.import_file(text.encode("utf-16"))
    expect(widget.window).to_have_value("60")
    assert load_scenario(widget.download("Export").read_bytes()) == load_scenario(text)
    for data, says in [
        (text[:90].encode(), "line 6"),
        (text.replace("window", "windwo").encode("utf-8-sig"), "nearest name is “window”"),
        (b"", "It is empty"),
        (b"[" * 200_000, "100 levels"),
        (bytes(MAX_BYTES + 1), "limit of 20 MB"),
    ]:
        widget.import_file(data)
        expect(widget.notice).to_contain_text(says)
    assert widget.keys() == "goal obs"


def test_a_scenario_at_the_limits_works_and_says_that_it_is_not_saved(widget):
    items = tuple(item(f"k{n:04}", 335) for n in range(10_000))
    widget.import_file(dump_scenario(Scenario(700, items, counter="words")).encode())
    expect(widget.root).to_contain_text("Items 1 to 20 of 10,000")
    expect(widget.root).to_contain_text("storage is full")
    widget.button("Last").click()
    widget.field("k9999", "priority").fill("5")
    assert widget.inside() == "k0000 k9999"  # The page follows the row.


def test_without_storage_everything_works_and_the_page_says_so(page, site):
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no') } })"
    )
    page.goto(site)
    widget = Widget(page).live()
    widget.window.fill("15")
    assert widget.inside() == "spec goal obs"
    expect(widget.root).to_contain_text("blocks storage")


def test_damaged_saved_state_gives_way_to_the_start(widget):
    widget.window.fill("15")
    widget.settled().page.evaluate(
        "localStorage.setItem('whatfits:/some/course/:scenario:playground', '{')"
    )
    widget.page.reload()
    expect(widget.live().notice).to_contain_text("saved scenario could not be opened")
    expect(widget.window).to_have_value("40")


def test_a_preset_or_an_edit_to_a_link_costs_no_scenario_and_scenarios_can_be_named(widget):
    page, shelf = widget.page, widget.root.locator("[data-shelf]")
    widget.window.fill("111")
    shelf.locator("summary").click()
    shelf.get_by_label("Name for this scenario").fill(MARKUP[:40])
    widget.button("Save").click()
    expect(shelf.locator("li b")).to_have_text([MARKUP[:40]])
    widget.window.fill("222")
    widget.button("A refund question").click()
    widget.settled().window.fill("333")
    widget.settled().page.goto(page.url + LINK)
    expect(widget.window).to_have_value("60")
    widget.window.fill("444")
    widget.settled().page.reload()

    expect(widget.live().window).to_have_value("444")
    widget.open_saved()
    expect(widget.window).to_have_value("333")
    for place, window in ((0, "111"), (-1, "222")):
        widget.settled().root.locator("[data-open]").nth(place).click()
        expect(widget.window).to_have_value(window)
    assert findings(page) == []


def test_a_returning_student_does_not_see_or_edit_the_default_scenario(widget):
    widget.window.fill("15")
    release = hold(widget.settled().page, "**/pyodide-asm-wasm-*")
    widget.page.reload()
    expect(widget.root).to_contain_text("to open your scenario")
    expect(widget.window).to_be_hidden()
    release()
    expect(widget.live().window).to_have_value("15")
    expect(widget.window).to_be_editable()


def test_edits_outlast_a_failed_load_and_a_reload(page, site):
    page.route("**/pyodide-asm-wasm-*", lambda route: route.abort())
    page.goto(site + "playground/")
    widget = Widget(page)
    expect(widget.root).to_contain_text("Your edits are kept.")
    widget.window.fill("15")
    widget.field("goal", "content").fill("Mine?")
    page.reload()
    expect(widget.root).to_contain_text("Your edits are kept.")
    page.unroute("**/pyodide-asm-wasm-*")
    page.reload()
    expect(widget.live().window).to_have_value("15")
    expect(widget.field("goal", "content")).to_have_value("Mine?")


NOTE_EACH_WRITE = """() => {
  window.stored = [];
  for (const name of ["setItem", "removeItem"]) {
    const write = Storage.prototype[name];
    Storage.prototype[name] = function (...given) {
      write.apply(this, given);
      stored.push(Object.values(localStorage).join());
    };
  }
}"""
TYPE_AS_PYTHON_OPENS = """() => new Promise((resolve) => {
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message, ...rest) {
    post.call(this, message, ...rest);
    if (message.type !== "call") return;
    MessagePort.prototype.postMessage = post;
    const field = document.querySelector("[data-key=spec] [name=content]");
    field.value = "Typed late";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    resolve(stored.length - 1);
  };
}).then((write) => { window.late = write; })"""


def test_an_edit_made_while_python_loads_is_in_storage_at_every_moment(page, site):
    release = hold(page, "**/pyodide-asm-wasm-*")
    page.goto(site + "playground/")
    widget = Widget(page)
    widget.field("goal", "content").fill("Typed early")
    page.reload()
    page.evaluate(NOTE_EACH_WRITE)
    page.evaluate(f"void ({TYPE_AS_PYTHON_OPENS})()")
    release()
    expect(widget.live().field("spec", "content")).to_have_value("Typed late")
    stored, late = page.evaluate("[stored, late]")
    assert all("Typed early" in each for each in stored)
    assert late >= 0 and all("Typed late" in each for each in stored[late:])
    assert not page.evaluate("Object.keys(localStorage).some((key) => key.includes('waiting'))")


def test_removing_a_named_scenario_can_be_undone(widget):
    shelf = widget.root.locator("[data-shelf]")
    shelf.locator("summary").click()
    for name, window in (("First", "11"), ("Second", "22")):
        widget.window.fill(window)
        shelf.get_by_label("Name for this scenario").fill(name)
        widget.button("Save").click()
        shelf.locator(f"[data-scenario={name}] [data-remove]").click()
    expect(shelf.locator("li b")).to_have_text(["Removed “Second”", "Removed “First”"])
    expect(widget.button("Undo removal").first).to_be_focused()
    widget.button("Undo removal").last.click()
    widget.page.reload()
    widget.live().open_saved("First")
    expect(widget.window).to_have_value("11")
    expect(shelf.locator("[data-scenario=Second]")).to_have_count(0)
