"""Every figure works by keyboard, and has words for a screen reader."""

from itertools import product

import pytest
from playwright.sync_api import expect

from browser.axe import EVERY_RULE, run_axe
from browser.driver import Figure
from support import sample
from whatfits.course.authoring.lessons import lesson_folders

CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']"
IN_VIEW = f"""(figure) => [...figure.querySelectorAll("{CONTROLS}")]
  .filter((each) => each.checkVisibility({{ visibilityProperty: true }}) && !each.disabled)"""
KIND = """(control) => [
  control.matches(".switch *") ? "switch" : control.matches("[data-handle]") ? "handle"
    : control.matches("[data-play-runs], [data-action=play]") ? "play"
    : control.localName === "input" ? control.type : control.localName,
  control.dataset.action ?? control.parentElement.classList[0] ?? "",
]"""
# A shape is an SVG, or an element that is drawn to a size and has no text.
WORDLESS_PICTURES = """(figure) => {
  const hasWords = (each) => !each.matches("[aria-hidden=true]") && [...each.childNodes]
    .some((node) => node instanceof Element ? hasWords(node) : node.textContent.trim());
  return [...figure.querySelectorAll("svg, .picture, [role=img], [style]:empty, [aria-hidden]")]
    .filter((shape) => shape.checkVisibility() && !shape.closest("[role=img]")?.ariaLabel?.trim())
    .filter((shape) => {
      const hidden = shape.closest("[aria-hidden=true]");
      if (!hidden && !shape.matches(":empty:not([role])")) return true;
      const around = (hidden ?? shape).parentElement;
      return !hasWords(around) && !hasWords(around.parentElement);
    })
    .map((shape) => shape.cloneNode().outerHTML);
}"""
# The tag that counts a call's tools has their names as a tooltip, and as text for a reader.
POINTER_ONLY = f"""(figure) => [...figure.querySelectorAll("*")]
  .filter((each) => each.checkVisibility() && !each.closest("label, {CONTROLS}"))
  .filter((each) => each.matches("[data-action], [draggable=true], [title]:not(.tag)")
    || /pointer|grab|resize|help/.test(getComputedStyle(each).cursor))
  .map((each) => each.cloneNode().outerHTML)"""
SHOWN = """(figure) => [...figure.querySelectorAll("[data-drawing], .moment-of-runs.now")]
  .map((each) => each.innerText).join()"""
RETYPE = "ControlOrMeta+a"
# Each list of keys is one move.
MOVES = {
    "switch": [["Enter"]],
    "button": [["Space"]],
    "checkbox": [["Space"], ["Space"]],
    "select": [["End"], ["Home"]],
    "range": [["End"], ["Home"], ["End"], ["ArrowLeft"] * 2],
    "number": [[RETYPE, "1"], [RETYPE, "9", "9"], [RETYPE, "3"]],
    "handle": [["ArrowUp"], ["ArrowDown"], ["ArrowDown"]],
    "textarea": [[RETYPE, *text] for text in ("reset password", "my invoice", "the warranty")],
}


class Listener:
    """Works one figure with keys alone, and notes each fault."""

    def __init__(self, page, name, seen_in_focus):
        self.page, self.name, self.seen_in_focus, self.faults = page, name, seen_in_focus, []
        self.figure = Figure(page, name).reach()
        self.root = self.figure.root

    def fault(self, *what):
        self.faults.append([self.name, *what])

    def look(self):
        for each in self.root.evaluate(WORDLESS_PICTURES):
            self.fault("a picture has no words", each)
        for each in self.root.evaluate(POINTER_ONLY):
            self.fault("answers only to a pointer", each)

    def tab_through(self):
        """The controls of each kind, in the order in which Tab reaches them."""
        wanted, kinds = self.root.evaluate(f"(figure) => ({IN_VIEW})(figure).length"), {}
        self.root.evaluate("figure => { figure.tabIndex = -1; figure.focus(); }")
        for _ in range(wanted + 10):  # Tab also stops at a box that scrolls.
            self.page.keyboard.press("Tab")
            if not self.root.locator(":focus").count():
                break
            control = self.root.locator(":focus").element_handle()
            kind = tuple(control.evaluate(KIND))
            kinds.setdefault(kind, []).append(control)
            wanted -= control.evaluate(f'control => control.matches("{CONTROLS}")')
            if kind not in self.seen_in_focus:
                self.seen_in_focus.add(kind)
                self.see_focus(control, kind)
        else:
            self.fault("Tab does not leave it")
        if wanted:
            self.fault(f"Tab misses {wanted} controls")
        return kinds

    def see_focus(self, control, kind):
        """Pixels are compared, since a slider's ring is on a part that has no computed style."""
        box = control.bounding_box()
        clip = {name: size + (-8 if name in "xy" else 16) for name, size in box.items()}
        focused = self.page.screenshot(clip=clip)
        control.evaluate("control => control.blur()")
        if self.page.screenshot(clip=clip) == focused:
            self.fault("the focus cannot be seen", kind)
        control.focus()

    def wait(self):
        """Long enough for a step of Play, or for the pause before a figure speaks."""
        self.figure.settled()
        self.page.clock.fast_forward(1500)

    def move(self, keys):
        """What the figure then shows, and what it has told a screen reader."""
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()
        if not self.root.locator(":focus").count():
            self.fault("loses the focus", keys)
        told = self.root.locator("[role=status][data-announcer]").text_content()
        return self.root.evaluate(SHOWN), told

    def operate(self, kind, controls):
        """Two states must look and sound different. So must all the states of a switch."""
        needed, states = len(controls) if kind[0] == "switch" else 2, []
        if kind[0] == "button":  # It may have only one thing to do.
            controls[0].focus()
            states.append(self.move([]))
        for control, keys in product(controls, MOVES[kind[0]]):
            control.focus()
            states.append(self.move(keys))
            shown, told = {shown for shown, _ in states}, {told for _, told in states if told}
            if len(shown) >= needed and len(told) >= needed:
                return
        self.fault("keys change nothing" if len(shown) < needed else "is silent", kind, told)

    def play(self, button):
        label, shown = button.inner_text(), {self.root.evaluate(SHOWN)}
        button.press("Enter")
        for _ in range(100):
            shown.add(self.figure.settled().root.evaluate(SHOWN))
            if button.inner_text() == label:
                break
            self.wait()
        if len(shown) < 2 or not self.move([])[1]:
            self.fault("Play does nothing, or is silent")

    def unfold(self, summary):
        is_open = "summary => summary.parentElement.open"
        was_open = summary.evaluate(is_open)
        summary.press("Enter")
        if summary.evaluate(is_open) == was_open:
            self.fault("a fold does not open")

    def try_everything(self):
        self.figure.live()
        if not self.root.locator("figcaption").inner_text().strip():
            self.fault("has no caption")
        self.look()
        kinds = self.tab_through()
        # A control can replace those that follow it. A button may need a slider to move first.
        last_first = [*reversed(kinds)]
        for kind in sorted(last_first, key=lambda kind: kind[0] == "button"):
            if kind[0] == "summary":
                self.unfold(kinds[kind][0])
            elif kind[0] == "play":
                self.play(kinds[kind][0])
            elif kind[0] in MOVES:
                self.operate(kind, kinds[kind])
        self.look()
        return self.faults


def axe_in_two_layouts(page):
    found = []
    for theme, width in (("dark", 390), ("light", 1440)):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=theme)
        found += run_axe(page, EVERY_RULE)
    return found


@pytest.mark.sweep
@pytest.mark.parametrize("slug", sample([*lesson_folders()], ["required"]))
def test_every_figure_works_by_keyboard_and_tells_a_screen_reader(new_page, site, slug):
    page = new_page(viewport={"width": 1440, "height": 900})
    page.clock.install()
    page.goto(f"{site}lessons/{slug}/")
    page.locator("[data-prediction]").get_by_role("radio").first.press("Space")
    page.locator("[data-commit]").press("Enter")
    expect(page.locator("[data-figure=predict]")).to_be_visible()
    names = page.locator("[data-figure]").evaluate_all("all => all.map((f) => f.dataset.figure)")
    assert len(names) >= 5
    seen_in_focus = set()
    listeners = [Listener(page, name, seen_in_focus) for name in names]
    for each in listeners:
        each.figure.live()
    found = axe_in_two_layouts(page) if sample(True, False) else []
    for each in sample(listeners, listeners[:2]):
        found += each.try_everything()
    found += axe_in_two_layouts(page)
    assert not found, "\n".join(map(str, found))
