import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from browser.driver import Widget, hold
from support import MARKUP
from transcripts.test_recordings import zipped
from transcripts.writers import FILLER, anthropic, chat, chatgpt_export, claude_code, shop
from whatfits import ContextBudget, fit_transcript
from whatfits.lab.transcript.state import PAGE_ROWS

BREAK_THE_NEXT_CALL = """() => {
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function () {
        MessagePort.prototype.postMessage = postMessage;
        this.postMessage({ type: "call", message: "{" });
    };
}"""


class TranscriptPage(Widget):
    def __init__(self, page):
        super().__init__(page)
        self.box = page.get_by_role("textbox", name="Paste a transcript")
        self.source = self.root.locator("[data-format]")
        self.used = self.root.locator("[data-used]")

    def pick(self, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.button("Choose a file").click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def fitted(self):
        return self.settled().download("Download the fitted request").read_text(encoding="utf-8")


@pytest.fixture
def transcript(page, site):
    page.goto(site + "transcript/")
    return TranscriptPage(page).live()


def test_a_pasted_request_is_fitted_as_the_library_fits_it_and_never_leaves(transcript, site):
    page, requests = transcript.page, []
    page.on("request", lambda request: requests.append(request.url))
    script = shop()
    script[4] = ("tools", [("b", {}, f"{MARKUP} \ud83d {FILLER * 12}")])
    data = anthropic(script)
    transcript.box.fill(f"```json\n{json.dumps(data)}\n```")
    expect(transcript.source).to_have_attribute("data-format", "anthropic")
    transcript.window.fill("900")
    transcript.setting("reserve").fill("100")
    transcript.field("6", "required").check()
    expect(transcript.row("5")).to_have_attribute("data-status", "required")
    expected = fit_transcript(data, ContextBudget(900, 100), pins=[6], stable=False)
    assert json.loads(transcript.fitted()) == expected.data
    expect(transcript.used).to_have_attribute("data-used", str(expected.used_tokens))
    assert transcript.inside() == " ".join(
        d.key for d in expected.decisions[:PAGE_ROWS] if d.status != "dropped"
    )

    transcript.row("6").get_by_role("button").press("Enter")
    expect(transcript.row("6").locator("pre")).to_contain_text(MARKUP)
    key = [d.key for d in expected.decisions[:PAGE_ROWS] if d.outcome == "shortened"][-1]
    transcript.row(key).get_by_role("button").click()
    before, after = (transcript.row(key).locator("pre").nth(n) for n in (0, 1))
    expect(before).to_contain_text(FILLER)
    expect(after).to_contain_text(re.compile(r"\[shortened by \d+ tokens: .*ORD-44\d\d.pdf\]"))

    transcript.window.fill("50")
    expect(transcript.problem(transcript.window)).to_contain_text("leaves nothing")
    transcript.window.fill("150")
    expect(transcript.root.locator("[data-overflow]")).to_be_visible()
    expect(transcript.button("Download the fitted request")).to_be_disabled()
    transcript.slider.press("End")
    assert json.loads(transcript.fitted()) == data

    assert requests == [] and page.url == site + "transcript/"
    assert page.evaluate("[localStorage.length, sessionStorage.length, window.ran]") == [0, 0, None]


def test_files_are_picked_or_dropped_and_neither_a_bad_one_nor_a_crash_loses_work(
    transcript, tmp_path
):
    lines = claude_code(shop(9))
    transcript.pick("session.jsonl", "\r\n".join(map(json.dumps, lines)).encode("utf-16"))
    expect(transcript.source).to_contain_text("session.jsonl")
    transcript.window.fill("700")
    transcript.button("Last").click()
    expect(transcript.row(str(len(lines) - 1))).to_be_visible()

    transcript.pick("cut.json", b'[\n{"role": ')
    expect(transcript.notice).to_contain_text("line 2, column 10")
    (tmp_path / "big.json").write_bytes(bytes(21 * 2**20))
    transcript.page.set_input_files("input[type=file]", tmp_path / "big.json")
    expect(transcript.notice).to_contain_text("over the limit of 20 MB")
    assert [*map(json.loads, transcript.fitted().splitlines())] == fit_transcript(
        lines, 700, stable=False
    ).data

    transcript.page.evaluate(BREAK_THE_NEXT_CALL)
    transcript.window.fill("800")
    transcript.button("Retry").click()
    transcript.live()
    assert [*map(json.loads, transcript.fitted().splitlines())] == fit_transcript(
        lines, 800, stable=False
    ).data

    many = [{"messages": chat(shop(1))}, {"messages": chat(shop(2))}]
    files = transcript.page.evaluate_handle(
        """text => {
            const files = new DataTransfer();
            files.items.add(new File([text], "many.json"));
            return files;
        }""",
        json.dumps(many),
    )
    transcript.page.dispatch_event("h1", "drop", {"dataTransfer": files})
    transcript.setting("conversation").fill("2")
    expect(transcript.source).to_contain_text("10 messages")
    transcript.window.fill("9000")
    assert json.loads(transcript.fitted()) == many[1:]


def test_a_zipped_export_larger_than_the_limit_opens_and_its_loop_is_billed(transcript, tmp_path):
    export = chatgpt_export(shop(20), "My orders")
    (tmp_path / "export.zip").write_bytes(
        zipped({"conversations.json": [export], "a.png": Random(1).randbytes(21 * 2**20)})
    )
    transcript.page.set_input_files("input[type=file]", tmp_path / "export.zip")
    expect(transcript.source).to_contain_text("My orders")
    transcript.pick("cut.zip", zipped({"conversations.json": [export]})[:99])
    expect(transcript.notice).to_contain_text("zip file is broken")

    transcript.window.fill("3000")
    transcript.setting("stable").check()
    assert json.loads(transcript.fitted()) == fit_transcript([export], 3000, stable=True).data

    def bills():
        found = transcript.settled().root.locator("[data-dollars]")
        return found.evaluate_all("all => all.map(each => Number(each.dataset.dollars))")

    uncut, every_call, stable = bills()
    assert every_call > 2 * max(uncut, stable)
    transcript.setting("read_price").fill("1")
    assert bills()[0] > 3 * uncut
    expect(transcript.root.locator("[data-broke-at]")).to_have_attribute(
        "data-change", "every_call"
    )
    transcript.setting("call").fill("2")
    expect(transcript.root.get_by_text("It only appends.")).to_have_count(2)


def test_findings_lead_to_their_message_and_their_stage(transcript):
    findings = transcript.root.locator("[data-finding]")
    codes = findings.evaluate_all("all => all.map(each => each.dataset.finding)")
    assert codes == ["huge_result", "repeated", "unused_tools", "timestamp"]
    transcript.setting("order").select_option("largest")
    assert transcript.keys().startswith("9 tools")
    transcript.button("Show #15").click()
    expect(transcript.row("15").get_by_role("button", expanded=True)).to_be_focused()
    with transcript.page.context.expect_page() as opened:
        findings.nth(2).get_by_role("link").click()
    opened.value.wait_for_url("**/lessons/steps/", wait_until="commit")
    opened.value.close()
    transcript.button("Chinese, badly trimmed").click()
    transcript.settled()
    expect(findings).to_have_attribute("data-finding", "result_without_call")


def test_the_real_tokenizer_is_used_once_it_can_be_fetched(transcript):
    transcript.box.fill('[{"role": "user", "content": "Hello world <|endoftext|>"}]')
    transcript.page.route("**/o200k_base-*", lambda route: route.abort())
    transcript.setting("counter").select_option("o200k_base")
    expect(transcript.notice).to_contain_text("could not be downloaded")
    expect(transcript.setting("counter")).to_have_value("script")
    transcript.page.unroute("**/o200k_base-*")
    transcript.setting("counter").select_option("o200k_base")
    expect(transcript.notice).to_have_count(0)
    expect(transcript.source).to_have_attribute("data-total", str(3 + 1 + 9 + 3))


def test_plain_text_pasted_while_python_loads_goes_to_the_playground_when_asked(page, site):
    release = hold(page, "**/python-zip-*")
    page.goto(site + "transcript/")
    transcript = TranscriptPage(page)
    expect(transcript.row("9")).to_have_attribute("data-outcome", "shortened")  # From the build.
    transcript.box.fill("Ann: why did job 17 fail?\n\nBob: a timeout.\nAgain.")
    release()
    expect(transcript.notice).to_contain_text("as 2 items")
    assert "#" not in page.url
    transcript.button("Open in the playground").click()
    expect(Widget(page).field("text-2", "content")).to_have_value("Bob: a timeout.\nAgain.")


def test_a_large_paste_shows_progress_and_fits_a_phone(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(site + "transcript/")
    transcript = TranscriptPage(page).live()
    transcript.box.evaluate(
        """(box, text) => {
            const bar = document.querySelector("progress");
            window.shown = new Set();
            new MutationObserver(() => bar.checkVisibility() && shown.add(bar.value))
                .observe(bar, { attributes: true });
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }""",
        json.dumps(chat(shop(2500, 24))),
    )
    expect(transcript.source).to_contain_text("10,002 messages", timeout=60_000)
    assert page.evaluate("[...shown].filter(value => 0 < value && value < 1).length") > 0
    assert transcript.root.locator(".block").count() < 200
    assert page.evaluate("document.documentElement.scrollWidth") == 360
