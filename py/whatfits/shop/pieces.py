"""The agent's code as the learner reads it, in the pieces that agents differ by.

It is text, because the page shows it and a browser's copy of this package has no source.
"""

SEND_EVERYTHING = '''\
def fit(messages):
    """Decide what the model sees: everything."""
    return messages
'''

DROPPING = '''\
from whatfits import count_by_script


def size(messages):
    """Estimate a prompt. The model's own template adds about 120."""
    texts = [m.get("tool_calls") or m["content"] for m in messages]
    return count_by_script(str([texts, TOOLS])) + 120


def drop_oldest(messages):
    """Keep the system prompt, and the newest turns that fit."""
    starts = [n for n, m in enumerate(messages) if m["role"] == "user"]
    for start in starts:
        kept = [messages[0], *messages[start:]]
        if size(kept) <= WINDOW:
            break
    return kept
'''

DROP_OLDEST = '''\
def fit(messages):
    """Decide what the model sees."""
    return drop_oldest(messages)
'''

SHORTEN = '''\
from whatfits import keep_identifiers


def fit(messages):
    """Decide what the model sees: old results keep only their ids."""
    kept = list(messages)
    for n, message in enumerate(messages[:-1]):
        if message["role"] == "tool" and size(kept) > WINDOW:
            ids = keep_identifiers(message["content"])
            kept[n] = {**message, "content": ids}
    return drop_oldest(kept)
'''

NO_GUARD = '''\
def guard(name, arguments, history):
    """Give a reason to refuse this call, or None to allow it."""
    return None
'''

GUARD = '''\
def guard(name, arguments, history):
    """Give a reason to refuse this call, or None to allow it."""
    said = [m["content"] for m in history if m["role"] == "user"]
    if name == "cancel_order" and "cancel" not in said[-1].lower():
        return "Refused: the customer did not ask to cancel."
    return None
'''

LOOP = '''\
def run_tool(call, history):
    """Carry out one call. A mistake goes back to the model."""
    name = call["function"]["name"]
    try:
        arguments = json.loads(call["function"]["arguments"])
    except ValueError:
        return "Error: the arguments are not valid JSON."
    refusal = guard(name, arguments, history)
    return refusal or shop.use(name, arguments)


def respond(history):
    """Answer the customer, in at most four calls to the model."""
    for step in range(4):
        messages = [{"role": "system", "content": SYSTEM}, *history]
        reply = chat(fit(messages), TOOLS)
        history.append(reply)
        if not reply.get("tool_calls"):
            return
        for call in reply["tool_calls"]:
            result = {"role": "tool", "tool_call_id": call["id"]}
            result["content"] = run_tool(call, history)
            history.append(result)
    history.append({"role": "assistant", "content": "I am stuck."})
'''
