"""Write a fit back into the vendor's own shape."""

from typing import Any

from whatfits.transcripts.breakpoints import Breakpoint, breakpoints_in, placed
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.model import Entry, Transcript, Wrap
from whatfits.transcripts.objects import as_plain
from whatfits.transcripts.paths import REMOVED, Lens, Path, follow, replaced


def _new_value(text: str, wrap: Wrap | None) -> Any:
    return REMOVED if not text else wrap(text) if wrap else text


def _changes(entry: Entry, draft: Draft) -> dict[Path, Any]:
    changes = {}
    for part in entry.parts:
        if part in draft.rewrites and part.path:
            changes[part.path] = _new_value(draft.rewrites[part].text, part.wrap)
    for part, path, wrap in entry.copies:
        if part in draft.rewrites:
            changes[path] = _new_value(draft.rewrites[part].text, wrap)
    return changes


def _lost_breakpoints(record: Any, written: Any) -> list[Breakpoint]:
    had = breakpoints_in(record)
    if not had or written is REMOVED:
        return had
    return had[len(breakpoints_in(as_plain(written))) :]


def write_messages(originals: Any, transcript: Transcript, draft: Draft) -> list[Any]:
    """`originals` are the messages as they came, which may be an SDK's objects."""
    format, gone = FORMATS[transcript.format], {entry.index for entry in draft.dropped}
    mends = format.mend(transcript, gone) if gone else {}
    text_type, written, moving = format.text_type, [], []
    for index, (original, entry) in enumerate(zip(originals, transcript.messages, strict=True)):
        if index in gone:
            message = REMOVED
        else:
            changes = _changes(entry, draft)
            if index in mends:
                changes |= mends[index]
            message = replaced(original, changes) if changes else original
        if message is not original:
            lost = _lost_breakpoints(transcript.records[index], message)
            moving += [(each, follow(original, each.block_at)) for each in lost]
        if message is REMOVED:
            continue
        may_take = moving and entry.role in ("user", "tool") and index not in draft.pins
        if may_take and (changes := placed(*moving[0], message, as_plain(message), text_type)):
            message = replaced(message, changes)
            del moving[0]
        written.append(message)
    return written


def changes_to(data: Any, path: Path, transcript: Transcript, draft: Draft) -> dict[Path, Any]:
    """What must be replaced in `data`, whose messages are at `path`."""
    is_encoded = any(isinstance(step, Lens) for step in path)  # Then it would not come back equal.
    if not (draft.rewrites or draft.dropped) and (is_encoded or (path and not transcript.records)):
        return {}
    return {path: write_messages(follow(data, path), transcript, draft)}
