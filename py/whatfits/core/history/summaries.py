"""Summarisers that need no model. Each is a function from messages to text, as yours can be.

They go by patterns, not by meaning. A fact that is told in plain words inside a tool's result is
lost, and the patterns for decisions and pleasantries know only English.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from whatfits.core.counters import Counter
from whatfits.core.history.messages import Message, numbered
from whatfits.core.text.identifiers import keep_identifiers
from whatfits.core.text.shorten import most_that_fit, start_of, start_that_fits

Summariser = Callable[[Sequence[Message]], str]

LONGEST_SENTENCE = 200
OPENING_WORDS = 8
NOTHING_KEPT = "The earlier messages held no decision and no id."

_SENTENCE_END = r"(?<=[.!?])\s+|(?<=[。！？])|\n"
_DECISION = r"(?i)\b(decision|decided?|agreed?|chose|will|must|never|always|do not|don't)\b"
_PLEASANTRY = r"(?i)\W*((hi|hello|hey|thanks?|you|great|good|morning|sure|ok(ay)?|cheers)\b\W*)*"
# Whichever label comes first decides, since a failure or a speaker may quote "result=".
_STEP_LINE = r"step \d+: (?:(\S+) said |.*? (failed|result)=)"


def _clipped(sentence: str) -> str:
    if len(sentence) <= LONGEST_SENTENCE:
        return sentence
    start = sentence[:LONGEST_SENTENCE].rpartition(" ")[0]
    if not start and keep_identifiers(sentence).startswith("…"):
        start = sentence[:LONGEST_SENTENCE]  # Chinese has no space to cut at.
    return f"{start} {keep_identifiers(sentence[len(start) :])}".strip()


def _worth_keeping(message: Message) -> Iterator[str]:
    """What a user asks for is kept. Of the agent's own words, only decisions and ids are."""
    for sentence in filter(None, map(str.strip, re.split(_SENTENCE_END, message.text))):
        if message.role == "assistant":
            is_kept = bool(re.search(_DECISION, sentence) or keep_identifiers(sentence).strip("…"))
        else:
            is_kept = not re.fullmatch(_PLEASANTRY, sentence)
        if is_kept:
            yield _clipped(sentence)


def _line(message: Message) -> str:
    if message.source_message_ids:
        # An earlier summary is as short as this one could make it.
        return "" if message.text == NOTHING_KEPT else message.text
    step = message.step
    call = f"step {step}: {message.tool or message.role} args={' '.join(message.args.split())}"
    if message.failed:
        # Without the reason, the agent would try the same thing again.
        reason, _, rest = message.text.strip().partition("\n")
        return f"{call} failed={_clipped(reason)} {keep_identifiers(rest).strip('…')}".rstrip()
    if message.cleared:
        return f"{call} result={message.text}"  # The pointer is the only way back to it.
    if message.is_result:
        return f"{call} result={keep_identifiers(message.text)}"
    said = " ".join(_worth_keeping(message))
    return said and f"step {step}: {message.role} said {said}"


def summarise_steps(messages: Sequence[Message]) -> str:
    """A line for each step, `step n: tool args=... result=...`.

    Of a result it keeps the ids, numbers, paths and URLs, and of a failure also the reason.
    """
    return "\n".join(filter(None, map(_line, numbered(messages)))) or NOTHING_KEPT


def summarise_openings(messages: Sequence[Message]) -> str:
    """The first words of each message. It reads well, and loses whatever came later."""

    def opening(message: Message) -> str:
        words = message.content.split(None, OPENING_WORDS)[:OPENING_WORDS]
        return start_of(" ".join(words), LONGEST_SENTENCE) + "…"

    return "\n".join(each.text if each.source_message_ids else opening(each) for each in messages)


@dataclass(frozen=True)
class WrittenSummary:
    """A person's own `text` is the first summary. Later ones add a line to it for each step."""

    text: str

    def __call__(self, messages: Sequence[Message]) -> str:
        if any(each.source_message_ids for each in messages):
            return summarise_steps(messages)
        return self.text.strip() or "…"


def _worth(line: str) -> int:
    """Of a step's line, from 0 for a result to 2 for the user's words. Any other line has 3."""
    step = re.match(_STEP_LINE, line)
    if step is None:
        return 3
    speaker, label = step.groups()
    if label == "result":
        return 0
    return 2 if speaker == "user" else 1


def trim_summary(summary: str, limit: int, counter: Counter) -> str:
    """Cut a summary down to `limit` tokens.

    Of the lines that `summarise_steps` writes, the oldest results go first, then failures and
    decisions, and the user's words last. Any other text keeps its top, where a writer puts what
    matters most.
    """
    if counter(summary) <= limit:
        return summary
    lines = summary.strip().split("\n")
    worth = [*map(_worth, lines)]
    leaving = sorted(range(len(lines)), key=worth.__getitem__)

    def best(count: int) -> str:
        return "\n".join(lines[n] for n in sorted(leaving[-count:]))

    fewest = max(1, worth.count(3))
    count = most_that_fit(len(lines), lambda count: counter(best(count)), limit)
    if count >= fewest:
        return best(count)
    start = start_that_fits(best(fewest), lambda text: counter(text + "…"), limit)
    return start and start + "…"
