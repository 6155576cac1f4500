"""Write changes back into the vendor's own shape, copying only what lies on the way to them."""

import json
from typing import Any

from whatfits.transcripts.conversations import follow
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.model import Entry, Path, Transcript


def replaced(data: Any, changes: dict[Path, Any]) -> Any:
    """A copy of `data` with a new value at each path."""
    if () in changes:
        return changes[()]
    copy = data.copy()
    for path, value in changes.items():
        old, new = data, copy
        for step in path[:-1]:
            if new[step] is old[step]:
                new[step] = old[step].copy()
            old, new = old[step], new[step]
        new[path[-1]] = value
    return copy


def _rewritten(record: Any, entry: Entry, draft: Draft) -> Any:
    changes = {}
    for part in entry.parts:
        if part in draft.rewrites and part.path is not None:
            text = draft.rewrites[part].text
            is_object = part.kind == "call" and not isinstance(follow(record, part.path), str)
            changes[part.path] = json.loads(text) if is_object else text
    return replaced(record, changes) if changes else record


def write_messages(transcript: Transcript, draft: Draft) -> list[Any]:
    pairs = list(zip(transcript.records, transcript.messages, strict=True))
    kept = [_rewritten(each, entry, draft) for each, entry in pairs if entry not in draft.dropped]
    gone = [each for each, entry in pairs if entry in draft.dropped]
    return FORMATS[transcript.format].write(kept, gone)
