"""What makes a widget a figure: its steps, its one thing to touch, and its attributes' names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class FigureStep:
    changes: Mapping[str, Any]
    """Changes to the config's scenario."""
    shows: Sequence[str]
    """The panels in view: parts, and at most one picture and one tab."""
    label: str = ""


@dataclass(frozen=True)
class FigureConfig:
    name: str
    steps: Sequence[FigureStep]
    """With more than one, a switch between them is the thing to touch."""
    first_step: int = 0
    touch: str = ""
    """A setting's name, "KEY.content", or one of the kind's `touches`."""
    range: Sequence[int] = ()
    """The least and the most of the number that is touched."""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "FigureConfig":
        return cls(**{**data, "steps": [FigureStep(**each) for each in data["steps"]]})


DOCUMENTED = (
    *("overflow", "key", "status", "fact", "present", "answer", "source", "model", "busy"),
    *("written", "prompt", "choice", "probability", "right", "model-state", "call", "policy"),
    *("stop", "total", "lost", "cause", "score", "request", "rule", "bill", "dollars"),
)
"""The widget's attributes in docs/site.md, without their `data-`."""
# Text is escaped, so an even number of quotes up to the next ">" means that this is in a tag.
_ATTRIBUTE = re.compile(
    rf' (?:data-({"|".join(DOCUMENTED)})|name)(?=[=\s>])(?=[^"<>]*(?:"[^"<>]*"[^"<>]*)*>)'
)


def with_figure_attributes(html: str) -> str:
    """Rename the documented attributes, so that a script finds each only in the page's widget."""
    return _ATTRIBUTE.sub(lambda m: f" data-figure-{m[1]}" if m[1] else " data-name", html)
