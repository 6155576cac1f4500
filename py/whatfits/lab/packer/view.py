"""What the packer's templates see: the scenario and its outcome, ready to be written out."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.text.facts import items_with_fact
from whatfits.lab.packer.blocks import blocks_of
from whatfits.lab.packer.comparison import Comparison
from whatfits.lab.packer.ranking import by_rank
from whatfits.lab.packer.rows import (
    MOST_FIXED,
    MOST_UNFOLDED,
    ItemRow,
    RowFields,
    folded_runs,
    marked,
)
from whatfits.lab.packer.scenario import GROUPS, ITEM_FIELDS, Scenario
from whatfits.lab.packer.state import ROWS_PER_PAGE, PackerState
from whatfits.lab.search.vectors import request_for
from whatfits.lab.shared.hues import hue_of
from whatfits.lab.shared.messages import Reply
from whatfits.lab.shared.picture import Block
from whatfits.lab.shared.settings import stated_fields
from whatfits.lab.shared.view import Form, View, element_id

if TYPE_CHECKING:
    from whatfits.lab.packer.pictures import ItemPictures

MOST_NAMED = 12
MOST_RANGES = 6


class RowGroup(NamedTuple):
    """Neighbouring rows of a figure."""

    is_folded: bool
    rows: list[ItemRow]


class PackerView(View[Scenario]):
    def __init__(self, state: PackerState) -> None:
        super().__init__(state, state.outcome)
        self.outcome, self.page, self.pages = state.shown_outcome, state.page, state.pages
        self.panel, self.curve, self.contest = state.panel, state.curve, state.contest
        self.sweep, self.searcher = state.sweep, state.searcher
        self.read, self.left_out = state.read, state.left_out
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

    # The window

    @property
    def has_edge(self) -> bool:
        """Whether the window's edge can be dragged."""
        return not self.figure or self.touch == "window"

    @cached_property
    def scale(self) -> int:
        """How many tokens the width of the window's track stands for."""
        if self.has_edge or not self.figure:
            return self.slider_end
        # It allows for every step's window, so that the frame is seen to grow and shrink.
        windows = [step.changes.get("window", self.state.base.window) for step in self.figure.steps]
        sent = self.outcome.used + self.outcome.uncounted
        return int(max(*windows, self.scenario.window, sent))

    @property
    def blocks(self) -> list[Block]:
        blocks = [*map(self._named, blocks_of(self.outcome, self.read, self.scale))]
        # They keep one order, because an element that moves in the page cannot glide.
        return sorted(blocks, key=lambda block: block.key)

    def _named(self, block: Block) -> Block:
        if block.look == "free":
            name = self.t("picture.free", amount=self.amount(block.size))
            return block._replace(name=name, short_name="")
        if not block.key:
            return block  # The edge may lie across it, so a note under the rows names it.
        name = self.name(block.key) if block.items == 1 else self.t("picture.run", n=block.items)
        # The row's number stays the same while the item's key is edited.
        number = self.editor.current.rows[self._indexes[block.key]]
        return block._replace(name=name, key=str(number))

    @cached_property
    def pictures(self) -> "ItemPictures":
        from whatfits.lab.packer.pictures import ItemPictures  # Not every stage has one.

        return ItemPictures(self.outcome)

    # The rows

    @property
    def shown(self) -> range:
        """The positions on this page: in the rows' order, or for a tab in the scenario's."""
        first = self.page * ROWS_PER_PAGE
        return range(first, min(first + ROWS_PER_PAGE, len(self.outcome.decisions)))

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {item.key: index for index, item in enumerate(self.scenario.items)}

    @property
    def rows(self) -> list[ItemRow]:
        return self._rows([*self.read, *self.left_out][self.shown.start : self.shown.stop])

    @property
    def touched_rows(self) -> list[ItemRow]:
        """The row whose text a figure lets you edit, for a figure that shows no other."""
        items = [*self.read, *self.left_out]
        return self._rows([item for item in items if self.touch == f"{item.key}.content"])

    @property
    def rows_apart(self) -> tuple[list[ItemRow], list[ItemRow]] | None:
        """A challenge's editable rows and its others, if the others are so many as to be folded."""
        editable = [item for item in self.scenario.items if self._offered(item.key)]
        if len(self.scenario.items) - len(editable) <= MOST_FIXED:
            return None
        rows = {row.decision.key: row for row in self._rows([*self.read, *self.left_out])}
        # They keep the scenario's order, so that none moves while it is edited.
        return [rows.pop(item.key) for item in editable if item.key in rows], [*rows.values()]

    @property
    def can_rank(self) -> bool:
        return self.touch == "priorities" or "*.priority" in self.may_change

    def _offered(self, key: str) -> list[str]:
        allowed = {self.touch, *self.may_change}
        return [name for name in ITEM_FIELDS if {f"*.{name}", f"{key}.{name}"} & allowed]

    @property
    def runs(self) -> tuple[list[RowGroup], list[RowGroup]]:
        """A figure has no pages. It folds most of what is read, and of what is left out."""
        items = [*self.read, *self.left_out]
        rows = {row.decision.key: row for row in self._rows(items)}
        notable = set(rows)
        if len(rows) > MOST_UNFOLDED and not self.is_lean:
            notable = {item.key for item in items if item.required}
            notable |= {i.key for f in self.outcome.facts for i in items_with_fact(f.text, items)}
            notable.add(self.touch.removesuffix(".content"))
        read, left_out = (
            [
                RowGroup(is_folded, [rows[key] for key in keys])
                for is_folded, keys in folded_runs([item.key for item in section], notable)
            ]
            for section in (self.read, self.left_out)
        )
        return read, left_out

    def _rows(self, items: Sequence[ContextItem]) -> list[ItemRow]:
        """These items hold the text that is sent. Their fields hold the scenario's own."""
        ranks = {item.key: rank for rank, item in enumerate(by_rank(items))}
        rows = []
        for sent in items:
            index = self._indexes[sent.key]
            number, item = self.editor.current.rows[index], self.scenario.items[index]
            form = Form(self.config, self.t, ITEM_FIELDS, item, self.refusals(number), number)
            offered = self._offered(item.key) if self.figure or self.is_lean else []
            if "supersedes" in offered:
                others = [key for key in self._indexes if key != item.key]
                form = form._replace(choices={"supersedes": others})
            row = ItemRow(
                id=element_id(self.id, number),
                number=number,
                fields=RowFields(form, item, index + 1, self.has_rules, self.scenario.now, offered),
                decision=self.outcome.decisions[index],
                hue=hue_of(item.kind, item.provenance),
                rank=ranks[item.key],
                pieces=marked(sent.content, self.outcome.facts if self.config.marks else ()),
                is_shortened=sent.content != item.content,
            )
            rows.append(row)
        return rows

    # Words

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
        kept = [self.name(item.key) for item in self.read] if len(self.read) <= MOST_NAMED else []
        lists = {"picture.kept": kept, "picture.lost": outcome.lost, "picture.traps": outcome.traps}
        named = [self.t(k, names=self.t("list.comma").join(v)) for k, v in lists.items() if v]
        return " ".join([counts, *named])

    @property
    def spoken(self) -> list[str]:
        own = []
        if self.picture_name:
            from whatfits.lab.packer.spoken import picture_in_words  # Not every stage has one.

            own = picture_in_words(self, self.pictures)
        if self.picture_name == "every_size" and self.sweep and self.sweep.is_done:
            own = [
                self.t("spoken.sizes", name=self.name(item.key), ranges=self.ranges(item.key))
                for item in self.scenario.items[:MOST_NAMED]
            ]
        if own and not (self.has_edge or "window" in self.in_view):
            return own
        return [*own, self.summary, *self._beside_the_window()]

    def _beside_the_window(self) -> Iterator[str]:
        outcome = self.outcome
        if self.can_rank:  # A row can move without changing what is kept.
            names = [self.name(item.key) for item in by_rank(self.scenario.items)[:MOST_NAMED]]
            yield self.t("spoken.ranks", names=self.t("list.comma").join(names))
        if self.curve:
            holder, count = self.name(self.curve.holder), len(self.curve.percents)
            yield self.t("spoken.place", name=holder, place=self.curve.now, count=count)
            if (percent := self.curve.percents.get(self.curve.now)) is not None:
                yield self.t("spoken.chance", chance=self.chance(percent / 100))
        if self.scenario.reply:
            cost, room = outcome.reply_cost, outcome.reply_room
            reply = self.t("reply.fits" if cost <= room else "reply.cut", cost=cost, room=room)
            yield self.t("spoken.sentence", text=reply)
        if outcome.has_uncounted_wrappers and outcome.uncounted:
            yield self.t("wrappers.uncounted")

    def ranges(self, key: str) -> str:
        """The window sizes at which an item is kept."""
        if not self.sweep or not (spans := self.sweep.kept[key]):
            return self.t("sizes.never")
        words = []
        for span in spans[:MOST_RANGES]:
            if span.last == self.sweep.largest:
                words.append(self.t("sizes.from", first=span.first))
            elif span.first == span.last:
                words.append(f"{span.first:,}")
            else:
                words.append(self.t("sizes.range", first=span.first, last=span.last))
        return self.t("list.comma").join([*words, "…"] if spans[MOST_RANGES:] else words)
