"""Two measures on coding runs, whose commands are in bash blocks. They use none of the library.

`trim` is a function from chat messages and a budget to chat messages, and `size` is its count.
"""

import json
import re
from itertools import takewhile

from tests.benchmarks.surviving_ids import parsed, strings

LEAST_HISTORY = 4000
READ_PRICE, WRITE_PRICE = 0.1, 1.25
_COMMAND = re.compile(r"```bash\n(.*?)\n?```", re.DOTALL)
_PATH = r"(?:[\w.-]+/)+[\w.-]*\w|\b[\w-]+\.(?:py|txt|rst|cfg|toml|ini|md|json|ya?ml)\b"
_NAME = r"\b(?=\w{5})(?:\w*[A-Za-z0-9]_\w+|_+[A-Za-z]\w+|[A-Za-z]*[a-z][A-Z]\w*)\b"
_SED = r"""\bsed\b[^|;&\n]*?['" ](\d{2,})(?:,(\d+))?[a-z,]"""


def is_coding_run(messages):
    return sum(bool(_COMMAND.search(str(each.get("content")))) for each in messages) > 3


def as_tool_calls(messages):
    """Each command becomes a call, and the user's message after it the result."""
    rewritten = []
    for n, message in enumerate(messages):
        command = message["role"] == "assistant" and _COMMAND.search(message["content"])
        if command:
            tool = {"name": "bash", "arguments": json.dumps({"command": command[1]})}
            call = {"id": f"call_{n}", "type": "function", "function": tool}
            thought = _COMMAND.sub("", message["content"], count=1).strip()
            message = {"role": "assistant", "content": thought, "tool_calls": [call]}
        elif rewritten and (calls := rewritten[-1].get("tool_calls")):
            message = {
                "role": "tool",
                "tool_call_id": calls[0]["id"],
                "content": message["content"],
            }
        rewritten.append(message)
    return rewritten


def _arguments(message):
    return [parsed(call["function"]["arguments"]) for call in message.get("tool_calls") or []]


def text_of(messages):
    return "\n".join(strings([[each.get("content"), _arguments(each)] for each in messages]))


def holds(text, value):
    """A line number must stand alone: 42 is not in 1,427."""
    return value in text and not (value.isdigit() and not re.search(rf"\b{value}\b", text))


def needs(messages, n):
    """What the command of message `n` repeats from rounds before the latest."""
    logged = _COMMAND.findall(messages[n]["content"] or "")[:1]
    command = "\n".join(strings(_arguments(messages[n]) or logged))
    numbers = [each for pair in re.findall(_SED, command) for each in pair if each]
    values = {*re.findall(_PATH, command), *re.findall(_NAME, command), *numbers}
    older, at_hand = text_of(messages[2 : n - 2]), text_of([*messages[:2], *messages[n - 2 : n]])
    return {each for each in values if holds(older, each) and not holds(at_hand, each)}


def _calls(messages):
    return [n for n, each in enumerate(messages) if each["role"] == "assistant"]


def turns(messages, size):
    """Each long enough past, and the values that the command after it needs."""
    for n in _calls(messages)[2:]:
        history = size(messages[2:n])
        is_long = history >= LEAST_HISTORY and size(messages[n - 2 : n]) <= history / 5
        if is_long and (needed := needs(messages, n)):
            yield messages[:n], needed


def budget(past, share, size):
    opening = size(past[:2])
    return opening + int(share * (size(past) - opening))


def lost(kept, needed):
    text = text_of(kept)
    return {each for each in needed if not holds(text, each)}


def loop(messages, window, trim, size):
    """From the first overflow on: each call's tokens, those read from the cache, and if it passed.

    The last is None for a call that needs no value.
    """
    previous = []
    for n in _calls(messages):
        sent = trim(messages[:n], window)
        if size(messages[:n]) > window:
            same = takewhile(lambda pair: pair[0] == pair[1], zip(previous, sent, strict=False))
            cached, needed = [message for message, _ in same], needs(messages, n)
            yield size(sent), size(cached), not lost(sent, needed) if needed else None
        previous = sent


def bill(calls):
    return sum(READ_PRICE * cached + WRITE_PRICE * (tokens - cached) for tokens, cached, _ in calls)
