"""A cut that stays put: replay the conversation's calls, and cut only when one overflows.

What a call is sent depends only on what came before it, so the replay repeats every earlier cut
exactly, and nothing has to be stored. A cut looks only at what the last one left, which fits the
window, so the time grows no faster than the history.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from whatfits.transcripts.fitting.counting import REPLY_TOKENS, Calibration
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fit_request import CutResult, Depth, fit_request
from whatfits.transcripts.fitting.groups import Group
from whatfits.transcripts.fitting.plan import CutPlan
from whatfits.transcripts.fitting.shorten_history import shorten_history
from whatfits.transcripts.model import Entry, Transcript

DEEP = Depth(most=0.75, after_shortening=0.2, after_dropping=0.4, for_user=0.75)
"""Old rounds shrink to a fifth of the room, so that the next cut is far off. Dropping changes the
request's very start, so it waits until they fill three quarters even then, and then goes deep."""


class StableCall(NamedTuple):
    sent: list[Entry]
    """The messages. The list changes when the next call is asked for."""
    size: int
    """The cost of the fields and the messages."""
    was_cut: bool
    shortfall: int
    calibration: Calibration


def _in_groups(sent: list[Entry], numbers: dict[Entry, int]) -> list[Group]:
    groups: dict[int, Group] = {}
    for entry in sent:
        groups.setdefault(numbers[entry], []).append(entry)
    return [*groups.values()]


def _cut(draft: Draft, plan: CutPlan, room: int) -> CutResult:
    result = fit_request(draft, plan, room, DEEP, lambda: plan)
    if result.shortfall:  # This call cannot have been made so, but a later one can.
        shorten_history(draft, plan, {}, DEEP.targets(room, room), cuts_latest=True)
    return result


def stable_calls(
    draft: Draft,
    transcript: Transcript,
    groups: list[Group],
    recorded: Mapping[Entry, int],
    usable: int,
    plan_for: Callable[[list[Group]], CutPlan],
) -> Iterator[StableCall]:
    """Yield a call before each of the model's turns, and one at the end. `draft` changes with them.

    `recorded` has the vendor's count of some calls, which corrects the calls that follow them.
    """
    calibration = Calibration(counts_unseen=not transcript.is_log)
    numbers = {entry: n for n, group in enumerate(groups) for entry in group}
    sent: list[Entry] = []
    size = uncut = REPLY_TOKENS + draft.total(transcript.header)
    for entry in [*numbers, None]:
        if entry is None or entry.starts_a_turn:
            room, shortfall, waived = calibration.room(usable), 0, 0
            if is_over := size > room:
                plan = plan_for(_in_groups(sent, numbers))
                _, shortfall, waived = _cut(draft, plan, room - REPLY_TOKENS)
                sent = [each for each in sent if each not in draft.dropped]
                size = REPLY_TOKENS + draft.total(transcript.header) + draft.total(sent)
            draft.correction = calibration.predict(size - waived) - size
            yield StableCall(sent, size - REPLY_TOKENS, is_over, shortfall, calibration)
        if entry is None:
            return
        if theirs := recorded.get(entry):
            # The history may come from a loop that never cut. Its thinking is then signed over
            # text that we have changed.
            was_uncut = theirs**2 > calibration.predict(size) * calibration.predict(uncut)
            calibration.learn(uncut if was_uncut else size, theirs)
            if was_uncut and size < uncut and transcript.rules.binds_thinking:
                draft.remove_thinking([entry])
        if entry.signed and entry.index not in draft.pins:
            draft.signed_as_sent.add(entry)
        sent.append(entry)
        size += draft.total([entry])
        uncut += entry.cost
