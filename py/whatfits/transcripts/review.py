"""Where a conversation's tokens go, and what is wasted."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from whatfits.inputs.errors import InputError, excerpt
from whatfits.inputs.json_text import parse_json
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.model import Entry, Part, TranscriptFinding

LEAST_REPEAT = 25
"""Tokens. Shorter texts, such as "OK", repeat in any conversation."""
HUGE_TOKENS, HUGE_SHARE = 1_000, 0.2
ALWAYS_HUGE_TOKENS = 10_000
_DESCRIBING = {"description", "parameters", "input_schema", "inputSchema"}

# A date alone holds for a day, which is longer than a cache does.
_TIMESTAMP = (
    r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[/.]\d\d?[/.]\d{4}|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}"
    r"|\d\d? [A-Z][a-z]{2,8} \d{4})(?:T|,? ?| at )\d\d?:\d\d(?::\d\d)?"
)


def tokens_by_kind(fitter: Fitter) -> dict[str, int]:
    """Largest first. What is not content, such as roles and call ids, is "framing"."""
    tokens: Counter[str] = Counter()
    for entry in fitter.entries:
        for part in entry.parts:
            tokens[part.kind] += part.cost
    tokens["framing"] = fitter.total - tokens.total()
    return {kind: count for kind, count in tokens.most_common() if count}


def _parts(fitter: Fitter) -> Iterator[tuple[Entry, Part]]:
    return ((entry, part) for entry in fitter.transcript.messages for part in entry.parts)


def _repeats(fitter: Fitter) -> Iterator[TranscriptFinding]:
    copies: dict[str, list[tuple[Entry, Part]]] = {}
    for entry, part in _parts(fitter):
        if part.text and part.cost >= LEAST_REPEAT:
            copies.setdefault(part.text, []).append((entry, part))
    for (first, part), *later in copies.values():
        if later:
            values = {"index": later[0][0].index, "other": first.index, "n": len(later)}
            yield TranscriptFinding("repeated", {**values, "tokens": part.cost * len(later)})


def _huge_results(fitter: Fitter) -> Iterator[TranscriptFinding]:
    least = min(ALWAYS_HUGE_TOKENS, max(HUGE_TOKENS, HUGE_SHARE * fitter.total))
    for entry, part in _parts(fitter):
        if part.kind == "result" and part.cost >= least:
            values = {"tokens": part.cost, "percent": round(100 * part.cost / fitter.total)}
            yield TranscriptFinding("huge_result", {"index": entry.index, **values})


def _definitions(value: Any) -> Iterator[dict[str, Any]]:
    """Each format wraps them in its own way. A vendor's own tool has no schema, and no calls."""
    if isinstance(value, dict) and "name" in value:
        yield from [value] if _DESCRIBING & value.keys() else ()
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _definitions(each)


def _tools(fitter: Fitter) -> Iterator[tuple[str, Any]]:
    for entry in fitter.transcript.header:
        for part in entry.parts if re.search("(?i)tool|functions", entry.key) else ():
            with suppress(InputError):
                yield from ((as_text(t["name"]), t) for t in _definitions(parse_json(part.text)))


def _unused_tools(fitter: Fitter) -> Iterator[TranscriptFinding]:
    called = FORMATS[fitter.transcript.format].called_tools(fitter.entries)
    unused = {name: tool for name, tool in _tools(fitter) if name and name not in called}
    if unused:
        tokens = sum(fitter.count(as_text(tool)) for tool in unused.values())
        names = excerpt(", ".join(unused), 200)
        yield TranscriptFinding(
            "unused_tools", {"n": len(unused), "tokens": tokens, "names": names}
        )


def _timestamps(fitter: Fitter) -> Iterator[TranscriptFinding]:
    for entry in fitter.entries:
        if entry.role in ("assistant", "tool"):
            return  # The prefix has ended.
        for part in entry.parts if entry.role in ("system", "tools") else ():
            if found := re.search(_TIMESTAMP, part.text):
                yield TranscriptFinding("timestamp", {"text": found[0]})
                return


def review(fitter: Fitter) -> list[TranscriptFinding]:
    """Waste in the conversation as it came. Within each code, the costliest is first."""
    return [
        finding
        for find in (_huge_results, _repeats, _unused_tools, _timestamps)
        for finding in sorted(find(fitter), key=lambda each: -each.values.get("tokens", 0))
    ]
