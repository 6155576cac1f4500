"""Compare what a call sent with the chat that it came from, and one run with another."""

from typing import Literal, NamedTuple

from whatfits.shop.playing import ChatRun, Message, ModelCall


class Fate(NamedTuple):
    sent: Literal["whole", "shortened", "no"]
    position: int | None
    """Where the message is in what was sent."""


def _ids(message: Message) -> object:
    calls = [call.get("id") for call in message.get("tool_calls") or []]
    return message.get("role"), message.get("tool_call_id"), calls


def fates(call: ModelCall) -> list[Fate]:
    """What became of each message of the call's history.

    Equal messages are paired first, from the newest back. Between two such pairs, a message with
    the same role and ids counts as shortened. Whatever else was sent is the agent's own addition.
    """
    history, sent = call["history"], call["sent"]
    found = [Fate("no", None)] * len(history)
    end = len(sent)
    for n in reversed(range(len(history))):
        position = next((p for p in reversed(range(end)) if sent[p] == history[n]), None)
        if position is not None:
            found[n], end = Fate("whole", position), position
    whole = {fate.position for fate in found}
    end = len(sent)
    for n in reversed(range(len(history))):
        if (position := found[n].position) is not None:
            end = position
            continue
        for position in reversed(range(end)):
            if position in whole:
                break
            if _ids(sent[position]) == _ids(history[n]):
                found[n], end = Fate("shortened", position), position
                break
    return found


def _action(call: ModelCall) -> object:
    if call["reply"] is None:
        return None
    calls = [each["function"] for each in call["reply"].get("tool_calls") or []]
    return calls, [result.get("content") for result in call["results"]]


def parting(one: ChatRun, other: ChatRun) -> int | None:
    """The first call, from 0, whose tool calls or results differ. Wording does not count."""
    pairs = enumerate(zip(one["calls"], other["calls"], strict=False))
    return next((n for n, (a, b) in pairs if _action(a) != _action(b)), None)
