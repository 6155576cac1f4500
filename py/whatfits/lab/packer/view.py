"""What the packer's templates see: the scenario and its outcome, ready to be written out."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from whatfits.core.items import ContextItem, Decision
from whatfits.inputs.errors import excerpt
from whatfits.lab.packer.blocks import THINNEST, Picture, picture_of
from whatfits.lab.packer.comparison import Comparison
from whatfits.lab.packer.scenario import GROUPS, ITEM_FIELDS, RULE_ITEM_FIELDS, Scenario
from whatfits.lab.packer.state import ROWS_PER_PAGE, PackerState
from whatfits.lab.search.vectors import request_for
from whatfits.lab.shared.messages import Reply
from whatfits.lab.shared.picture import Block, lay_out
from whatfits.lab.shared.settings import stated_fields
from whatfits.lab.shared.view import Form, View, element_id

if TYPE_CHECKING:
    from whatfits.lab.packer.pictures import ItemPictures

LONGEST_EDITABLE = 100_000
MOST_NAMED = 12


class RowFields(NamedTuple):
    """All that one row's fields are rendered from. See `Parts.of`."""

    form: Form
    item: ContextItem
    is_plain: bool
    has_rules: bool
    now: int

    @property
    def folded(self) -> list[str]:
        return ["kind", "provenance", *(RULE_ITEM_FIELDS if self.has_rules else ())]

    @property
    def is_too_long(self) -> bool:
        return len(str(self.form.control("content").value)) > LONGEST_EDITABLE

    @property
    def labels(self) -> list[str]:
        """What the row says about its item without being opened."""
        item, config, t = self.item, self.form.config, self.form.t
        stated = stated_fields(item) | {"provenance": item.provenance}
        if item.created_at:
            stated["age"] = self.now - item.created_at
        if "steps" in stated:
            stated["steps"] = t("list.comma").join(item.steps)
        if "sensitivity" in stated:
            stated["sensitivity"] = t(f"option.{item.sensitivity}")
        for name in ("kind", "provenance"):
            stated[name] = t.messages.get(f"{name}.{stated[name]}", stated[name])
        labels = [
            t(f"label.{name}", value=stated[name]) for name in config.labels if name in stated
        ]
        name = config.names.get(item.key, item.key)
        # A full row has a field for the key, and so its name goes here.
        return labels if self.is_plain or name == item.key else [name, *labels]


class ItemRow(NamedTuple):
    id: str
    number: int
    fields: RowFields
    decision: Decision


class PackerView(View[Scenario]):
    def __init__(self, state: PackerState) -> None:
        super().__init__(state, state.outcome)
        self.outcome, self.page, self.pages = state.shown_outcome, state.page, state.pages
        self.panel, self.curve, self.contest = state.panel, state.curve, state.contest
        self.sweep, self.searcher = state.sweep, state.searcher
        self.unit = "words" if self.scenario.counter == "words" else "tokens"
        if not (self.picture_name or self.figure) and self.scenario.search != "no_search":
            self.picture_name = "ranking"  # The page must say what a search went by.

    def reply(self) -> Reply:
        reply = super().reply()
        if self.searcher and not self.outcome.search.is_too_large:
            reply["search"] = request_for(self.outcome.search.unembedded)
        return reply

    @cached_property
    def has_rules(self) -> bool:
        """A rule that is in force is never hidden, whichever page the scenario is opened on."""
        return self.config.rules or any(map(GROUPS["rules"].get, stated_fields(self.scenario)))

    @property
    def hidden_settings(self) -> list[str]:
        hidden: list[str] = []
        if not self.has_rules:
            hidden += GROUPS["rules"]
        if not self.outcome.search.documents:
            hidden += GROUPS["search"]
        return hidden

    @property
    def blanks(self) -> Mapping[str, object]:
        return {"tools_loaded": self.t("settings.all")}

    @property
    def choices(self) -> dict[str, list[str]]:
        """The steps, the tools and the sources that there are to choose from."""
        scenario = self.scenario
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
        scenario = self.scenario
        return Comparison([scenario.items[index] for index in self.shown], scenario.counter)

    @property
    def picture(self) -> Picture:
        picture, traps = picture_of(self.outcome), self.outcome.trap_holders
        keys = (item.key for item in self.scenario.items)
        rows = dict(zip(keys, self.editor.current.rows, strict=True))
        blocks = []
        for block in picture.blocks:
            is_trap = block.key in traps and block.items == 1
            look = f"{block.look} trap" if is_trap else block.look
            # A block's key is its row's number, which stays the same while the item's key is
            # edited.
            key = str(rows[block.key])
            blocks.append(block._replace(look=look, name=self._name(block), key=key))
        return picture._replace(blocks=blocks)

    @property
    def reading_order(self) -> list[Block]:
        """The prompt's items, with a star on each that holds a needed fact."""
        outcome = self.outcome
        holders = {place.key for place in outcome.position.values()}
        blocks = [
            Block("kept" if item.key in holders else "plain", outcome.cost[item.key], item.key)
            for item in outcome.prompt_items
        ]
        return [
            block._replace(name=("★ " if block.look == "kept" else "") + self._name(block))
            for block in lay_out(blocks, outcome.used * THINNEST)
        ]

    def _name(self, block: Block) -> str:
        return self.name(block.key) if block.items == 1 else self.t("picture.run", n=block.items)

    @cached_property
    def pictures(self) -> "ItemPictures":
        from whatfits.lab.packer.pictures import ItemPictures  # Not every stage has one.

        return ItemPictures(self.outcome)

    @property
    def shown(self) -> range:
        """The positions of the items on this page."""
        first = self.page * ROWS_PER_PAGE
        return range(first, min(first + ROWS_PER_PAGE, len(self.outcome.decisions)))

    def rows(self) -> Iterator[ItemRow]:
        is_plain = bool(self.figure)
        for index in self.shown:
            number, item = self.editor.current.rows[index], self.scenario.items[index]
            form = Form(self.config, self.t, ITEM_FIELDS, item, self.refusals(number), number)
            fields = RowFields(form, item, is_plain, self.has_rules, self.scenario.now)
            yield ItemRow(
                element_id(self.id, number), number, fields, self.outcome.decisions[index]
            )

    def sent(self, key: str) -> str:
        """What is left of an item that was shortened."""
        return self.t("row.sent", text=excerpt(self.outcome.sent.get(key, ""), 300))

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
