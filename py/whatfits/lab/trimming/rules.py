"""Our check of a request against the rules that Anthropic documents. No API is called."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from whatfits.lab.trimming.cuts import size_of
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.fitting.rounds import group_messages
from whatfits.transcripts.warnings import warnings_for

_DOCS = "https://platform.claude.com/docs/en"
SOURCES = {
    "size": f"{_DOCS}/build-with-claude/context-windows",
    "pairs": f"{_DOCS}/agents-and-tools/tool-use/handle-tool-calls",
    "thinking": f"{_DOCS}/build-with-claude/preserved-thinking",
}
"""Each rule, and where it is documented."""


class Breach(NamedTuple):
    rule: str
    code: str
    message: int | None = None
    """The position of the one that breaks it."""


def breaches(fitter: Fitter, draft: Draft, window: int) -> Iterator[Breach]:
    sent = [entry for entry in fitter.transcript.messages if entry not in draft.dropped]
    if not sent:
        yield Breach("size", "no_messages")
        return
    if size_of(fitter, draft) > window:
        yield Breach("size", "too_long")
    for fault in group_messages(replace(fitter.transcript, messages=sent))[1]:
        code = "call_without_result" if fault.code == "ends_on_call" else fault.code
        yield Breach("pairs", code, fault.values["index"])
    for warning in warnings_for(fitter, draft):
        if warning.code == "thinking_invalidated":
            yield Breach("thinking", warning.code, warning.values["index"])
