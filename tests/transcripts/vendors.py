"""The vendors' rules, written again from their documents with none of the library's code."""

from itertools import pairwise


def chat_faults(messages):
    """Every call is answered by the tool messages right after it, and none stands alone."""
    faults, waiting = [], []
    for message in messages:
        if message["role"].lower() == "tool":
            for id in message.get("tool_call_ids") or [message.get("tool_call_id")]:
                if id in waiting:
                    waiting.remove(id)
                else:
                    faults.append(("orphan", id))
        else:
            faults += [("unanswered", id) for id in waiting]
            waiting = [call["id"] for call in message.get("tool_calls") or []]
    return faults + [("unanswered", id) for id in waiting]


def _blocks(message):
    content = message["content"]
    return content if isinstance(content, list) else [{"type": "text", "text": content}]


def anthropic_faults(messages):
    """Each tool_use is answered at the start of the next user message. No text is empty."""
    turns = []
    for message in messages:  # The API joins neighbours of one role.
        if turns and turns[-1][0] == message["role"]:
            turns[-1][1].extend(_blocks(message))
        else:
            turns.append((message["role"], list(_blocks(message))))
    faults = [] if turns and turns[0][0] == "user" else [("start", None)]
    waiting = []
    for _, blocks in turns:
        answers = [block.get("tool_use_id") for block in blocks if block["type"] == "tool_result"]
        leading = [block.get("tool_use_id") for block in blocks[: len(answers)]]
        if sorted(answers) != sorted(waiting) or leading != answers:
            faults.append(("pairing", tuple(answers)))
        faults += [("empty", None) for b in blocks if b["type"] == "text" and not b["text"].strip()]
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
    return faults + [("unanswered", id) for id in waiting]


def anthropic_link_faults(messages, original):
    """Whatever a block names is there, and signed thinking follows nothing that has changed."""
    faults, ran, documents = [], set(), []
    for n, message in enumerate(messages):
        for block in _blocks(message):
            if block["type"] == "server_tool_use":
                ran.add(block["id"])
            named = block.get("caller", {}).get("tool_id")
            named = block["tool_use_id"] if block["type"].endswith("_tool_result") else named
            if named and named not in ran:
                faults.append(("server tool", named))
            if block["type"] == "document":
                documents.append(block["title"])
            for citation in block.get("citations", []) if block["type"] == "text" else ():
                at = citation["document_index"]
                if documents[at : at + 1] != [citation["document_title"]]:
                    faults.append(("citation", at))
            if block["type"].endswith("thinking") and messages[: n + 1] != original[: n + 1]:
                faults.append(("thinking", n))
    roles = [None, *(message["role"] for message in messages), None]
    for a, b in pairwise(roles):
        if (a, b) in (("system", "user"), ("assistant", "system"), (None, "system")):
            faults.append(("system", a))
    return faults


def _next_message_faults(messages, field, calls_in, answers_in):
    """Each message answers exactly the calls of the one before."""
    blocks = [[], *(message[field] for message in messages), []]
    return [
        ("pairing", None)
        for before, after in pairwise(blocks)
        if [*filter(None, map(calls_in, before))] != [*filter(None, map(answers_in, after))]
    ]


def _turn_faults(speakers, original):
    """Speakers take turns, if they did."""

    def repeats(speakers):
        return any(a == b for a, b in pairwise(speakers))

    return [("turns", None)] if repeats(speakers) and not repeats(original) else []


def _by_key(field, call, answer, id):
    return lambda messages: _next_message_faults(
        messages, field, lambda b: b.get(call, {}).get(id), lambda b: b.get(answer, {}).get(id)
    )


def _by_type(field, type, call, answer, id):
    return lambda messages: _next_message_faults(
        messages, field, lambda b: b[type] == call and b[id], lambda b: b[type] == answer and b[id]
    )


def responses_faults(items, original):
    """Calls and outputs pair on call_id, and reasoning stays with the item after it."""

    def ids(type):
        return sorted(item["call_id"] for item in items if item.get("type") == type)

    def pairs(items):
        return {
            (item["id"], after.get("id"))
            for item, after in zip(items, [*items[1:], {}], strict=True)
            if item.get("type") == "reasoning"
        }

    present = {item.get("id") for item in items} - {None}
    faults = [("reasoning", pair) for pair in pairs(original) - pairs(items) if present & {*pair}]
    return faults + (
        [("pairing", None)] if ids("function_call") != ids("function_call_output") else []
    )


def _langchain_faults(messages):
    fields = [each.get("kwargs") or each.get("data") or each for each in messages]
    return chat_faults([f | {"role": "tool" if "tool_call_id" in f else "other"} for f in fields])


def _claude_code_faults(lines):
    spoken = [line for line in lines if "message" in line]
    parents = [None, *(line["uuid"] for line in spoken[:-1])]
    broken = [("link", None)] if [line["parentUuid"] for line in spoken] != parents else []
    return broken + anthropic_faults([line["message"] for line in spoken])


def _sharegpt_faults(turns):
    speakers = [turn["from"] for turn in turns]
    pairs = zip([None, *speakers], [*speakers, None], strict=True)
    return [("pairing", None) for a, b in pairs if (a == "function_call") != (b == "observation")]


def messages_of(data):
    if isinstance(data, list):
        return data
    names = "messages", "history", "input", "conversations", "contents", "chat_messages"
    return next(data[name] for name in names if name in data)


def _side(message):
    speaker = message.get("role") or message["from"]
    return speaker in ("user", "human", "observation")


def _items(lines):
    return [line["payload"] for line in lines if line["type"] == "response_item"]


_CHECKS = {
    "claude-code": _claude_code_faults,
    "anthropic": anthropic_faults,
    "langchain": _langchain_faults,
    "sharegpt": _sharegpt_faults,
    "gemini": _by_key("parts", "functionCall", "functionResponse", "name"),
    "bedrock-converse": _by_key("content", "toolUse", "toolResult", "toolUseId"),
    "ai-sdk": _by_type("content", "type", "tool-call", "tool-result", "toolCallId"),
    "opentelemetry": _by_type("parts", "type", "tool_call", "tool_call_response", "id"),
    "pydantic-ai": _by_type("parts", "part_kind", "tool-call", "tool-return", "tool_call_id"),
    "openai-chat": chat_faults,
    "swe-agent": chat_faults,
}


def faults(format, data, original):
    """Where a message holds its own results, there is nothing to pair."""
    messages, before = messages_of(data), messages_of(original)
    if format == "openai-responses":
        return responses_faults(messages, before)
    if format == "codex":
        return responses_faults(_items(messages), _items(before))
    found = _CHECKS[format](messages) if format in _CHECKS else []
    if format in ("sharegpt", "gemini", "bedrock-converse"):
        found += _turn_faults([*map(_side, messages)], [*map(_side, before)])
    return found
