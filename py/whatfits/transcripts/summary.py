"""A fit in a few lines, for a terminal."""

from collections import Counter
from collections.abc import Iterator

from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.results import FittedTranscript


def summarise(fitted: FittedTranscript, counter: str) -> Iterator[str]:
    messages = [each for each in fitted.decisions if each.key[-1].isdigit()]
    outcomes = Counter(each.outcome for each in messages)
    yield (
        f"{FORMATS[fitted.format].title}: "
        f"{fitted.original_tokens:,} -> {fitted.used_tokens:,} of "
        f"{fitted.budget.usable_input_tokens:,} usable tokens ({counter}). Messages: "
        + ", ".join(f"{outcomes[name]:,} {name}" for name in ("unchanged", "shortened", "dropped"))
        + "."
    )
    for code, count in Counter(warning.code for warning in fitted.warnings).items():
        first = next(warning for warning in fitted.warnings if warning.code == code)
        more = f" (and {count - 1:,} more like it)" if count > 1 else ""
        yield f"warning: {first.message}{more}"
