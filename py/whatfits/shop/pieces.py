"""The agent's code as the learner reads it, in pieces. Each piece is one function.

It is text, because the page shows it and a browser's copy of this package has no source.
"""

SEND_EVERYTHING = '''\
def fit(messages):
    """Decide what the model sees: everything."""
    return messages
'''

DROP_OLDEST = '''\
from whatfits import count_by_script


def fit(messages):
    """Decide what the model sees: the newest turns that fit."""
    starts = [n for n, m in enumerate(messages) if m["role"] == "user"]
    for start in starts:
        kept = [messages[0], *messages[start:]]
        if count_by_script(json.dumps([kept, TOOLS])) <= WINDOW:
            break
    return kept
'''

SHORTEN = '''\
from whatfits import fit_transcript


def fit(messages):
    """Decide what the model sees: old results keep only their ids."""
    request = {"messages": messages, "tools": TOOLS}
    return fit_transcript(request, WINDOW - 100, stable=False).data["messages"]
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
