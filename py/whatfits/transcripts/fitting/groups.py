"""Group the messages that stay or go together, such as a call and its results."""

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.model import Entry, Transcript, TranscriptFinding

Group = list[Entry]
"""A model's turn with the results of its calls, or any other message by itself."""


def _join_back_to(call: Entry, groups: list[Group]) -> list[Entry]:
    """Make one group of everything since `call`, and return the messages that were between."""
    later: list[Group] = []
    while (groups[-1][0].index or 0) > (call.index or 0):
        later.append(groups.pop())
    between = [entry for group in reversed(later) for entry in group]
    groups[-1] += between
    return between


def _unanswered(
    waiting: dict[str, list[tuple[Entry, str]]], last: Group
) -> list[TranscriptFinding]:
    """A log may well end on a call: its last turn finishes the task, or has yet to be run."""
    has_just_called = last[-1].role == "assistant"
    return [
        TranscriptFinding(
            "ends_on_call" if has_just_called and entry in last else "call_without_result",
            {"index": entry.index, "name": excerpt(name)},
        )
        for calls in waiting.values()
        for entry, name in calls
    ]


def _unpaired(entry: Entry) -> tuple[list[tuple[str, str]], list[str]]:
    """Return its calls and its answers, except those that pair up inside the message."""
    calls, answers = [*entry.calls], []
    for id in entry.answers:
        if own := next((call for call in calls if call[0] == id), None):
            calls.remove(own)
        else:
            answers.append(id)
    return calls, answers


def group_messages(transcript: Transcript) -> tuple[list[Group], list[TranscriptFinding]]:
    """Pair each result with the nearest open call of its id, since ids can repeat."""
    groups: list[Group] = []
    faults = []
    waiting: dict[str, list[tuple[Entry, str]]] = {}
    definers: dict[str, Entry] = {}
    rules = transcript.rules
    for entry in transcript.messages:
        if entry.role == "aside":
            continue
        is_linked = entry.answers or entry.calls or entry.defines or entry.refers
        if not (is_linked or entry.continues or entry.role == "tool"):
            groups.append([entry])
            continue
        calls, answers = (
            _unpaired(entry) if entry.calls and entry.answers else (entry.calls, entry.answers)
        )
        after_turn = bool(groups) and groups[-1][-1].role in ("assistant", "tool")
        is_orphan = entry.role == "tool" and not answers and not after_turn
        is_late, is_tied = False, False
        for id in answers:
            if waiting.get(id):
                between = _join_back_to(waiting[id].pop()[0], groups)
                is_tied, is_late = True, is_late or bool(between)
            else:
                is_orphan = True
        for id in entry.refers:
            if id in definers and id not in entry.defines:
                _join_back_to(definers[id], groups)
                is_tied = True
        if entry.role == "user" and answers:
            is_late |= entry.parts[0].kind == "user" and entry.parts[-1].kind == "result"
        if is_orphan and not rules.is_partial:
            faults.append(TranscriptFinding("result_without_call", {"index": entry.index}))
        if is_late and not rules.in_any_order:
            faults.append(TranscriptFinding("late_result", {"index": entry.index}))

        if is_tied or (groups and entry.continues) or (entry.role == "tool" and after_turn):
            groups[-1].append(entry)
        else:
            groups.append([entry])
        for id, name in calls:
            waiting.setdefault(id, []).append((entry, name))
        for id in entry.defines:
            definers[id] = entry
    return groups, faults + (_unanswered(waiting, groups[-1]) if groups else [])
