"""A goal for one call, to reach with the controls alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from whatfits.inputs.fields import check_names
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.scenario import ITEM_FIELDS, SETTINGS, Scenario
from whatfits.lab.shared.kind import Goal


def _is_trimmed(key: str, start: Scenario, outcome: Outcome) -> bool:
    before, after = (
        re.findall(r"\w+", "".join(i.content for i in each.items if i.key == key).casefold())
        for each in (start, outcome.scenario)
    )
    remaining = iter(before)
    return all(word in remaining for word in after)


@dataclass(frozen=True)
class PackerChallenge:
    """Besides what is listed here, the scenario's needed facts must be in and its traps out."""

    may_change: Sequence[str]
    """Settings such as "reserve", and item fields such as "spec.content" or "*.priority"."""
    start: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the lesson's scenario."""
    kept: Sequence[str] = ()
    dropped: Sequence[str] = ()
    trims: Sequence[str] = ()
    """Items whose text may only lose words. A needed word could otherwise be put to any use."""
    last: str = ""
    """The item that must end the prompt."""
    near_end: int | None = None
    """The most text that may follow a needed fact."""
    near_start: int | None = None
    found: int | None = None
    """The fewest test questions whose answer a search must find."""
    retrieved: int | None = None
    """The most that it may send for each, on average."""

    def check(self, start: Scenario) -> None:
        keys = [item.key for item in start.items]
        check_names([*self.kept, *self.dropped, *self.trims, *filter(None, [self.last])], keys)
        fields = [f"{key}.{name}" for key in ["*", *keys] for name in ITEM_FIELDS]
        check_names(self.may_change, {*SETTINGS, *fields})

    def forbidden_changes(self, start: Scenario, now: Scenario) -> Iterator[str]:
        """The names of the fields that differ from the start and should not."""
        for name in SETTINGS:
            if getattr(start, name) != getattr(now, name) and name not in self.may_change:
                yield name
        if [item.key for item in start.items] != [item.key for item in now.items]:
            yield "items"
            return
        for before, after in zip(start.items, now.items, strict=True):
            for name in ITEM_FIELDS if before != after else ():
                allowed = {f"*.{name}", f"{before.key}.{name}"} & set(self.may_change)
                if getattr(before, name) != getattr(after, name) and not allowed:
                    yield name

    def goals(self, start: Scenario, outcome: Outcome) -> list[Goal]:
        goals = [Goal("kept", key, key in outcome.kept) for key in self.kept]
        goals += [Goal("dropped", key, key in outcome.dropped) for key in self.dropped]
        goals += [Goal("trims", key, _is_trimmed(key, start, outcome)) for key in self.trims]
        if start.needs:
            goals.append(Goal("needs", "", not outcome.lost))
        for name, side in (("near_start", "before"), ("near_end", "after")):
            if (most := getattr(self, name)) is not None:
                farthest = max((getattr(at, side) for at in outcome.position.values()), default=0)
                goals.append(Goal(name, most, farthest <= most and not outcome.lost))
        if self.found is not None:
            goals.append(Goal("found", self.found, outcome.search.found() >= self.found))
        if self.retrieved is not None:
            goals.append(
                Goal("retrieved", self.retrieved, outcome.search.tokens() <= self.retrieved)
            )
        if self.last:
            goals.append(Goal("last", self.last, outcome.kept[-1:] == [self.last]))
        if start.traps:
            goals.append(Goal("traps", "", not outcome.traps))
        if start.reply:
            goals.append(Goal("reply", "", outcome.reply_cost <= outcome.reply_room))
        if outcome.shortfall or any(name.endswith(".required") for name in self.may_change):
            goals.append(Goal("fits", "", not outcome.shortfall))
        if changed := next(self.forbidden_changes(start, outcome.scenario), None):
            goals.append(Goal("unchanged", changed, False))
        return goals
