"""What a run needs in order to go on, once its window and its process are gone."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated

from whatfits.core.items import ContextItem
from whatfits.validation import check_type, checked, each

FORMAT = "whatfits-checkpoint"
VERSION = 1

_HEADINGS = {
    "facts": "Confirmed",
    "completed": "Done",
    "failed": "Failed, do not repeat",
    "missing": "Still unknown",
    "evidence": "Evidence, to fetch if needed",
}
_Lines = Annotated[Sequence[str], each(str)]


@dataclass(frozen=True)
@checked
class Checkpoint:
    goal: str
    facts: _Lines = ()
    completed: _Lines = ()
    failed: _Lines = ()
    missing: _Lines = ()
    evidence: _Lines = ()
    """Pointers, such as keys in a manifest. Never the texts themselves."""

    def __post_init__(self) -> None:
        for name in _HEADINGS:
            object.__setattr__(self, name, tuple(getattr(self, name)))

    @property
    def steps_taken(self) -> int:
        return len(self.completed) + len(self.failed)

    def item(self) -> ContextItem:
        """For the first window after resuming. The goal goes in as an item of its own."""
        parts = [(heading, getattr(self, name)) for name, heading in _HEADINGS.items()]
        rows = [f"{heading}: {'; '.join(lines)}" for heading, lines in parts if lines]
        # One line each, so that a tool's error cannot pose as a confirmed fact.
        text = "\n".join(" ".join(row.splitlines()) for row in rows)
        return ContextItem("checkpoint", text, "state", 100, True, "summary")

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}, indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Checkpoint":
        """Raises ValueError, with the cause, for anything that is not a whole checkpoint."""
        check_type("the checkpoint's JSON", text, str, bytes)
        try:
            data = json.loads(
                text.encode(errors="surrogatepass") if isinstance(text, str) else text
            )
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the checkpoint is damaged or cut off: {error}") from None
        if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
            raise ValueError(f'this is no checkpoint: it lacks "format": "{FORMAT}"')
        if (version := data.pop("version", None)) != VERSION or version is True:
            raise ValueError(f"the checkpoint has version {version!r}, and this reads {VERSION}")
        if unknown := sorted(data.keys() - {"goal", *_HEADINGS}):
            raise ValueError(f"the checkpoint has an unknown field, {unknown[0]!r}")
        if "goal" not in data:
            raise ValueError('the checkpoint has no "goal"')
        try:
            return cls(**data)
        except TypeError as error:
            raise ValueError(f"the checkpoint is damaged: {error}") from None
