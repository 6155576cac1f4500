"""Drives a widget through the page's documented attributes, and a figure through its own."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect


class Widget:
    def __init__(self, page):
        self.page = page
        self.root = page.locator("[data-widget]")
        self.window = self.root.locator("input[type=number][name=window]")
        self.slider = self.root.locator("input[type=range][data-name=window]")
        self.drawing = self.root.locator("[data-drawing]")
        self.notice = self.root.locator("[data-notice]")
        self.listing = self.root.locator("[data-listing]")

    def live(self):
        expect(self.root).to_have_attribute("data-state", "live")
        return self.settled()

    def settled(self):
        expect(self.page.locator("[data-widget]:not([data-busy])")).to_be_attached()
        return self

    def row(self, key):
        return self.root.locator(f'[data-key="{key}"]')

    def field(self, key, name):
        return self.row(key).locator(f"[name={name}]")

    def setting(self, name):
        return self.root.locator(f"[name={name}]")

    def button(self, name):
        if name in ("Share", "Embed", "Export", "Import"):
            self.root.locator("[data-menu]").evaluate("menu => menu.open = true")
        return self.root.get_by_role("button", name=name, exact=True)

    def fact(self, text):
        return self.root.locator(f'[data-fact="{text}"]')

    def keys(self, selector=""):
        rows = self.settled().root.locator(f"[data-key]{selector}")
        return " ".join(rows.evaluate_all("rows => rows.map(row => row.dataset.key)"))

    def inside(self):
        return self.keys(":not([data-status=dropped])")

    def problem(self, field):
        """The message that a field points to."""
        expect(field).to_have_attribute("aria-invalid", "true")
        return self.page.locator(f"[id='{field.get_attribute('aria-describedby')}']")

    def open_saved(self, name=""):
        """The scenario of this name, or else the last that was set aside."""
        self.root.locator("[data-shelf]").evaluate("list => list.open = true")
        self.root.locator(f'[data-scenario="{name}"] [data-open]').first.click()

    def import_file(self, data):
        # From disk, since Playwright takes many seconds to pass a large buffer on.
        folder = tempfile.TemporaryDirectory()
        self.page.once("close", lambda _: folder.cleanup())
        (file := Path(folder.name, "a.json")).write_bytes(data)
        with self.page.expect_file_chooser() as chooser:
            self.button("Import").click()
        chooser.value.set_files(file)

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path()


class Figure:
    def __init__(self, page, name):
        self.root = page.locator(f"[data-figure={name}]")
        self._idle = page.locator(f"[data-figure={name}]:not([data-figure-busy])")
        self.drawing = self.root.locator("[data-drawing]")
        self.window = self.root.locator("input[type=number][data-name=window]")
        self.slider = self.root.get_by_role("slider")
        self.steps = self.root.locator("[data-action=step]")
        self.answer = self.root.locator("[data-figure-answer]")
        self.written = self.root.locator("[data-figure-written]")
        self.drawn_by = self.root.locator("[data-drawn-by]")

    def reach(self):
        """It starts only when it comes near the view."""
        self.root.evaluate("figure => figure.closest('details')?.setAttribute('open', '')")
        self.root.scroll_into_view_if_needed()
        return self

    def live(self):
        expect(self.reach().root).to_have_attribute("data-figure-state", "live")
        return self.settled()

    def settled(self):
        expect(self._idle).to_be_attached()
        return self

    def row(self, key):
        return self.root.locator(f'[data-figure-key="{key}"]')

    def inside(self):
        rows = self.root.locator("[data-figure-key]:not([data-figure-status=dropped])")
        self.settled()
        return " ".join(rows.evaluate_all("rows => rows.map(row => row.dataset.figureKey)"))

    def is_drawn_by(self, state):
        expect(self.drawn_by).to_have_attribute("data-drawn-by", state)
        return self


class Exercise:
    def __init__(self, page):
        self.root = page.locator("[data-exercise]")
        self.editor = self.root.get_by_role("textbox")
        self.figure = Figure(page, "exercise")
        self.feedback = self.root.locator("[data-feedback]")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def detail(self, name):
        return self.root.locator(f"[data-detail={name}] pre")

    def upgraded(self):
        self.root.scroll_into_view_if_needed()
        expect(self.root.locator(".cm-editor")).to_be_visible()
        return self

    @property
    def code(self):
        return "\n".join(self.upgraded().root.locator(".cm-line").all_text_contents())

    def versions(self):
        """The code of each earlier version, newest first."""
        return self.root.locator("[data-version] pre").all_text_contents()

    def restore(self, code):
        self.root.locator("[data-versions]").evaluate("list => list.open = true")
        self.root.locator("[data-version] button").nth(self.versions().index(code)).click()

    def start(self, code):
        self.upgraded().editor.fill(code)
        self.button("Check").click()

    def check(self, code):
        """The name of the feedback that `code` gets."""
        self.start(code)
        expect(self.root).not_to_have_attribute("data-result", "running", timeout=60_000)
        return self.root.get_attribute("data-idea")


class Answer:
    def __init__(self, page):
        self.root = page.locator("[data-answer]")
        self._whole = page.locator("[data-answer][data-source=live]:not([data-busy])")
        self.controls = page.locator("[data-model-state]")
        self.status = page.locator("[data-model-status]")
        self.run = page.get_by_role("button", name="Run the model here")
        self.written = self.root.locator("[data-written]")
        self.prompt = self.root.locator("[data-prompt]")

    def becomes(self, state):
        expect(self.controls).to_have_attribute("data-model-state", state, timeout=120_000)
        return self

    def start(self):
        self.run.click()
        return self.becomes("running")

    def whole(self, about=""):
        """Waits for the live answer to a prompt that holds `about`."""
        expect(self.prompt).to_contain_text(about)
        expect(self._whole).to_be_attached(timeout=120_000)
        return self.written.text_content()

    @property
    def chances(self):
        read = "all => all.map(({ dataset: d }) => [d.choice, Number(d.probability)])"
        return dict(self.root.locator("[data-choice]").evaluate_all(read))


def predict(page, choice):
    page.locator("[data-prediction]").get_by_label(choice).check()
    page.get_by_role("button", name="Lock in my answer").click()


def hold(page, pattern):
    """Holds back the downloads that match, until the returned function is called."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def release():
        for route in held:
            route.continue_()
        page.unroute(pattern)

    return release
