"""One conversation, written in each vendor's shape.

A script is a list of ("user", text), ("reply", text) and ("tools", [(id, arguments, result), ...]).
"""

import json
import re
from functools import partial

from whatfits import fit_transcript

SYSTEM = "You look after orders. Be brief."
SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}}
FILLER = "The parcel moved on to the next depot without any trouble at all. "

MARK = r"\[shortened by \d+ tokens[^]]*\]"
fit_once = partial(fit_transcript, stable=False)


def without_sizes(text):
    """How much went is tested once, so that other tests need not follow the counter."""
    return re.sub(r" by \d+ tokens", "", text)


def size(data, **options):
    return fit_once(data, 10**9, **options).used_tokens


def shop(orders=6, filler=12):
    script = [("user", "Check my orders. I am customer C-90817.")]
    for n in range(orders):
        order = f"ORD-{4400 + n}"
        result = f"{FILLER * filler} {order} weighs 1{n}.5 kg, see /depot/{order}.pdf {FILLER}"
        script += [
            ("tools", [(f"call_{n}", {"order": order}, result)]),
            ("reply", f"{order} is on its way. {FILLER * (filler // 4)}"),
            ("user", f"Thank you. What about number {n + 1}?"),
        ]
    return script


def _each(script, user, reply, tools):
    write = {"user": user, "reply": reply, "tools": tools}
    return [record for n, (kind, value) in enumerate(script) for record in write[kind](n, value)]


def _plain(role):
    return lambda _, text: [{"role": role, "content": text}]


def chat(script):
    def tools(_, calls):
        made = [
            {"id": id, "type": "function", "function": {"name": "find", "arguments": json.dumps(a)}}
            for id, a, _ in calls
        ]
        results = [{"role": "tool", "tool_call_id": id, "content": text} for id, _, text in calls]
        return [{"role": "assistant", "content": None, "tool_calls": made}, *results]

    system = {"role": "system", "content": SYSTEM}
    return [system, *_each(script, _plain("user"), _plain("assistant"), tools)]


def chat_body(script):
    tool = {"type": "function", "function": {"name": "find", "parameters": SCHEMA}}
    return {"model": "m", "messages": chat(script), "tools": [tool], "x-trace": {"a": [1]}}


def swe_agent(script):
    history = [message | {"agent": "main"} for message in chat(script)]
    for message in history:
        if "tool_call_id" in message:
            message["tool_call_ids"] = [message.pop("tool_call_id")]
    return {"history": history, "environment": "main"}


def anthropic(script):
    def tools(_, calls):
        made = [{"type": "tool_use", "id": id, "name": "find", "input": a} for id, a, _ in calls]
        results = [{"type": "tool_result", "tool_use_id": id, "content": r} for id, _, r in calls]
        return [{"role": "assistant", "content": made}, {"role": "user", "content": results}]

    messages = _each(script, _plain("user"), _plain("assistant"), tools)
    return {"system": SYSTEM, "messages": messages, "max_tokens": 100}


def claude_code(script):
    """A line for each block, and each line linked to the one before."""
    lines = [{"type": "summary", "summary": "Orders", "leafUuid": "u1"}]
    for n, message in enumerate(anthropic(script)["messages"]):
        content = message["content"]
        for piece in [[block] for block in content] if isinstance(content, list) else [content]:
            links = {"uuid": f"u{len(lines)}", "parentUuid": lines[-1].get("uuid")}
            inner = {"id": f"msg_{n}", "role": message["role"], "content": piece}
            lines.append({"type": message["role"], "message": inner, **links})
    return lines


def responses(script):
    def reasoning(n):
        return {"type": "reasoning", "id": f"rs_{n}", "summary": []}

    def reply(n, text):
        content = [{"type": "output_text", "text": text}]
        return [
            reasoning(n),
            {"type": "message", "id": f"m{n}", "role": "assistant", "content": content},
        ]

    def tools(n, calls):
        made = [
            {"type": "function_call", "id": f"fc_{n}_{k}", "call_id": id, "name": "find"}
            | {"arguments": json.dumps(arguments)}
            for k, (id, arguments, _) in enumerate(calls)
        ]
        results = [{"type": "function_call_output", "call_id": i, "output": r} for i, _, r in calls]
        return [reasoning(n), *made, *results]

    return {"instructions": SYSTEM, "input": _each(script, _plain("user"), reply, tools)}


def langchain(script):
    types = {"system": "system", "user": "human", "assistant": "ai", "tool": "tool"}
    messages = []
    for message in chat(script):
        calls = message.pop("tool_calls", [])
        message |= {"type": types[message.pop("role")], "content": message["content"] or ""}
        if calls:
            message["additional_kwargs"] = {"tool_calls": calls}
            message["tool_calls"] = [
                {"id": c["id"], "name": "find", "args": json.loads(c["function"]["arguments"])}
                for c in calls
            ]
        messages.append(message)
    return messages


def langchain_data(script):
    return [{"type": message["type"], "data": message} for message in langchain(script)]


def langchain_constructor(script):
    names = {"system": "System", "human": "Human", "ai": "AI", "tool": "Tool"}
    return [
        {"lc": 1, "type": "constructor", "kwargs": message}
        | {"id": ["langchain", "schema", "messages", names[message.pop("type")] + "Message"]}
        for message in langchain(script)
    ]


def sharegpt(script):
    def said(speaker):
        return lambda _, text: [{"from": speaker, "value": text}]

    def tools(_, calls):
        made = json.dumps([{"name": "find", "arguments": a} for _, a, _ in calls])
        result = "\n".join(result for *_, result in calls)
        return [{"from": "function_call", "value": made}, {"from": "observation", "value": result}]

    return {"system": SYSTEM, "conversations": _each(script, said("human"), said("gpt"), tools)}


def _in_blocks(script, field, text, call, result, roles=("user", "assistant", "user")):
    """For the formats that differ only in how a block is spelt."""

    def said(role):
        return lambda _, words: [{"role": role, field: [text(words)]}]

    def tools(_, calls):
        return [
            {"role": roles[1], field: [call(id, arguments) for id, arguments, _ in calls]},
            {"role": roles[2], field: [result(id, words) for id, _, words in calls]},
        ]

    return _each(script, said(roles[0]), said(roles[1]), tools)


def gemini(script):
    contents = _in_blocks(
        script,
        "parts",
        lambda text: {"text": text},
        lambda _, args: {"functionCall": {"name": "find", "args": args}},
        lambda _, text: {"functionResponse": {"name": "find", "response": {"a": text, "n": None}}},
        ("user", "model", "user"),
    )
    return {"systemInstruction": {"parts": [{"text": SYSTEM}]}, "contents": contents}


def bedrock(script):
    messages = _in_blocks(
        script,
        "content",
        lambda text: {"text": text},
        lambda id, args: {"toolUse": {"toolUseId": id, "name": "find", "input": args}},
        lambda id, text: {"toolResult": {"toolUseId": id, "content": [{"json": {"a": text}}]}},
    )
    return {"system": [{"text": SYSTEM}], "messages": messages}


def ai_sdk(script):
    def block(type, id, **more):
        return {"type": f"tool-{type}", "toolCallId": id, "toolName": "find", **more}

    return _in_blocks(
        script,
        "content",
        lambda text: {"type": "text", "text": text},
        lambda id, args: block("call", id, input=args),
        lambda id, text: block("result", id, output={"type": "text", "value": text}),
        ("user", "assistant", "tool"),
    )


def opentelemetry(script):
    return _in_blocks(
        script,
        "parts",
        lambda text: {"type": "text", "content": text},
        lambda id, args: {"type": "tool_call", "id": id, "name": "find", "arguments": args},
        lambda id, text: {"type": "tool_call_response", "id": id, "response": text},
        ("user", "assistant", "tool"),
    )


def pydantic_ai(script):
    def tool(kind, id, **more):
        return {"part_kind": f"tool-{kind}", "tool_call_id": id, "tool_name": "find", **more}

    messages = _in_blocks(
        script,
        "parts",
        lambda text: {"part_kind": "text", "content": text},
        lambda id, args: tool("call", id, args=args),
        lambda id, text: tool("return", id, content=text),
        ("request", "response", "request"),
    )
    for message in messages:
        message["kind"] = message.pop("role")
        if message["kind"] == "request" and message["parts"][0]["part_kind"] == "text":
            message["parts"][0]["part_kind"] = "user-prompt"
    return messages


def ai_sdk_ui(script):
    def said(role):
        return lambda n, text: [{"id": f"m{n}", "role": role, "parts": [_text_block(text)]}]

    def tools(n, calls):
        done = {"type": "tool-find", "state": "output-available"}
        parts = [done | {"toolCallId": id, "input": a, "output": r} for id, a, r in calls]
        return [{"id": f"m{n}", "role": "assistant", "parts": [{"type": "step-start"}, *parts]}]

    return _each(script, said("user"), said("assistant"), tools)


def _text_block(text):
    return {"type": "text", "text": text}


def codex(script):
    lines = [{"type": "session_meta", "payload": {"base_instructions": {"text": SYSTEM}}}]
    for item in responses(script)["input"]:
        lines.append({"type": "response_item", "payload": item})
        if item.get("role") == "user":
            lines.append({"type": "event_msg", "payload": {"type": "user_message", "message": "…"}})
    return lines


def gemini_cli(script):
    def said(type):
        return lambda n, text: [{"id": f"m{n}", "type": type, "content": text}]

    def tools(n, calls):
        def result(id, text):
            return [{"functionResponse": {"id": id, "name": "find", "response": {"output": text}}}]

        made = [{"id": i, "name": "find", "args": a, "result": result(i, r)} for i, a, r in calls]
        return [{"id": f"m{n}", "type": "gemini", "content": "", "toolCalls": made}]

    return {"projectHash": "p", "messages": _each(script, said("user"), said("gemini"), tools)}


def claude_export(script):
    def said(sender):
        return lambda n, text: [
            {"uuid": f"m{n}", "sender": sender, "text": text, "content": [_text_block(text)]}
        ]

    def tools(n, calls):
        blocks = []
        for _, arguments, result in calls:
            blocks.append({"type": "tool_use", "name": "find", "input": arguments})
            blocks.append({"type": "tool_result", "name": "find", "content": [_text_block(result)]})
        return [{"uuid": f"m{n}", "sender": "assistant", "text": "", "content": blocks}]

    return {
        "name": "Orders",
        "chat_messages": _each(script, said("human"), said("assistant"), tools),
    }


def chatgpt_export(script, title="Orders"):
    """A tree, so it is not among FORMATS. The second reply was tried twice."""
    nodes = {"n0": {"id": "n0", "parent": None, "message": None}}
    for n, message in enumerate(chat(script)[1:], start=1):
        content = {"content_type": "text", "parts": [message["content"] or "find()"]}
        said = {"author": {"role": message["role"]}, "content": content}
        nodes[f"n{n}"] = {"id": f"n{n}", "parent": f"n{n - 1}", "message": said}
    current = next(reversed(nodes))
    nodes["again"] = nodes["n4"] | {"id": "again"}
    for id, node in nodes.items():
        node["children"] = [each for each in nodes if nodes[each]["parent"] == id]
    return {"title": title, "current_node": current, "mapping": nodes}


FORMATS = {
    chat: "openai-chat",
    chat_body: "openai-chat",
    swe_agent: "swe-agent",
    anthropic: "anthropic",
    claude_code: "claude-code",
    responses: "openai-responses",
    langchain: "langchain",
    langchain_data: "langchain",
    langchain_constructor: "langchain",
    sharegpt: "sharegpt",
    gemini: "gemini",
    bedrock: "bedrock-converse",
    ai_sdk: "ai-sdk",
    ai_sdk_ui: "ai-sdk-ui",
    opentelemetry: "opentelemetry",
    pydantic_ai: "pydantic-ai",
    codex: "codex",
    gemini_cli: "gemini-cli",
    claude_export: "claude-export",
}
