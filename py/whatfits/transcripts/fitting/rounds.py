"""Which messages stay or go together, and which may not go at all."""

from collections.abc import Collection
from dataclasses import dataclass

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.errors import TranscriptError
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


def group_messages(transcript: Transcript) -> tuple[list[Group], list[TranscriptFinding]]:
    """Pair each result with the nearest open call of its id, since ids can repeat."""
    groups: list[Group] = []
    faults = []
    waiting: dict[str, list[tuple[Entry, str]]] = {}
    pairing = transcript.pairing
    for entry in transcript.messages:
        if entry.role == "aside":
            continue
        if not (entry.answers or entry.calls or entry.continues or entry.role == "tool"):
            groups.append([entry])
            continue
        after_turn = bool(groups) and groups[-1][-1].role in ("assistant", "tool")
        is_orphan = entry.role == "tool" and not entry.answers and not after_turn
        is_late, is_answer = False, False
        for id in entry.answers:
            if waiting.get(id):
                between = _join_back_to(waiting[id].pop()[0], groups)
                is_answer, is_late = True, is_late or bool(between)
            else:
                is_orphan = True
        if entry.role == "user" and entry.answers:
            is_late |= entry.parts[0].kind == "user" and entry.parts[-1].kind == "result"
        if is_orphan and not pairing.is_partial:
            faults.append(TranscriptFinding("result_without_call", {"index": entry.index}))
        if is_late and not pairing.in_any_order:
            faults.append(TranscriptFinding("late_result", {"index": entry.index}))

        if is_answer or (groups and entry.continues) or (entry.role == "tool" and after_turn):
            groups[-1].append(entry)
        else:
            groups.append([entry])
        for id, name in entry.calls:
            waiting.setdefault(id, []).append((entry, name))
    for calls in waiting.values():
        for entry, name in calls:
            values = {"index": entry.index, "name": excerpt(name)}
            faults.append(TranscriptFinding("call_without_result", values))
    return groups, faults


@dataclass(frozen=True)
class Standing:
    required: dict[Entry, str]
    """What goes back exactly as it came, and why. Results inside a user's message may be cut."""
    held: dict[Entry, tuple[str, str]]
    """What stays, but may be cut: the cause, and the key of the message that it stays with."""
    rounds: list[list[Entry]]
    """The rest, oldest first. A round is a model's turn and whatever answers it, so dropping one
    leaves the roles alternating."""


def _is_tool_round(group: Group) -> bool:
    return any(entry.calls or entry.answers or entry.role == "tool" for entry in group)


def decide_standing(
    transcript: Transcript, groups: list[Group], pins: Collection[int] = ()
) -> Standing:
    messages = transcript.messages
    required = {
        entry: "tools" if entry.role == "tools" else "instructions"
        for entry in transcript.entries
        if entry.role in ("system", "tools")
    }
    users = [entry for entry in transcript.entries if entry.role == "user"]
    users = [entry for entry in users if entry.may_be_task] or users
    # A role that we do not know may be the user's, misspelt.
    unknown = [entry for entry in messages if entry.role == "other"]
    perhaps_users = unknown and sorted([*unknown, *users], key=lambda entry: entry.index or 0)
    for speakers in filter(None, (perhaps_users, users)):
        required |= {speakers[-1]: "latest_user", speakers[0]: "first_task"}
    for index in pins:
        if type(index) is not int or not 0 <= index < len(messages):
            raise TranscriptError("no_such_message", index=excerpt(repr(index)))
        if messages[index].role != "aside":
            required.setdefault(messages[index], "pinned")

    latest = next(filter(_is_tool_round, reversed(groups)), None)
    if latest is None and not users and groups:
        latest = groups[-1]  # A request with nothing in it would be refused.
    held: dict[Entry, tuple[str, str]] = {}
    rounds: list[list[Entry]] = [[]]
    for group in groups:
        if group[0].role == "assistant" or (rounds[-1][:1] and rounds[-1][0].role != "assistant"):
            rounds.append([])
        if group is latest:
            held |= {entry: ("latest_round", "") for entry in group if entry not in required}
        elif required.keys().isdisjoint(group):
            rounds[-1] += group
        else:
            anchor = next(entry for entry in group if entry in required)
            held |= {entry: ("partner", anchor.key) for entry in group if entry not in required}
    return Standing(required, held, [each for each in rounds if each])
