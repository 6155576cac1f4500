"""The measure "ids that survive", on OpenAI chat messages. It uses none of the library's code."""

import json

LEAST_TEXT = 4000


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


def _arguments(message):
    return [call["function"]["arguments"] for call in message.get("tool_calls") or []]


def text_of(messages):
    spoken = (each for each in messages if each["role"] not in ("system", "developer"))
    return "\n".join(strings([[each.get("content"), _arguments(each)] for each in spoken]))


def parsed(arguments):
    try:
        return json.loads(arguments)
    except (TypeError, ValueError):
        return arguments


def turns(messages):
    """For each call that needs an id from a long enough past: that past, and the ids."""
    for n, message in enumerate(messages):
        if message.get("tool_calls") and len(text := text_of(messages[:n])) >= LEAST_TEXT:
            needed = {
                each
                for each in strings([*map(parsed, _arguments(message))])
                if 4 <= len(each) <= 40 and any(map(str.isdigit, each)) and each in text
            }
            if needed:
                yield messages[:n], needed


def budget(messages, share, size):
    """The system prompt's cost and a share of the rest, by the trimmer's own count."""
    system = size([each for each in messages if each["role"] in ("system", "developer")])
    return system + int(share * (size(messages) - system))
