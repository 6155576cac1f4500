"""Which messages stay or go together, and which may not go at all."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from itertools import chain

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.model import Entry, Transcript, TranscriptFinding

Group = list[Entry]
"""A model's turn with the results of its calls, or any other message by itself."""


def _join_back_to(call: Entry, groups: list[Group]) -> list[Entry]:
    """Make one group of everything since `call`. Returns what had to be taken in."""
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


def _open_ends(entry: Entry) -> tuple[list[tuple[str, str]], list[str]]:
    """Its calls and its answers, but for those that pair up inside it."""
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
            _open_ends(entry) if entry.calls and entry.answers else (entry.calls, entry.answers)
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


@dataclass(frozen=True)
class Standing:
    required: dict[Entry, str]
    """What goes back exactly as it came, and why. Results inside a user's message may be cut."""
    held: dict[Entry, tuple[str, str]]
    """What stays, but may be cut: the cause, and the key of the message that it stays with."""
    rounds: list[list[Entry]]
    """The rest, oldest first. A round is a model's turn and whatever answers it, so dropping one
    leaves the roles alternating."""
    relaxed: "Callable[[], Standing] | None"
    """If the user has spoken since the latest round: the standing in which that may go too."""


def _is_tool_round(group: Group) -> bool:
    return any(each.calls or each.answers or each.defines or each.role == "tool" for each in group)


def _required(entries: list[Entry], pins: Collection[int]) -> dict[Entry, str]:
    required = {
        entry: entry.required_as or ("tools" if entry.role == "tools" else "instructions")
        for entry in entries
        if entry.required_as or entry.role in ("system", "tools")
    }
    users = [entry for entry in entries if entry.role == "user"]
    users = [entry for entry in users if entry.may_be_task] or users
    # A role that we do not know may be the user's, misspelt.
    unknown = [entry for entry in entries if entry.role == "other"]
    perhaps_users = unknown and sorted([*unknown, *users], key=lambda entry: entry.index or 0)
    for speakers in filter(None, (perhaps_users, users)):
        required |= {speakers[-1]: "latest_user", speakers[0]: "first_task"}
    for entry in entries if pins else ():
        if entry.index in pins:
            required.setdefault(entry, "pinned")
    return required


def _in_rounds(groups: list[Group]) -> list[list[Group]]:
    rounds: list[list[Group]] = []
    for group in groups:
        if group[0].role == "assistant" or not rounds or rounds[-1][0][0].role != "assistant":
            rounds.append([])
        rounds[-1].append(group)
    return rounds


def decide_standing(
    transcript: Transcript,
    groups: list[Group],
    pins: Collection[int] = (),
    *,
    holds_latest: bool = True,
) -> Standing:
    required = _required([*transcript.header, *chain(*groups)], pins)
    latest = next(filter(_is_tool_round, reversed(groups)), None) if holds_latest else None
    spoke_at = max((each.index or 0 for each in required if each.role == "user"), default=0)
    is_over = latest and (latest[-1].index or 0) < spoke_at
    relaxed = partial(decide_standing, transcript, groups, pins, holds_latest=False)
    if latest is None and groups and not any(entry.role == "user" for entry in required):
        latest = groups[-1]  # A request with nothing in it would be refused.
    held: dict[Entry, tuple[str, str]] = {}
    for entry in latest or ():
        held[entry] = "latest_round", ""
    rounds = []
    for round in _in_rounds(groups):
        if transcript.rules.alternates:  # Half of a round would put one speaker twice in a row.
            round = [[entry for group in round for entry in group if entry.role != "system"]]
        rest = []
        for group in round:
            if required.keys().isdisjoint(group) and held.keys().isdisjoint(group):
                rest += group
            else:
                anchor = next(entry for entry in group if entry in required or entry in held)
                held |= {entry: ("partner", anchor.key) for entry in group if entry not in held}
        if rest:
            rounds.append(rest)
    held = {entry: why for entry, why in held.items() if entry not in required}
    return Standing(required, held, rounds, relaxed if is_over else None)
