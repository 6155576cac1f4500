"""The shop's recorded runs: what the real model wrote at each call, by the key of its prompt.

A run is not stored as a whole. Playing the same code against these answers gives it again.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from whatfits import shop
from whatfits.inputs.fields import Each, Name, Table, Text, Whole
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import open_versioned
from whatfits.lab.answers.asking import Ask
from whatfits.lab.answers.chatting import reply_of, tool_ask
from whatfits.shop.playing import ChatRun, Completion, Message, Model

FORMAT = "whatfits-runs"
VERSION = 1
FILE = Path(shop.__file__).with_name("runs.json")

_COUNT = Whole(0, 10**6)
_ANSWER = Table({"tokens": _COUNT, "written": _COUNT, "text": Text()}, ("tokens",))
_RUNS = Table(
    {"model": Name(), "revision": Name(), "answers": Each(_ANSWER), "served": Each(Text())},
    ("model", "revision", "answers"),
)


def load_runs(file: Path = FILE) -> dict[str, Any]:
    """A browser does not have the file, so the build hands this to the page."""
    data = parse_file(file.read_bytes())
    return dict(_RUNS.read(open_versioned(data, FORMAT, VERSION)))


def completion_of(ask: Ask, answer: Mapping[str, Any], source: str) -> Completion:
    """An answer with no text is that of a prompt which was refused, and so only counted."""
    message = reply_of(ask, answer["text"]) if "text" in answer else None
    written = answer.get("written", 0)
    return Completion(message=message, tokens=answer["tokens"], written=written, source=source)


def recorded_model(runs: Mapping[str, Any]) -> Model:
    """A model that answers the recorded prompts, and gives None for any other."""

    def model(
        messages: list[Message], tools: list[Message] | None, window: int
    ) -> Completion | None:
        ask = tool_ask(messages, tools)
        answer = runs["answers"].get(ask.key)
        if answer is None or ("text" not in answer and answer["tokens"] <= window):
            return None
        return completion_of(ask, answer, "recorded")

    return model


def cached_tokens(run: ChatRun) -> list[int]:
    """For each call, how much of its prompt a cache would hold from the call before.

    This is exact where the prompt only grew. After a cut it is estimated from the characters that
    the two prompts share. A call that got no reply reads nothing, and leaves the cache as it was.
    """
    cached, last_prompt, last_tokens = [], "", 0
    for call in run["calls"]:
        if call["reply"] is None:
            cached.append(0)
            continue
        prompt = tool_ask(call["sent"], call["tools"]).prompt
        pairs = enumerate(zip(last_prompt, prompt, strict=False))
        shared = next((n for n, (a, b) in pairs if a != b), min(len(last_prompt), len(prompt)))
        cached.append(min(call["tokens"], last_tokens * shared // max(1, len(last_prompt))))
        last_prompt, last_tokens = prompt, call["tokens"]
    return cached
