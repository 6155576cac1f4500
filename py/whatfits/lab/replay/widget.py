"""A replay's widget, and the events that move through its calls and its tasks."""

from whatfits.inputs.fields import Text
from whatfits.lab.replay.editing import LONGEST_TYPED
from whatfits.lab.replay.state import ReplayState
from whatfits.lab.replay.view import ReplayView
from whatfits.lab.shared.editor import Place
from whatfits.lab.shared.events import SHARED, Events
from whatfits.lab.shared.messages import Event
from whatfits.lab.shared.widget import Definition

TICK_MS = 550
EVENTS = Events(SHARED)
WIDGET = Definition(ReplayState, EVENTS, ReplayView)


@EVENTS.on("seek", source="field")
def go_to_call(state: ReplayState, event: Event) -> None:
    state.call, state.is_playing = int(event["value"]), False


@EVENTS.on("play")
def play_or_pause(state: ReplayState, event: Event) -> None:
    state.is_playing = not state.is_playing
    if state.is_playing:
        if (state.call or 0) not in range(1, len(state.outcome.frames)):
            state.call = 1
        state.reply["tick"] = TICK_MS


@EVENTS.on("tick", source="page")
def play_next_call(state: ReplayState, event: Event) -> None:
    if state.is_playing:
        state.call = (state.call or 0) + 1
        state.is_playing = state.call < len(state.outcome.frames)
    if state.is_playing:
        state.reply["tick"] = TICK_MS


@EVENTS.on("task")
def go_to_task(state: ReplayState, event: Event) -> None:
    state.look_at({"task": int(event["value"])})


@EVENTS.on("type", source="field")
def type_in_call(state: ReplayState, event: Event) -> None:
    state.typed[event["name"]] = Text().read(event["value"])[:LONGEST_TYPED]


@EVENTS.on("untype")
def undo_typing(state: ReplayState, event: Event) -> None:
    state.typed = {}


@EVENTS.on("time_again")
def time_again(state: ReplayState, event: Event) -> None:
    state.timing_attempt += 1


@EVENTS.on("approve", is_edit=True, locked_by=["settings"])
def approve_spending(state: ReplayState, event: Event) -> None:
    state.editor.set(Place("approvals"), state.scenario.approvals + 1)
    state.call = None
