"""Where a conversation's tokens go, and what is wasted."""

import re
from collections import Counter
from collections.abc import Iterator

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.model import Entry, Part, TranscriptFinding

LEAST_REPEAT = 25
"""Tokens. Shorter texts, such as "OK", repeat in any conversation."""
HUGE_TOKENS, HUGE_SHARE = 1_000, 0.2
ALWAYS_HUGE_TOKENS = 10_000

# A date alone holds for a day, which is longer than a cache does.
_TIMESTAMP = (
    r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[/.]\d\d?[/.]\d{4}|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}"
    r"|\d\d? [A-Z][a-z]{2,8} \d{4})(?:T|,? ?| at )\d\d?:\d\d(?::\d\d)?"
)


def tokens_by_kind(fitter: Fitter) -> dict[str, int]:
    """Largest first. Roles and call ids are "framing", and the vendor's counts add "correction"."""
    tokens: Counter[str] = Counter()
    for entry in fitter.entries:
        for part in entry.parts:
            tokens[part.kind] += part.cost
    tokens["framing"] = fitter.counted - tokens.total()
    tokens["correction"] = fitter.total - fitter.counted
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


def _unused_tools(fitter: Fitter) -> Iterator[TranscriptFinding]:
    called = FORMATS[fitter.transcript.format].called_tools(fitter.entries)
    fields = (entry for entry in fitter.transcript.header if re.search("(?i)tool|func", entry.key))
    unused = {name: part for each in fields for name, part in each.tools if name not in called}
    if unused:
        tokens = sum(part.cost for part in unused.values())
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
