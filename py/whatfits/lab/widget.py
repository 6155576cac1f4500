"""One widget on a page: events come in, and its HTML goes out with anything the page must do."""

import base64
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

import jinja2

from whatfits.lab.editor import Editor, Place
from whatfits.lab.json_input import check_size
from whatfits.lab.links import make_fragment, read_fragment
from whatfits.lab.packing import Packer
from whatfits.lab.parts import Parts
from whatfits.lab.picture import round_up
from whatfits.lab.scenario import MAX_WINDOW, Scenario, vary
from whatfits.lab.scenario_file import load_scenario
from whatfits.lab.script import as_script
from whatfits.lab.strings import InputError, Strings
from whatfits.lab.sweep import Sweep
from whatfits.lab.view import ROWS_PER_PAGE, Notice, View, element_id, page_count


@dataclass(frozen=True)
class WidgetConfig:
    id: str
    scenario: str
    """The starting scenario, as a scenario file's text."""
    presets: Mapping[str, str] = field(default_factory=dict)
    """Other scenarios on offer, by name."""


class Event(TypedDict):
    action: str
    name: NotRequired[str]
    row: NotRequired[int]
    value: NotRequired[Any]
    gesture: NotRequired[int]


class Reply(TypedDict, total=False):
    html: str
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


class Widget:
    def __init__(self, config: WidgetConfig, t: Strings, environment: jinja2.Environment) -> None:
        self._config = config
        self._t = t
        self._template = environment.get_template("widget/body.html")
        self._start = self._reset_to = load_scenario(config.scenario)
        self._editor = Editor(self._start)
        self._saved = self._editor.text
        self._packer = Packer()
        self._parts = Parts()
        self._outcome = self._packer.pack(self._start)
        self._tab = "prompt"
        self._page = 0
        self._slider_end = 0
        self._sweep: Sweep | None = None
        self._notice: Notice | None = None
        self._reply: Reply = {}

    @property
    def scenario(self) -> Scenario:
        return self._editor.state.scenario

    def handle(self, events: Iterable[Event] = ()) -> Reply:
        self._reply = {}
        actions, before = [], self._editor.state
        for event in events:
            actions.append(event["action"])
            self._reply.pop("focus", None)  # The person has moved on since.
            perform: Callable[[Event], None] = getattr(self, f"_on_{event['action']}")
            try:
                perform(event)
            except InputError as error:
                name = f"refused.{event['action']}"
                name = name if name in self._t.messages else "refused.other"
                self._notice = Notice(self._t(name, problem=self._t.explain(error)), True)
        if self._editor.state is not before:
            self._reply["state"] = {"text": self._editor.text, "rows": self._editor.state.rows}
            self._reply["save"] = self._editor.text != self._saved
            self._saved = self._editor.text
        self._draw(actions)
        return self._reply

    def _draw(self, actions: list[str]) -> None:
        scenario = self.scenario
        if self._outcome.scenario is not scenario:
            self._outcome = self._packer.pack(scenario)
        # The slider's end must hold still under the finger that drags it.
        if not self._slider_end or set(actions) - {"slide", "tab", "page"}:
            everything = self._outcome.total + scenario.reserve
            self._slider_end = min(MAX_WINDOW, round_up(max(everything, scenario.window) + 1))
        self._page = max(0, min(self._page, page_count(len(scenario.items)) - 1))
        if self._tab == "sizes":
            if not (self._sweep and self._sweep.covers(scenario, self._slider_end)):
                self._sweep = Sweep(scenario, self._slider_end)
            self._sweep.advance(hurry=bool(actions))
            self._reply["again"] = not self._sweep.is_done

        view = View(
            self._config.id,
            self._t,
            self._editor,
            self._outcome,
            self._tab,
            self._page,
            self._slider_end,
            self._sweep,
            self._notice,
        )
        presets = list(self._config.presets)
        # An action can put back a value that the page has typed over, so it redraws every field.
        self._parts.begin(afresh=not {"set", "slide"}.issuperset(actions))
        self._reply["html"] = self._template.render(
            view=view, t=self._t, presets=presets, part=self._parts
        )
        problems = [self._t.explain(draft.error) for draft in self._editor.state.drafts.values()]
        notices = [self._notice.text] if self._notice else []
        self._reply["announce"] = " ".join([*notices, *problems, view.summary])

    def _focus(self, name: str, row: int | None = None) -> None:
        self._reply["focus"] = element_id(self._config.id, name, row)
        if row is not None:
            self._page = self._editor.state.rows.index(row) // ROWS_PER_PAGE

    def _open(self, scenario: Scenario, notice: str = "") -> None:
        self._editor.open(scenario)
        self._page = 0
        self._notice = Notice(self._t(notice)) if notice else None

    # Editing

    def _on_set(self, event: Event) -> None:
        place = Place(event["name"], event.get("row"))
        self._editor.set(place, event["value"], event.get("gesture"))

    _on_slide = _on_set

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
        self._notice = None
        self._editor.undo()

    def _on_redo(self, event: Event) -> None:
        self._editor.redo()

    def _on_reset(self, event: Event) -> None:
        self._open(self._reset_to)

    def _on_preset(self, event: Event) -> None:
        self._reset_to = load_scenario(self._config.presets[event["value"]])
        self._open(self._reset_to)

    def _on_try(self, event: Event) -> None:
        """A button in a lesson's prose: the starting scenario, with some changes."""
        self._open(vary(self._start, json.loads(event["value"])))

    # Looking

    def _on_tab(self, event: Event) -> None:
        self._tab = event["value"]

    def _on_page(self, event: Event) -> None:
        self._page = int(event["value"])

    def _on_dismiss(self, event: Event) -> None:
        self._notice = None

    # In and out

    def _on_restore(self, event: Event) -> None:
        self._editor.restore(load_scenario(event["value"]["text"]), event["value"].get("rows"))
        self._saved = self._editor.text

    def _on_link(self, event: Event) -> None:
        scenario = read_fragment(event["value"])
        if scenario != self.scenario:
            self._open(scenario, "notice.link")
            # Only looking at someone's link leaves the reader's own saved work alone.
            self._saved = self._editor.text

    def _on_import(self, event: Event) -> None:
        """`value` has the file's size, and unless that is over the limit its bytes in base64."""
        check_size(event["value"]["size"])
        if event["value"]["data"] is None:
            raise InputError("unreadable")
        self._open(load_scenario(base64.b64decode(event["value"]["data"])), "notice.import")

    def _on_share(self, event: Event) -> None:
        self._reply["fragment"] = make_fragment(self.scenario)

    def _text(self, name: str) -> str:
        if name == "prompt.txt":
            return self._packer.pack(self.scenario).prompt
        return as_script(self.scenario) if name == "scenario.py" else self._editor.text

    def _on_download(self, event: Event) -> None:
        self._reply["download"] = {"name": event["value"], "text": self._text(event["value"])}

    def _on_copy(self, event: Event) -> None:
        self._reply["copy"] = self._text(event["value"])
