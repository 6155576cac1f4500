"""One widget on a page: events come in, and its HTML goes out with anything the page must do."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NotRequired, TypedDict

import jinja2

from whatfits.lab.config import WidgetConfig
from whatfits.lab.counting import still_to_load
from whatfits.lab.drawing import Drawing, read_drawing
from whatfits.lab.editor import Editor, Place
from whatfits.lab.json_input import read_upload
from whatfits.lab.links import make_fragment, read_fragment
from whatfits.lab.painter import Painter
from whatfits.lab.scenario import Scenario, vary
from whatfits.lab.scenario_file import load_scenario
from whatfits.lab.script import as_script
from whatfits.lab.strings import InputError, Strings
from whatfits.lab.view import ROWS_PER_PAGE, Notice, element_id


class Event(TypedDict):
    action: str
    name: NotRequired[str]
    row: NotRequired[int]
    value: NotRequired[Any]
    gesture: NotRequired[int]


class Reply(TypedDict, total=False):
    html: str | dict[str, str]
    """All of the drawing, or some of its parts."""
    announce: str
    state: dict[str, Any]
    """The scenario's `text` and its `rows`, when they change: enough to resume after a crash."""
    save: bool
    focus: str
    fragment: str
    copy: str
    download: dict[str, str]
    again: bool
    """There is more to draw: ask again when no edit is waiting."""
    load: list[str]
    """Tokenizers to fetch before there can be any `html`."""
    ask: str
    """A scenario to run the learner's function on. The answer is a `drawn` event."""
    solved: bool
    reveal: str
    """An element to scroll into view."""


class Widget:
    def __init__(self, config: WidgetConfig, t: Strings, environment: jinja2.Environment) -> None:
        self._config = config
        self._t = t
        self._reset_to = load_scenario(config.scenario)
        self._editor = Editor(self._reset_to)
        self._painter = Painter(config, self._editor, t, environment)
        self._saved = self._editor.text
        self._asked = ""
        self._undrawn: list[str] = []
        self._reply: Reply = {}

    @property
    def scenario(self) -> Scenario:
        return self._editor.state.scenario

    def handle(self, events: Iterable[Event] = ()) -> Reply:
        reply: Reply = {}
        self._reply = reply
        before = self._editor.state
        for event in events:
            self._perform(event)
        if self._editor.state is not before:
            reply["state"] = {"text": self._editor.text, "rows": self._editor.state.rows}
            reply["save"] = self._editor.text != self._saved
            self._saved = self._editor.text
        if missing := self._painter.missing_tokenizers:
            reply["load"] = missing
            return reply

        actions, self._undrawn = self._undrawn, []
        view = self._painter.view(actions)
        reply["html"] = self._painter.render(view, actions)
        reply["announce"] = view.announcement
        reply["again"] = bool(view.sweep and not view.sweep.is_done)
        reply["solved"] = view.is_solved
        if view.drawing and self._asked != self._editor.text:
            reply["ask"] = self._asked = self._editor.text
        return reply

    def _perform(self, event: Event) -> None:
        self._undrawn.append(event["action"])
        self._reply.pop("focus", None)  # The person has moved on since.
        perform: Callable[[Event], None] = getattr(self, f"_on_{event['action']}")
        try:
            perform(event)
        except InputError as error:
            name = f"refused.{event['action']}"
            name = name if name in self._t.messages else "refused.other"
            self._painter.notice = Notice(self._t(name, problem=self._t.explain(error)), True)

    def _focus(self, name: str, row: int | None = None) -> None:
        self._reply["focus"] = element_id(self._config.id, name, row)
        if row is not None:
            self._painter.page = self._editor.state.rows.index(row) // ROWS_PER_PAGE

    def _reveal(self, name: str) -> None:
        self._reply["reveal"] = element_id(self._config.id, name)

    def _open(self, scenario: Scenario, notice: str = "") -> None:
        self._editor.open(scenario)
        self._painter.page, self._painter.is_challenged = 0, False
        self._painter.notice = Notice(self._t(notice)) if notice else None

    # Editing

    def _on_set(self, event: Event) -> None:
        place = Place(event["name"], event.get("row"))
        self._editor.set(place, event["value"], event.get("gesture"))

    _on_slide = _on_set

    def _on_enable(self, event: Event) -> None:
        """A tool's checkbox."""
        disabled = {*self.scenario.disabled_tools, event["name"]}
        if event["value"]:
            disabled.remove(event["name"])
        self._editor.set(Place("disabled_tools"), sorted(disabled))

    def _on_add(self, event: Event) -> None:
        self._focus("content", self._editor.add())

    def _on_delete(self, event: Event) -> None:
        if event["row"] in (rows := self._editor.state.rows):
            position = rows.index(event["row"])
            self._editor.delete(event["row"])
            if rows := self._editor.state.rows:
                self._focus("more", rows[min(position, len(rows) - 1)])
            else:
                self._focus("add")

    def _on_move(self, event: Event) -> None:
        """Move a row by `value` places."""
        if event["row"] in (rows := self._editor.state.rows):
            self._editor.move(event["row"], rows.index(event["row"]) + int(event["value"]))
            self._focus(event["name"], event["row"])

    def _on_undo(self, event: Event) -> None:
        self._painter.notice = None
        self._editor.undo()

    def _on_redo(self, event: Event) -> None:
        self._editor.redo()

    def _on_reset(self, event: Event) -> None:
        self._open(self._reset_to)

    def _on_preset(self, event: Event) -> None:
        self._reset_to = load_scenario(self._config.presets[event["value"]])
        self._open(self._reset_to)

    # From the lesson around the widget

    def _on_try(self, event: Event) -> None:
        """A button in the prose: the starting scenario with some changes."""
        changes = json.loads(event["value"])
        self._open(vary(self._editor.start, changes))
        self._painter.tab = changes.get("tab", self._config.tabs[0])
        self._painter.shows_drawing = False
        self._reveal("view" if "tab" in changes else "top")
        if "row" in changes:
            keys = [item.key for item in self.scenario.items]
            self._reveal(str(self._editor.state.rows[keys.index(changes["row"])]))

    def _on_challenge(self, event: Event) -> None:
        self._reveal("top")
        self._open(self._painter.challenge_start)
        self._painter.is_challenged, self._painter.shows_drawing = True, False

    def _on_checked(self, event: Event) -> None:
        """A Check has ended. `value` says whether it left a function that can be drawn."""
        # The library's result stands in for the moment until the function's own arrives.
        painter = self._painter
        if event["value"]:
            self._editor.set_all(vary(self.scenario, self._config.exercise_settings))
        painter.shows_drawing, self._asked = event["value"], ""
        kept = [] if painter.missing_tokenizers else painter.outcome.kept
        painter.drawing = Drawing(kept) if event["value"] else None

    def _on_drawn(self, event: Event) -> None:
        if self._painter.drawing:
            self._painter.drawing = read_drawing(event["value"])

    def _on_undrawable(self, event: Event) -> None:
        self._painter.drawing = None
        self._painter.notice = Notice(self._t("notice.undrawable"), True)

    def _on_yours(self, event: Event) -> None:
        self._painter.shows_drawing = event["value"] == "on"

    # Looking

    def _on_tab(self, event: Event) -> None:
        self._painter.tab = event["value"]

    def _on_page(self, event: Event) -> None:
        self._painter.page = int(event["value"])

    def _on_dismiss(self, event: Event) -> None:
        self._painter.notice = None

    def _on_unavailable(self, event: Event) -> None:
        """A tokenizer did not load, and `value` says why."""
        if still_to_load([self.scenario.counter]):
            self._editor.set(Place("counter"), "script")
        if self._painter.missing_tokenizers:
            self._painter.tab = "prompt"
        self._painter.notice = Notice(self._t("notice.unavailable", reason=event["value"]), True)

    # In and out

    def _on_restore(self, event: Event) -> None:
        self._editor.restore(load_scenario(event["value"]["text"]), event["value"].get("rows"))
        self._saved = self._editor.text
        self._painter.resume_challenge()

    def _on_link(self, event: Event) -> None:
        scenario = read_fragment(event["value"])
        if scenario != self.scenario:
            self._open(scenario, "notice.link")
            # Only looking at someone's link leaves the reader's own saved work alone.
            self._saved = self._editor.text

    def _on_import(self, event: Event) -> None:
        self._open(load_scenario(read_upload(event["value"])), "notice.import")

    def _on_share(self, event: Event) -> None:
        self._reply["fragment"] = make_fragment(self.scenario)

    def _text(self, name: str) -> str:
        if name == "scenario.json":
            return self._editor.text
        if name == "scenario.py":
            return as_script(self.scenario)
        if self._painter.missing_tokenizers:
            raise InputError("still_loading")
        view = self._painter.view(["tab"])
        return view.messages if name == "messages.json" else view.outcome.prompt

    def _on_download(self, event: Event) -> None:
        self._reply["download"] = {"name": event["value"], "text": self._text(event["value"])}

    def _on_copy(self, event: Event) -> None:
        self._reply["copy"] = self._text(event["value"])
