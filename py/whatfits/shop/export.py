"""The learner's agent as one file, `agent.py`, that runs outside the page."""

from pathlib import Path

from whatfits.shop.agents import SupportAgent

_TOP = '''\
"""A furniture shop's support agent.

    pip install "whatfits[model]" openai
    python agent.py

To use an OpenAI-compatible server, set SERVER. Its key, if it needs one, goes in OPENAI_API_KEY.
"""

SERVER = None  # Or its address and a model, such as ("http://127.0.0.1:8080/v1", "granite").
'''
_BOTTOM = '''\
def connect():
    """Give chat(messages, tools), which returns the assistant's message as a dict."""
    if SERVER is None:
        from whatfits.model.local import load_chat

        return load_chat()

    import os

    from openai import OpenAI, omit

    address, model = SERVER
    client = OpenAI(base_url=address, api_key=os.environ.get("OPENAI_API_KEY") or "none")

    def chat(messages, tools=None):
        answer = client.chat.completions.create(model=model, messages=messages, tools=tools or omit)
        message = answer.choices[0].message
        reply = {"role": "assistant", "content": message.content or ""}
        if message.tool_calls:
            reply["tool_calls"] = [call.to_dict() for call in message.tool_calls]
        return reply

    return chat


if __name__ == "__main__":
    chat, history = connect(), []
    print(f"You are the customer of order {next(iter(shop.orders))}. An empty line quits.")
    try:
        while said := input("> "):
            history.append({"role": "user", "content": said})
            respond(history)
            print(history[-1]["content"])
    except EOFError:
        pass
'''


def shop_source() -> str:
    """The text of world.py. A browser has no source, so the build hands this to the page."""
    return Path(__file__).with_name("world.py").read_text(encoding="utf-8")


def _heading(title: str) -> str:
    return f"# {title} ".ljust(80, "-") + "\n"


def agent_file(agent: SupportAgent, source_of_shop: str) -> str:
    """The settings are written with `repr`, so whatever was typed in them stays text."""
    tools = "".join(f"    tool({name!r}, {text!r}),\n" for name, text in agent.descriptions.items())
    settings = f"WINDOW = {agent.window!r}\nSYSTEM = {agent.system!r}\nTOOLS = [\n{tools}]\n"
    sections = [
        _TOP,
        _heading("The shop") + "\n" + source_of_shop.partition("\n\n")[2],
        _heading("Your agent") + "\nshop = Shop()\n" + settings + "\n" + agent.code.rstrip() + "\n",
        _heading("The model") + "\n\n" + _BOTTOM,
    ]
    return "\n\n".join(sections)
