"""What the packer's templates see: the scenario and its outcome, ready to be written out."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from whatfits.core.items import ContextItem, Decision
from whatfits.inputs.errors import excerpt
from whatfits.lab.packer.comparison import Comparison
from whatfits.lab.packer.curve import Curve
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.scenario import GROUPS, ITEM_FIELDS, RULE_ITEM_FIELDS
from whatfits.lab.packer.scenario_file import stated_fields
from whatfits.lab.packer.script import as_script
from whatfits.lab.packer.sweep import Sweep
from whatfits.lab.shared.editor import Place, Refusal
from whatfits.lab.shared.picture import Picture, lay_out
from whatfits.lab.shared.scenario_view import ScenarioView
from whatfits.lab.shared.view import Control, element_id

if TYPE_CHECKING:
    from whatfits.lab.packer.contest import Contest
    from whatfits.lab.packer.ideas import Ideas

ROWS_PER_PAGE = 20
LONGEST_EDITABLE = 100_000
MOST_NAMED = 12
_all_but_content = attrgetter(*(name for name in ITEM_FIELDS if name != "content"))


class ItemRow(NamedTuple):
    id: str
    number: int
    item: ContextItem
    decision: Decision
    refusals: dict[str, Refusal]


def picture_of(outcome: Outcome) -> Picture:
    # The scale allows for every item being dropped, so it holds still while blocks move.
    width = max(outcome.scenario.window, outcome.used)
    # A chat is drawn in its own order, to match the list of its messages.
    inside = (outcome.scenario.as_chat and outcome.prompt_items) or outcome.inside
    return lay_out(outcome.decisions, inside, width, outcome.cost.values())


def page_count(items: int) -> int:
    return max(1, -(-items // ROWS_PER_PAGE))


@dataclass
class PackerView(ScenarioView):
    outcome: Outcome
    page: int
    slider_end: int
    sweep: Sweep | None
    curve: Curve | None
    contest: "Contest | None"
    searcher: str

    item_fields = ITEM_FIELDS
    rule_item_fields = RULE_ITEM_FIELDS
    longest_editable = LONGEST_EDITABLE

    @cached_property
    def has_rules(self) -> bool:
        """A rule that is in force is never hidden, whichever page the scenario is opened on."""
        return (
            self.config.rules
            or self.in_view.is_opened
            or any(map(GROUPS["rules"].get, stated_fields(self.outcome.scenario)))
        )

    @property
    def groups(self) -> Mapping[str, Iterable[str]]:
        hidden = {"rules": not self.has_rules, "search": not self.outcome.search.documents}
        return {name: () if hidden.get(name) else group for name, group in GROUPS.items()}

    @cached_property
    def named_in_items(self) -> dict[str, list[str]]:
        """The steps, the tools and the sources that there are to choose from."""
        scenario = self.outcome.scenario
        items = scenario.items if self.has_rules else ()
        steps = [*(step for item in items for step in item.steps), scenario.step]
        tools = [*(item.tool for item in items), *scenario.disabled_tools]
        sources = [*(i.provenance for i in items if not i.required), *scenario.without_sources]
        return {
            "without_sources": list(dict.fromkeys(sources)),
            "step": list(filter(None, dict.fromkeys(steps))),
            "disabled_tools": sorted(filter(None, set(tools))),
        }

    @property
    def is_unfinished(self) -> bool:
        return bool(self.sweep and not self.sweep.is_done)

    @property
    def comparison(self) -> Comparison:
        scenario = self.outcome.scenario
        return Comparison([scenario.items[index] for index in self.shown], scenario.counter)

    @property
    def messages(self) -> str:
        return json.dumps(self.outcome.messages, indent=2, ensure_ascii=False)

    @cached_property
    def unit(self) -> str:
        return "words" if self.outcome.scenario.counter == "words" else "tokens"

    @property
    def picture(self) -> Picture:
        return picture_of(self.outcome)

    @cached_property
    def ideas(self) -> "Ideas":
        from whatfits.lab.packer.ideas import Ideas  # Not every stage has a picture of its own.

        return Ideas(self.outcome)

    @property
    def script(self) -> str:
        return as_script(self.outcome.scenario)

    @property
    def pages(self) -> int:
        return page_count(len(self.outcome.decisions))

    @property
    def shown(self) -> range:
        """The positions of the items on this page."""
        first = self.page * ROWS_PER_PAGE
        return range(first, min(first + ROWS_PER_PAGE, len(self.outcome.decisions)))

    def controls(self, row: ItemRow) -> dict[str, Control]:
        return {name: self._control(Place(name, row.number), row.item) for name in ITEM_FIELDS}

    @property
    def other_settings(self) -> list[object]:
        """Everything that the settings below WINDOW show."""
        values = vars(self.outcome.scenario) | {"window": None, "items": None}
        return [values, self.named_in_items, self.refusals(), not self.outcome.search.documents]

    @property
    def tab_inputs(self) -> object:
        """Everything that the open tab shows."""
        outcome = self.outcome
        if not self.tab:
            return None
        if self.tab == "prompt" and not self.drawing:
            counting = attrgetter("counter", "count_wrappers", "bare", "as_chat")(outcome.scenario)
            return outcome.prompt_items, outcome.shortfall > 0, counting
        if self.contest:
            return self.contest, self.has_drawing, self.answers.live_model
        return self.always

    def rows(self) -> Iterator[ItemRow]:
        for index in self.shown:
            number = self.editor.state.rows[index]
            item, decision = self.outcome.scenario.items[index], self.outcome.decisions[index]
            yield ItemRow(
                element_id(self.id, number), number, item, decision, self.refusals(number)
            )

    def field_inputs(self, row: ItemRow) -> object:
        """What a row's fields show, but for the text: between actions, only typing changes that."""
        is_too_long = len(row.item.content) > LONGEST_EDITABLE
        gloss = self.config.glosses.get(row.item.content)
        shared = self.outcome.scenario.now, self.has_rules
        return _all_but_content(row.item), is_too_long, row.refusals, shared, gloss

    def labels(self, item: ContextItem) -> Iterator[str]:
        stated = stated_fields(item) | {"provenance": item.provenance}
        if item.created_at:
            stated["age"] = self.outcome.scenario.now - item.created_at
        if "steps" in stated:
            stated["steps"] = self.t("list.comma").join(item.steps)
        if "sensitivity" in stated:
            stated["sensitivity"] = self.t(f"option.{item.sensitivity}")
        for name in ("kind", "provenance"):
            stated[name] = self.t.messages.get(f"{name}.{stated[name]}", stated[name])
        for name in self.config.labels:
            if name in stated:
                yield self.t(f"label.{name}", value=stated[name])

    def sent(self, key: str) -> str:
        """What is left of an item that was shortened."""
        return self.t("row.sent", text=excerpt(self.outcome.sent.get(key, ""), 300))

    def when_blank(self, name: str) -> object:
        return self.t("settings.all") if name == "tools_loaded" else super().when_blank(name)

    def letters(self, name: str, lane: int) -> int:
        """How wide a block's name is. In the box it can wrap, so its longest word counts."""
        words = [name] if lane else name.split()
        return max((len(word) + sum(c > "\u2e7f" for c in word) for word in words), default=1)

    def amount(self, size: int) -> str:
        return self.t(f"unit.{self.unit}", n=size)

    @cached_property
    def summary(self) -> str:
        outcome = self.outcome
        if outcome.shortfall:
            return self.t("picture.short", amount=self.amount(outcome.shortfall))
        counts = self.t(
            "picture.summary",
            kept=len(outcome.inside),
            dropped=len(outcome.dropped),
            used=outcome.used,
            usable=self.amount(outcome.usable),
        )
        kept = [*map(self.name, outcome.kept)] if len(outcome.kept) <= MOST_NAMED else []
        lists = {"picture.kept": kept, "picture.lost": outcome.lost, "picture.traps": outcome.traps}
        named = [self.t(k, names=self.t("list.comma").join(v)) for k, v in lists.items() if v]
        return " ".join([counts, *named])
