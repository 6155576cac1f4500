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
    """Decide what the model sees: drop the oldest turns until the rest fits."""
    starts = [n for n, message in enumerate(messages) if message["role"] == "user"]
    for start in starts:
        kept = [messages[0], *messages[start:]]
        if count_by_script(json.dumps([kept, TOOLS])) <= WINDOW:
            break
    return kept
'''

SHORTEN = '''\
from whatfits import fit_transcript


def fit(messages):
    """Decide what the model sees: shorten old results, and keep their ids."""
    request = {"messages": messages, "tools": TOOLS}
    return fit_transcript(request, WINDOW - 100, stable=False).data["messages"]
'''

NO_GUARD = '''\
def guard(name, history):
    """Return a reason to refuse a call of this tool, or None to allow it."""
    return None
'''

GUARD = '''\
def guard(name, history):
    """Return a reason to refuse a call of this tool, or None to allow it."""
    said = [message["content"] for message in history if message["role"] == "user"]
    if name == "cancel_order" and "cancel" not in said[-1].lower():
        return "Refused: the customer did not ask to cancel."
    return None
'''

LOOP = '''\
def run_tool(call, history):
    """Carry out one call. A mistake goes back to the model as the call's result."""
    name = call["function"]["name"]
    try:
        arguments = json.loads(call["function"]["arguments"])
    except ValueError:
        return "Error: the arguments are not valid JSON."
    return guard(name, history) or shop.use(name, arguments)


def respond(history):
    """Answer the customer's last message, with at most four calls to the model."""
    for step in range(4):
        messages = [{"role": "system", "content": SYSTEM}, *history]
        reply = chat(fit(messages), TOOLS)
        history.append(reply)
        if not reply.get("tool_calls"):
            return
        for call in reply["tool_calls"]:
            result = run_tool(call, history)
            history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    history.append({"role": "assistant", "content": "Sorry, I could not do that."})
'''
