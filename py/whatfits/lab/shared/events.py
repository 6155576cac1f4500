"""The events that every widget has. Each is declared once, on the function that applies it."""

import json
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from whatfits.inputs.errors import InputError
from whatfits.inputs.text import read_upload
from whatfits.lab.answers.question import (
    QUESTION_FIELDS,
    WithQuestion,
    has_same_answers,
    without_stale_answers,
)
from whatfits.lab.answers.templates import DEFAULT_TEMPLATE
from whatfits.lab.shared.config import LOCKS
from whatfits.lab.shared.drawing import Drawing, failed, read_drawing
from whatfits.lab.shared.editor import Place
from whatfits.lab.shared.links import make_fragment, read_fragment
from whatfits.lab.shared.messages import Event
from whatfits.lab.shared.state import Notice, WidgetState, checksum

State = WidgetState[Any]
Apply = TypeVar("Apply", bound=Callable[[Any, Event], None])


class Handler(NamedTuple):
    apply: Callable[[Any, Event], None]
    source: Literal["button", "field", "page"] = "button"
    """A person pressed a button or changed a field; or else the page sent it unprompted."""
    is_edit: bool = False
    """Whether the page saves it while it waits for Python, so that a reload loses nothing."""
    locked_by: Collection[str] = ()
    """Under any of these locks of an embed, it does nothing."""
    needs_tokenizers: bool = False
    """Whether it waits, with all the events after it, until the page has fetched them."""
    refusal: str = "refused.other"
    """The message that explains an InputError."""


class Events(dict[str, Handler]):
    """Handlers by the `action` that the page sends. A kind starts from a copy of SHARED."""

    def on(self, action: str, **traits: Any) -> Callable[[Apply], Apply]:
        """`traits` are fields of Handler."""

        def declare(apply: Apply) -> Apply:
            self[action] = Handler(apply, **traits)
            return apply

        return declare

    def extend(self, action: str, **traits: Any) -> Callable[[Apply], Apply]:
        """Apply a shared event with another function. Traits that are not given stay."""
        shared = self[action]._asdict()
        del shared["apply"]
        return self.on(action, **shared | traits)

    @property
    def for_the_page(self) -> dict[str, list[str]]:
        """What the page's script must know before there is any Python."""
        return {
            "edits": [action for action, each in self.items() if each.is_edit],
            "unprompted": [action for action, each in self.items() if each.source == "page"],
        }


SHARED = Events()


def _open(state: State, wanted: object, notice: str = "", *, is_challenged: bool = False) -> None:
    """Replace the scenario, and set aside the person's edits to the last one."""
    allowed = state.within_locks(wanted)
    replaced = [state.stored_text] if state.has_own_edits and allowed != state.scenario else []
    state.editor.open(allowed, is_challenged=is_challenged)
    state.opened_checksum = checksum(state.editor.text)
    state.reply.setdefault("aside", []).extend(replaced)
    state.look_at({})
    if allowed != wanted:
        notice = "notice.locked"
    state.notice = Notice(state.t(notice)) if notice else None


# Editing


@SHARED.on("set", source="field", is_edit=True)
def set_field(state: State, event: Event) -> None:
    place = Place(event["name"], event.get("row"))
    if not state.config.locks(*place):
        state.editor.set_typed(place, event["value"], event.get("gesture"))


@SHARED.on("slide", source="field", is_edit=True)
def slide(state: State, event: Event) -> None:
    name = event.get("name", "window")
    if not state.config.locks(name):
        state.editor.set(Place(name), event["value"], event.get("gesture"))
        state.is_dragging = True


@SHARED.on("undo")
def undo(state: State, event: Event) -> None:
    state.notice = None
    state.editor.undo()


@SHARED.on("redo")
def redo(state: State, event: Event) -> None:
    state.editor.redo()


@SHARED.on("reset")
def reset(state: State, event: Event) -> None:
    if state.editor.current.is_challenged:
        _open(state, state.challenge_start, is_challenged=True)
    else:
        _open(state, state.reset_to)


@SHARED.on("preset", locked_by=LOCKS)
def open_preset(state: State, event: Event) -> None:
    state.reset_to = state.kind.load(state.config.presets[event["value"]])
    _open(state, state.reset_to)


# Looking


@SHARED.on("tab")
def choose_tab(state: State, event: Event) -> None:
    state.tab = event["value"]


@SHARED.on("page")
def turn_page(state: State, event: Event) -> None:
    state.page = int(event["value"])


@SHARED.on("step")
def go_to_step(state: State, event: Event) -> None:
    state.go_to_step(int(event["value"]))


@SHARED.on("dismiss")
def dismiss_notice(state: State, event: Event) -> None:
    state.notice = None


# The lesson around the widget


@SHARED.on("challenge", is_edit=True)
def start_challenge(state: State, event: Event) -> None:
    if state.within_locks(state.challenge_start) != state.challenge_start:
        raise InputError("locked_challenge")
    _open(state, state.challenge_start, is_challenged=True)
    state.shows_every_control = False


@SHARED.on("controls")
def choose_controls(state: State, event: Event) -> None:
    state.shows_every_control = event["value"] == "every"


@SHARED.on("leave")
def leave_challenge(state: State, event: Event) -> None:
    _open(state, state.reset_to)
    state.reply["focus"] = f"{state.config.id}-reset"  # The button that was pressed is gone.


@SHARED.on("checked", source="page", needs_tokenizers=True)
def finish_check(state: State, event: Event) -> None:
    """`value` says whether the Check left a function that can be drawn."""
    state.asked_text, state.drawing, state.entries = "", None, None
    state.answers.is_halted = False
    if event["value"]:
        state.drawing = Drawing(is_stand_in=True)
        if failed_task := int(event.get("name", 0)):
            state.look_at({"task": failed_task})


@SHARED.on("drawn", source="page")
def take_drawing(state: State, event: Event) -> None:
    if state.drawing:
        drawing = read_drawing(event["value"])
        is_usable = drawing.failure or state.can_show(drawing)
        state.drawing = drawing if is_usable else failed("unusable")


# The model


@SHARED.on("model", source="page")
def switch_model(state: State, event: Event) -> None:
    """`value` is the model's name, and `name` is that of its chat template."""
    state.answers.switch_to(event["value"], event.get("name") or DEFAULT_TEMPLATE)
    state.answers.is_halted = False


@SHARED.on("answered", source="page")
def take_answer(state: State, event: Event) -> None:
    state.answers.hear(event["value"])


@SHARED.on("halt")
def halt_model(state: State, event: Event) -> None:
    """The model stays halted until the person does anything else."""
    state.answers.is_halted = event["value"] == "stop"


# Opening a scenario


@SHARED.on("restore", refusal="refused.restore")
def restore(state: State, event: Event) -> None:
    """Carry on from saved work, or after a crash."""
    editor, text = state.editor, event["value"]["text"]
    try:
        saved = state.kind.load(text)
        is_in_stage = not state.config.is_playground
        if is_in_stage and isinstance(saved, WithQuestion) and not saved.has_question:
            # The stage may have gained its question since this was saved.
            saved = replace(saved, **{name: getattr(state.base, name) for name in QUESTION_FIELDS})
        saved = state.within_locks(saved)
        if is_in_stage and not state.config.figure and has_same_answers(saved, state.base):
            saved = without_stale_answers(saved, state.base, state.base)
    except InputError:
        # A later release may have saved it, so it is set aside and not lost.
        state.reply.setdefault("aside", []).append(text)
        raise
    editor.restore(saved, event["value"].get("rows"))
    state.saved_text = editor.text
    opened = event["value"].get("given") or state.opened_checksum
    # Text that was upgraded as it was read has a new checksum, but is no edit.
    state.opened_checksum = checksum(editor.text) if opened == checksum(text) else opened
    challenge, start = state.challenge, state.challenge_start
    if not challenge or saved == editor.start:
        return
    # Saved work counts as an attempt at the challenge if it changes only what that allows.
    if not any(challenge.forbidden_changes(start, saved)):
        editor.current = replace(editor.current, is_challenged=True)
        # Free play can pass that test too, and must keep its controls.
        state.shows_every_control = opened != checksum(state.kind.dump(start))
    elif "rows" not in event["value"]:  # Only a page that resumes after a crash sends its rows.
        # The stage's text is about its own scenario, which a later release may have changed.
        state.notice = Notice(state.t("notice.restored"))


@SHARED.on("try", is_edit=True)
@SHARED.on("predicted", is_edit=True)
def open_variation(state: State, event: Event) -> None:
    """Version 1 of the edits that wait in storage can hold these, and later edits build on them."""
    is_busy = state.has_own_edits or state.editor.current.is_challenged
    if event["action"] == "try" or not is_busy:
        _open(state, state.kind.vary(state.base, json.loads(event["value"])))


@SHARED.on("link", refusal="refused.link")
def open_link(state: State, event: Event) -> None:
    scenario = read_fragment(event["value"], state.kind.load)
    if scenario != state.scenario:
        _open(state, scenario, "notice.link")
        # Only looking at someone's link leaves the reader's own saved work alone.
        state.saved_text = state.editor.text


@SHARED.on("embedded", refusal="refused.embedded")
def start_embed(state: State, event: Event) -> None:
    """The scenario in an embed's address is where it starts, and what Reset goes back to."""
    state.reset_to = state.base = read_fragment(event["value"], state.kind.load)
    state.editor.restore(state.base)
    state.saved_text = state.editor.text


@SHARED.on("import", locked_by=LOCKS, refusal="refused.import")
def import_file(state: State, event: Event) -> None:
    _open(state, state.kind.load(read_upload(event["value"])), "notice.import")


@SHARED.on("open")
def open_from_shelf(state: State, event: Event) -> None:
    _open(state, state.kind.load(event["value"]))
    state.opened_checksum = ""  # It is the person's own work, so replacing it sets it aside again.


# Giving a scenario away


@SHARED.on("name")
def put_on_shelf(state: State, event: Event) -> None:
    state.reply["named"] = {"name": event["value"], "text": state.stored_text}


@SHARED.on("share", refusal="refused.share")
def share(state: State, event: Event) -> None:
    state.reply["fragment"] = make_fragment(state.scenario, state.kind.dump)


@SHARED.on("embed", refusal="refused.embed")
def make_embed(state: State, event: Event) -> None:
    is_changed = state.scenario != state.editor.start
    state.reply["embed"] = make_fragment(state.scenario, state.kind.dump) if is_changed else ""


@SHARED.on("download", needs_tokenizers=True)
def download(state: State, event: Event) -> None:
    state.reply["download"] = {"name": event["value"], "text": state.file_text(event["value"])}


@SHARED.on("copy", needs_tokenizers=True)
def copy(state: State, event: Event) -> None:
    state.reply["copy"] = state.file_text(event["value"])
