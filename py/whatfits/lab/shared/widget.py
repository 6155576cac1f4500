"""One widget on a page: events come in, and its HTML goes out with anything the page must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypedDict

from whatfits.inputs.errors import InputError
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Place
from whatfits.lab.shared.kind import S
from whatfits.lab.shared.painter import Painter
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.view import Notice

OnProgress = Callable[[str, float], None]
"""Hears the name of a message about long work, and the share of that which is done."""


class _Action(TypedDict):
    action: str


class Event(_Action, total=False):
    name: str
    row: int
    value: Any
    gesture: int
    serial: int


class Reply(TypedDict, total=False):
    html: str | dict[str, str]
    """All of the drawing, or some of its parts."""
    announce: str
    state: dict[str, Any]
    """When it changes: what a `restore` event needs to resume after a crash."""
    keep: int
    """The serial of an event that must be sent again before that. It is too large to send back."""
    save: bool
    aside: list[str]
    """Scenarios with the person's own edits, which something has replaced."""
    named: dict[str, str]
    """A scenario's `text`, to keep under a `name`."""
    focus: str
    fragment: str
    embed: str
    """The fragment for an embed, which is empty while the scenario is the page's own."""
    copy: str
    download: dict[str, str]
    again: bool
    """There is more to draw: ask again when no edit is waiting."""
    load: list[str]
    """Tokenizers to fetch before there can be any `html`."""
    ask: str
    """A scenario to run the learner's function on. The answer is a `drawn` event."""
    ask_many: list[str]
    """Several of them. The answer is a `drawn_many` event."""
    model: dict[str, Any] | None
    """What the tab's model should be working on, if anything. It sends `answered` events."""
    search: dict[str, Any] | None
    """The same for its embedding model, which sends `vectors` events."""
    solved: bool
    reveal: str
    """An element to scroll into view."""
    visit: str
    """An address to go to."""
    tick: int
    """Milliseconds after which to send a `tick` event."""


class Widget(ABC, Generic[S]):
    """Each event is handled by the method `_on_<action>`."""

    def __init__(self, config: WidgetConfig, t: Strings, painter: Painter[S]) -> None:
        self._config, self._t, self._painter = config, t, painter
        self._editor = painter.editor
        self._undrawn: list[str] = []
        self._reply: Reply = {}
        self.on_progress: OnProgress = lambda name, share: None

    @property
    def scenario(self) -> S:
        return self._editor.state.scenario

    @property
    def html(self) -> str:
        return self._painter.html

    @property
    def slider_end(self) -> int:
        return self._painter.slider_end

    def handle(self, events: Iterable[Event] = ()) -> Reply:
        reply: Reply = {}
        self._reply = reply
        self._apply(events)
        if missing := self._painter.missing_tokenizers:
            reply["load"] = missing
            return reply

        actions, self._undrawn = self._undrawn, []
        view = self._painter.view(actions)
        reply["html"] = self._painter.render(view, actions)
        reply["announce"] = view.announcement
        reply["again"] = view.is_unfinished
        self._note(view)
        return reply

    @abstractmethod
    def _apply(self, events: Iterable[Event]) -> None:
        """Perform each, and put the `state` into the reply."""

    def _note(self, view: Any) -> None:
        """Add to the reply whatever follows from what was drawn."""

    def _perform(self, event: Event) -> None:
        self._undrawn.append(event["action"])
        self._reply.pop("focus", None)  # The person has moved on since.
        perform: Callable[[Event], None] = getattr(self, f"_on_{event['action']}")
        try:
            if not self._is_locked(event):
                perform(event)
        except InputError as error:
            problem = self._t(self._refusal(event["action"]), problem=self._t.explain(error))
            self._painter.notice = Notice(problem, True)

    def _refusal(self, action: str) -> str:
        return f"refused.{action}" if f"refused.{action}" in self._t.messages else "refused.other"

    def _is_locked(self, event: Event) -> bool:
        return False

    def _on_set(self, event: Event) -> None:
        place = Place(event["name"], event.get("row"))
        self._editor.set_typed(place, event["value"], event.get("gesture"))

    def _on_slide(self, event: Event) -> None:
        self._editor.set(Place(event["name"]), event["value"], event.get("gesture"))

    def _on_dismiss(self, event: Event) -> None:
        self._painter.notice = None
