"""Decide what each message is to a cut: what must stay, and in which order the rest gives way."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain

from whatfits.transcripts.fitting.groups import Group
from whatfits.transcripts.model import Entry, Part, Transcript


@dataclass
class CutPlan:
    required: dict[Entry, str]
    """What goes back as it came, and why. Only a result inside a user's message may shrink."""
    latest: Group
    """The latest round. It stays, and is cut only if it does not fit by itself."""
    is_finished: bool
    """The user has spoken since the latest round, so it may go if it has to."""
    protected: set[Part]
    """What does not shrink with the old rounds, although its kind would."""
    binds_thinking: bool
    """Signed thinking is refused after any change before it."""
    partners: dict[Entry, Entry] = field(default_factory=dict)
    """Each message that stays because it belongs with a required one, and that message."""
    user_turns: list[Group] = field(default_factory=list)
    """The user's other messages, each with what cannot be parted from it. They go last."""
    answered: Group = field(default_factory=list)
    """The reply that the user's latest message answers."""
    rounds: list[Group] = field(default_factory=list)
    """The rest, oldest first. A round is a model's turn and whatever answers it."""

    def staying(self) -> list[Entry]:
        """Everything but the rounds, once each."""
        turns = chain(*self.user_turns, self.answered)
        return [*dict.fromkeys(chain(self.required, self.partners, self.latest, turns))]


def _results_of(tools: Collection[str], messages: Iterable[Entry]) -> dict[Entry, list[Part]]:
    """Find the results that these tools gave. Ids can repeat, so the latest call counts."""
    names: dict[str, str] = {}
    found: dict[Entry, list[Part]] = {}
    for entry in messages if tools else ():
        names |= entry.calls
        starts = entry.answer_starts if len(entry.answers) > 1 else (0,)
        for id, start, end in zip(entry.answers, starts, (*starts[1:], None), strict=False):
            if names.get(id) in tools:
                found.setdefault(entry, []).extend(entry.parts[start:end])
    return found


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
    perhaps_users = unknown and sorted([*unknown, *users], key=position)
    for speakers in filter(None, (perhaps_users, users)):
        required |= {speakers[-1]: "latest_user", speakers[0]: "first_task"}
    for entry in entries if pins else ():
        if entry.index in pins:
            required.setdefault(entry, "pinned")
    return required


def position(entry: Entry) -> int:
    """A field of the request, such as `tools`, comes before every message."""
    return -1 if entry.index is None else entry.index


def _answered_reply(groups: list[Group], asked_at: int) -> list[Entry]:
    """The last turn in which the model said something before the message at `asked_at`."""
    for group in reversed(groups):
        if position(group[0]) < asked_at:
            replies = [e for e in group if any(p.kind == "reply" and p.text for p in e.parts)]
            if replies:
                return replies
    return []


def _in_rounds(groups: list[Group], *, alternates: bool) -> list[list[Group]]:
    """Where speakers must take turns, a round is one group, since half of it cannot go alone."""
    rounds: list[list[Group]] = []
    for group in groups:
        if group[0].role == "assistant" or not rounds:
            rounds.append([])
        rounds[-1].append(group)
    # What comes before the model's first turn has no round, and each message goes by itself.
    if rounds and rounds[0][0][0].role != "assistant":
        rounds[:1] = [[group] for group in rounds[0]]
    if alternates:
        return [[[each for each in chain(*round) if each.role != "system"]] for round in rounds]
    return rounds


def make_plan(
    transcript: Transcript,
    groups: list[Group],
    pins: Collection[int],
    keep_tools: Collection[str],
    *,
    holds_finished_round: bool,
) -> CutPlan:
    entries = [*transcript.header, *chain(*groups)]
    required = _required(entries, pins)
    spoke_at = max((position(each) for each in required if each.role == "user"), default=-1)
    latest = next(filter(_is_tool_round, reversed(groups)), [])
    is_finished = bool(latest) and position(latest[-1]) < spoke_at
    if is_finished and not holds_finished_round:
        latest, is_finished = [], False
    if not latest and groups and not any(entry.role == "user" for entry in required):
        latest = groups[-1]  # A request with nothing in it would be refused.

    replies = _answered_reply(groups, spoke_at)
    users = {each for each in entries if each.role == "user" and each.may_be_task}
    plan = CutPlan(required, latest, is_finished, set(), transcript.rules.binds_thinking)
    plan.protected.update(p for each in replies for p in each.parts if p.kind == "reply")
    plan.protected.update(p for each in users for p in each.parts if p.is_upload)
    anchors = set(required)
    for entry, results in _results_of(keep_tools, entries).items():
        anchors.add(entry)
        plan.protected.update(results)

    held = anchors.union(latest)
    for round in _in_rounds(groups, alternates=transcript.rules.alternates):
        rest: Group = []
        for group in round:
            if not held.isdisjoint(group):
                anchor = next((each for each in group if each in anchors), None) or latest[0]
                plan.partners |= {each: anchor for each in group if each not in required}
            elif not users.isdisjoint(group):
                plan.user_turns.append(group)
            elif replies and replies[0] in group:
                plan.answered = group
            else:
                rest += group
        if rest:
            plan.rounds.append(rest)
    return plan
