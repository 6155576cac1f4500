"""The events that only the transcript page has: opening a conversation, and pinning in it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from os.path import commonprefix
from typing import Any

import jinja2

from whatfits.inputs.errors import InputError
from whatfits.inputs.text import MAX_BYTES, MAX_MEGABYTES, decode
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.counting import counter_named
from whatfits.lab.shared.editor import Place, State
from whatfits.lab.shared.links import make_fragment
from whatfits.lab.shared.picture import round_up
from whatfits.lab.shared.settings import MAX_WINDOW
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.uploads import read_upload
from whatfits.lab.shared.view import Notice
from whatfits.lab.shared.widget import Event, Widget
from whatfits.lab.transcript.opened import Upload, open_conversation
from whatfits.lab.transcript.painter import TranscriptPainter
from whatfits.lab.transcript.plain_text import as_scenario, paragraphs
from whatfits.lab.transcript.settings import ORDERS, Fitting, editor_for
from whatfits.transcripts.conversations import find_conversations
from whatfits.transcripts.files import TranscriptFile, join_export, load_transcript
from whatfits.transcripts.recordings import Conversation

_READING = "transcript.reading"
_REFUSED = "transcript.refused"
_LASTING = ("stable", "input_price", "write_price", "read_price")
_LONGEST_EDITED = 200_000
_PARSED = 0.2  # The share of the progress bar that stands for parsing.


def _is_edit_of(before: str, after: str) -> bool:
    """Whether most of it is the same from either end, as after typing and not after a new paste."""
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


class TranscriptWidget(Widget[Fitting]):
    """Its config's `presets` are the samples, and its `scenario` names the one to start with."""

    _painter: TranscriptPainter

    def __init__(self, config: WidgetConfig, t: Strings, environment: jinja2.Environment) -> None:
        painter = TranscriptPainter(config, editor_for(Fitting(1), 1, 1), t, environment)
        super().__init__(config, t, painter)
        self._paragraphs: list[str] = []
        self._waiting: list[Event] = []
        self._counted_by = self._pasted = ""
        self._on_sample({"action": "sample", "value": config.scenario})

    def _apply(self, events: Iterable[Event]) -> None:
        """What follows the choice of a tokenizer waits until that has come, or has failed to."""
        waiting = self._waiting = [*self._waiting, *events]
        waiting.sort(key=lambda event: event["action"] != "unavailable")
        while waiting and (waiting[0]["action"] == "unavailable" or self._is_counted()):
            self._perform(waiting.pop(0))
        if self._is_counted():
            self._reply["state"] = asdict(self.scenario) | {"pins": sorted(self.scenario.pins)}

    def _is_counted(self) -> bool:
        """Counts again if the counter has changed. False while it is still to be fetched."""
        if self._painter.missing_tokenizers:
            return False
        if self._counted_by != self.scenario.counter:
            self._count(self._painter.opened.source, self._painter.opened.number)
        return True

    def _refusal(self, action: str) -> str:
        return "refused.share" if action == "playground" else _REFUSED

    def _count(self, source: Upload, number: int) -> None:
        def on_progress(share: float) -> None:
            self.on_progress(_READING, _PARSED + (1 - _PARSED) * share)

        counter = self.scenario.counter
        opened = open_conversation(source, number, counter_named(counter), on_progress)
        if not self._painter.is_paste_refused or source is not self._painter.opened.source:
            self._painter.notice = None
        self._painter.opened, self._counted_by = opened, counter

    def _start_on(self, source: Upload, number: int) -> None:
        painter = self._painter
        self._count(source, number)
        # Half, so that something happens; but enough for what is required.
        least = painter.opened.fit(1).used
        half = max(painter.opened.fitter.total // 2, least + least // 10)
        window = min(round_up(half), MAX_WINDOW)
        reserve = min(painter.opened.found.max_tokens, MAX_WINDOW - window)
        start = Fitting(window + reserve, reserve, counter=self._counted_by, conversation=number)
        start = replace(start, **{name: getattr(self.scenario, name) for name in _LASTING})
        counts = len(source.conversations), len(painter.opened.calls)
        self._editor = painter.editor = editor_for(start, *counts)
        painter.page, painter.unfolded = 0, frozenset()

    def _open(self, name: str, content: bytes | str, event: Event) -> None:
        self.on_progress(_READING, 0)
        try:
            file = load_transcript(content)
        except InputError as error:
            if error.code != "plain_text":
                raise
            self._paragraphs = paragraphs(decode(content))
            offer = self._t("transcript.plain_text", n=len(self._paragraphs))
            self._painter.notice = Notice(offer, action="playground")
            return
        self._open_file(name, file, event)

    def _open_file(self, name: str, file: TranscriptFile, event: Event) -> None:
        found = find_conversations(file.data)
        # In a recording of a loop, the longest request holds all those before it.
        is_recording = len(found[0].request) > 1
        first = max(found, key=lambda each: len(each.records)) if is_recording else found[0]
        self._start_on(Upload(name, file, found), found.index(first) + 1)
        self._pasted = ""
        self._reply["keep"] = event.get("serial", 0)

    def _has(self, key: str) -> bool:
        """A click can be on a transcript that has been replaced since."""
        return any(entry.key == key for entry in self._painter.opened.fitter.entries)

    # Opening

    def _on_sample(self, event: Event) -> None:
        self._open(f"{event['value']}.json", self._config.presets[event["value"]], event)

    def _on_paste(self, event: Event) -> None:
        painter, text = self._painter, event["value"]
        before, choices, opened = self._pasted, self._editor.state, painter.opened
        if not text.strip():
            painter.notice = None if painter.is_paste_refused else painter.notice
            return
        try:
            self._open("", text, event)
        except InputError as error:
            painter.notice = Notice(self._t(_REFUSED, problem=self._t.explain(error)), True)
        if painter.opened is opened:
            painter.paste_notice = painter.notice
            return
        self._pasted = text.strip()
        if _is_edit_of(before, self._pasted):
            self._carry_over(choices, opened.found)

    def _carry_over(self, state: State[Fitting], before: Conversation) -> None:
        choices = state.scenario
        number = min(choices.conversation, len(self._painter.opened.source.conversations))
        with suppress(InputError):
            self._follow(number)
        after = self._painter.opened.found
        old, new = before.records, after.records
        if choices.reserve == before.max_tokens != after.max_tokens:  # It was not the person's own.
            window = min(choices.usable + after.max_tokens, MAX_WINDOW)
            choices = replace(choices, window=window, reserve=window - choices.usable)
        pins = choices.pins
        if len(new) != len(old):  # Messages have come or gone, so a pin follows its message.
            pins = frozenset(new.index(old[n]) for n in pins if old[n] in new)
        choices = replace(choices, pins=pins, conversation=self._painter.opened.number)
        self._editor.state = replace(state, scenario=choices)

    def _on_import(self, event: Event) -> None:
        upload = event["value"]
        if "unzipped" in upload:
            self.on_progress(_READING, 0)
            self._open_file(upload["name"], join_export(_unzipped(upload)), event)
        else:
            self._open(upload["name"], read_upload(upload), event)

    def _on_restore(self, event: Event) -> None:
        choices = Fitting(**event["value"] | {"pins": frozenset(event["value"]["pins"])})
        self._follow(choices.conversation)
        self._editor.restore(choices)

    def _on_link(self, event: Event) -> None:
        """A scenario in the address is meant for another page."""

    # Choosing

    def _follow(self, conversation: int) -> None:
        if conversation != self._painter.opened.number:
            self._start_on(self._painter.opened.source, conversation)

    def _on_set(self, event: Event) -> None:
        super()._on_set(event)
        if event["name"] == "order":
            self._painter.page = 0
        try:
            self._follow(self.scenario.conversation)
        except InputError as error:  # That one is no conversation, so the last one stays open.
            self._editor.set_all(replace(self.scenario, conversation=self._painter.opened.number))
            self._editor.refuse(Place("conversation"), event["value"], error)

    def _on_unavailable(self, event: Event) -> None:
        problem = self._t("transcript.no_tokenizer", name=self.scenario.counter)
        self._editor.set_all(replace(self.scenario, counter=self._counted_by))
        self._painter.notice = Notice(problem, True)

    def _on_pin(self, event: Event) -> None:
        if self._has(event["name"]):
            pins, pin = self.scenario.pins, {int(event["name"])}
            pins = pins | pin if event["value"] else pins - pin
            self._editor.set_all(replace(self.scenario, pins=pins))

    # Looking

    def _on_fold(self, event: Event) -> None:
        self._painter.unfolded ^= {event["name"]}

    def _on_page(self, event: Event) -> None:
        self._painter.page = int(event["value"])

    def _on_show(self, event: Event) -> None:
        if self._has(key := event["name"]):
            self._editor.set_all(replace(self.scenario, order=ORDERS[0]))
            self._painter.unfolded |= {key}
            self._painter.page = self._painter.view([]).page_of(key)
            self._reply["focus"] = f"message-{key}-fold"

    # Leaving

    def _on_playground(self, event: Event) -> None:
        fragment = make_fragment(as_scenario(self._paragraphs), dump_scenario)
        self._reply["visit"] = self._config.links["playground"] + fragment

    def _on_download(self, event: Event) -> None:
        opened = self._painter.opened
        if self._painter.view([]).can_download and (draft := self._painter.fit.draft):
            stem = opened.source.name.rsplit(".", 1)[0] or "transcript"
            is_lines = opened.source.file.is_lines and len(opened.found.request) < 2
            name = f"{stem}-fitted.{'jsonl' if is_lines else 'json'}"
            self._reply["download"] = {"name": name, "text": opened.fitted_text(draft)}


WIDGET = TranscriptWidget
