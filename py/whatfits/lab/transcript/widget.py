"""The transcript widget, and the events by which a person opens a conversation and looks into it.

A lesson that sets this widget up needs little more than the shared events.
"""

import json
from contextlib import suppress
from dataclasses import replace
from os.path import commonprefix
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.text import MAX_BYTES, MAX_MEGABYTES, decode, read_upload
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared import events as shared
from whatfits.lab.shared.editor import Place, Snapshot
from whatfits.lab.shared.links import make_fragment
from whatfits.lab.shared.messages import Event
from whatfits.lab.shared.settings import MAX_WINDOW
from whatfits.lab.shared.state import Notice
from whatfits.lab.shared.widget import Definition
from whatfits.lab.transcript.plain_text import as_scenario, paragraphs
from whatfits.lab.transcript.scenario import Fitting
from whatfits.lab.transcript.state import PAGE_ROWS, READING, TranscriptState
from whatfits.lab.transcript.view import TranscriptView
from whatfits.transcripts.files import join_export, load_transcript
from whatfits.transcripts.recordings import Conversation

EVENTS = shared.Events(shared.SHARED)
WIDGET = Definition(TranscriptState, EVENTS, TranscriptView)

_REFUSED = "transcript.refused"
_LONGEST_EDITED = 200_000


def _is_edit_of(before: str, after: str) -> bool:
    """Whether `after` is an edit of `before` and not a new paste.

    It is if their common start and their common end make up more than half of the text.
    """
    if not 0 < len(before) < _LONGEST_EDITED:
        return False
    pairs = [before, after], [before[::-1], after[::-1]]
    same = sum(len(commonprefix(pair)) for pair in pairs)  # noqa: RUF071 (text, not paths)
    return 2 * same > max(len(before), len(after))


def _unzipped(upload: dict[str, Any]) -> list[bytes]:
    """The page takes an export's conversations out of its zip file, and sends only those."""
    if upload["size"] > MAX_BYTES:
        raise InputError("export_too_big", megabytes=MAX_MEGABYTES)
    if upload["unzipped"] is None:
        raise InputError("broken_zip")
    return [read_upload(each) for each in upload["unzipped"]]


def _open(state: TranscriptState, name: str, content: bytes | str, event: Event) -> None:
    state.on_progress(READING, 0)
    try:
        file = load_transcript(content)
    except InputError as error:
        if error.code != "plain_text":
            raise
        state.paragraphs = paragraphs(decode(content))
        offer = state.t("transcript.plain_text", n=len(state.paragraphs))
        state.notice = Notice(offer, action="playground")
        return
    state.open_file(name, file)
    state.reply["keep"] = event.get("serial", 0)


def _carry_over(state: TranscriptState, before: Snapshot[Fitting], was: Conversation) -> None:
    """Keep the choices through an edit of the pasted text, which held the conversation `was`."""
    choices = before.scenario
    with suppress(InputError):
        state.go_to_conversation(min(choices.conversation, len(state.opened.source.conversations)))
    now = state.opened.found
    # The reserve came from the old request's `max_tokens`, so it follows the new one.
    if choices.reserve == was.max_tokens != now.max_tokens:
        window = min(choices.usable + now.max_tokens, MAX_WINDOW)
        choices = replace(choices, window=window, reserve=window - choices.usable)
    old, new, pins = was.records, now.records, choices.pins
    if len(new) != len(old):  # Messages have come or gone, so a pin follows its message.
        pins = frozenset(new.index(old[n]) for n in pins if old[n] in new)
    choices = replace(choices, pins=pins, conversation=state.opened.number)
    state.editor.restore(choices)
    state.editor.current = replace(before, scenario=choices)


def _position_of(state: TranscriptState, key: str) -> int | None:
    """Gives None if the click was on a conversation that has been replaced since."""
    entries = state.opened.fitter.entries
    return next((n for n, entry in enumerate(entries) if entry.key == key), None)


# Opening


@EVENTS.on("sample", needs_tokenizers=True)
def open_sample(state: TranscriptState, event: Event) -> None:
    _open(state, f"{event['value']}.json", state.config.presets[event["value"]], event)


@EVENTS.on("paste", needs_tokenizers=True)
def open_pasted(state: TranscriptState, event: Event) -> None:
    text, pasted, before, opened = event["value"], state.pasted, state.editor.current, state.opened
    if not text.strip():
        if state.is_paste_refused:
            state.notice = None
        return
    try:
        _open(state, "", text, event)
    except InputError as error:
        state.notice = Notice(state.t(_REFUSED, problem=state.t.explain(error)), is_problem=True)
    if state.opened is opened:
        state.paste_notice = state.notice
        return
    state.pasted = text.strip()
    if _is_edit_of(pasted, state.pasted):
        _carry_over(state, before, opened.found)


@EVENTS.extend("import", needs_tokenizers=True, refusal=_REFUSED)
def import_file(state: TranscriptState, event: Event) -> None:
    upload = event["value"]
    if state.is_lesson:
        shared.import_file(state, event)
    elif "unzipped" in upload:
        state.on_progress(READING, 0)
        state.open_file(upload["name"], join_export(_unzipped(upload)))
        state.reply["keep"] = event.get("serial", 0)
    else:
        _open(state, upload["name"], read_upload(upload), event)


@EVENTS.extend("restore", needs_tokenizers=True)
def restore(state: TranscriptState, event: Event) -> None:
    if state.is_lesson:
        shared.restore(state, event)
    else:
        choices = json.loads(event["value"]["text"])
        state.go_to_conversation(choices["conversation"])
        state.editor.restore(Fitting(**choices | {"pins": frozenset(choices["pins"])}))


@EVENTS.extend("link")
def open_link(state: TranscriptState, event: Event) -> None:
    if state.is_lesson:  # On the transcript page, a link is meant for another page.
        shared.open_link(state, event)


# Choosing


@EVENTS.extend("set", needs_tokenizers=True)
def set_field(state: TranscriptState, event: Event) -> None:
    shared.set_field(state, event)
    if event["name"] == "order":
        state.page = 0
    if event["name"] == "conversation":
        try:
            state.go_to_conversation(state.scenario.conversation)
        except InputError as error:  # That one cannot be read, so the last one stays open.
            state.editor.set_all(replace(state.scenario, conversation=state.opened.number))
            state.editor.refuse(Place("conversation"), event["value"], error)


@EVENTS.on("unavailable")
def do_without_tokenizer(state: TranscriptState, event: Event) -> None:
    problem = state.t("transcript.no_tokenizer", name=state.scenario.counter)
    state.editor.set_all(replace(state.scenario, counter=state.counted_by))
    state.notice = Notice(problem, is_problem=True)


@EVENTS.on("pin")
def pin_message(state: TranscriptState, event: Event) -> None:
    if _position_of(state, event["name"]) is not None:
        pins, pin = state.scenario.pins, {int(event["name"])}
        pins = pins | pin if event["value"] else pins - pin
        state.editor.set_all(replace(state.scenario, pins=pins))


# Looking


@EVENTS.on("tick", source="page")
def pause_drag(state: TranscriptState, event: Event) -> None:
    state.billed = None  # The slider has paused, so there is time to work out the new bills.


@EVENTS.on("fold")
def fold_or_unfold(state: TranscriptState, event: Event) -> None:
    state.unfolded ^= {event["name"]}


@EVENTS.on("show")
def show_message(state: TranscriptState, event: Event) -> None:
    if (position := _position_of(state, key := event["name"])) is not None:
        state.editor.set_all(replace(state.scenario, order="in_order"))
        state.unfolded.add(key)
        state.page = position // PAGE_ROWS
        state.reply["focus"] = f"{state.config.id}-message-{key}-fold"


# Leaving


@EVENTS.on("playground", refusal="refused.share")
def take_to_playground(state: TranscriptState, event: Event) -> None:
    fragment = make_fragment(as_scenario(state.paragraphs), dump_scenario)
    state.reply["visit"] = state.config.links["playground"] + fragment


@EVENTS.extend("download")
def download(state: TranscriptState, event: Event) -> None:
    if state.is_lesson:
        shared.download(state, event)
        return
    state.recompute()
    if state.can_download:
        opened = state.opened
        stem = opened.source.name.rsplit(".", 1)[0] or "transcript"
        is_lines = opened.source.file.is_lines and len(opened.found.request) < 2
        name = f"{stem}-fitted.{'jsonl' if is_lines else 'json'}"
        state.reply["download"] = {"name": name, "text": opened.fitted_text(state.outcome.draft)}
