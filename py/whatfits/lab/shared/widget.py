"""How every widget runs: events update its state, and the state's view becomes HTML."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import jinja2

from whatfits.inputs.errors import InputError
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.events import Events
from whatfits.lab.shared.figure import with_figure_attributes
from whatfits.lab.shared.messages import Event, Reply
from whatfits.lab.shared.parts import Parts
from whatfits.lab.shared.state import Notice, WidgetState
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.view import View


class Definition(NamedTuple):
    """A kind of widget. Its templates are body.html and figure.html in site/templates/KIND/."""

    start: Callable[[WidgetConfig, Strings], WidgetState[Any]]
    events: Events
    view: Callable[[Any], View[Any]]


def update(state: WidgetState[Any], event: Event, events: Events) -> None:
    """Apply one event. If its input cannot be used, a notice says why."""
    handler = events[event["action"]]
    # A later event cancels an earlier one's request for the focus.
    state.reply.pop("focus", None)
    if handler.source != "page":
        state.is_dragging = state.answers.is_halted = False
    if any(lock in state.config.locked for lock in handler.locked_by):
        return
    try:
        handler.apply(state, event)
    except InputError as error:
        problem = state.t(handler.refusal, problem=state.t.explain(error))
        state.notice = Notice(problem, is_problem=True)


class Widget:
    def __init__(
        self,
        definition: Definition,
        config: WidgetConfig,
        t: Strings,
        templates: jinja2.Environment,
    ) -> None:
        self.state = definition.start(config, t)
        self.events, self._view = definition.events, definition.view
        name = "figure" if config.figure else "body"
        self._template = templates.get_template(f"{config.kind}/{name}.html")
        self._parts = Parts(with_figure_attributes) if config.figure else Parts()
        if config.figure:
            self.state.go_to_step(config.figure.first_step)
        self._waiting: list[Event] = []

    @property
    def scenario(self) -> Any:
        return self.state.scenario

    @property
    def view(self) -> View[Any]:
        return self._view(self.state)

    @property
    def html(self) -> str:
        """The whole of the last drawing."""
        return self._parts.whole

    def handle(self, events: Iterable[Event] = ()) -> Reply:
        """Apply the events and draw. With no events, the time is free for slow work."""
        state, before = self.state, self.state.editor.current
        state.reply = {}
        # News that a tokenizer has failed goes first, since other events may be waiting for it.
        queue = sorted([*self._waiting, *events], key=lambda e: e["action"] != "unavailable")
        state.is_idle = not queue
        while queue:
            handler = self.events[queue[0]["action"]]
            if handler.needs_tokenizers and state.missing_tokenizers:
                break
            if handler.source == "button":
                # A button such as Undo may bring back HTML that was already sent. The person may
                # have typed over it since, so it must be sent again.
                self._parts.resend_all()
            update(state, queue.pop(0), self.events)
        self._waiting = queue
        if state.editor.current is not before:
            state.offer_to_save()
        if missing := state.missing_tokenizers:
            return state.reply | {"load": missing}

        state.recompute()
        view = self.view
        outline = self._template.render(view=view, id=view.id, t=state.t, part=self._parts)
        return state.reply | view.reply() | {"html": self._parts.finish(outline)}
