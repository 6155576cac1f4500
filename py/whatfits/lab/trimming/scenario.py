"""A history, and the settings by which it is cut."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from whatfits.inputs.fields import Choice, Field, Flag, read_object
from whatfits.lab.shared.kind import LOOKING
from whatfits.lab.shared.settings import by_group, check_choices, setting, settings_of
from whatfits.lab.trimming.history import StoredRequest

BY_HAND = ("oldest_messages", "oldest_rounds", "rounds_and_thinking")
FITS = ("every_call", "stable")
CUTS = ("uncut", *BY_HAND, *FITS)


@dataclass(frozen=True)
class TrimScenario:
    window: int
    history: StoredRequest
    trim: str = setting(Choice(CUTS), "uncut", "trimming")
    pin_images: bool = setting(Flag(), False, "trimming")
    pin_thinking: bool = setting(Flag(), False, "trimming")

    has_question = False

    def __post_init__(self) -> None:
        check_choices(self)

    @property
    def reserve(self) -> int:
        return min(self.window - 1, int(self.history.request["max_tokens"]))

    @property
    def usable(self) -> int:
        return self.window - self.reserve

    @property
    def pins(self) -> frozenset[int]:
        return frozenset(
            index
            for index, entry in enumerate(self.history.opened.fitter.transcript.messages)
            if (self.pin_images and entry.images) or (self.pin_thinking and entry.signed)
        )


SETTINGS: Mapping[str, Field] = settings_of(TrimScenario)
GROUPS = by_group(TrimScenario)


def vary(scenario: TrimScenario, changes: Mapping[str, Any]) -> TrimScenario:
    settings = {name: value for name, value in changes.items() if name not in LOOKING}
    return replace(scenario, **read_object(settings, SETTINGS))
