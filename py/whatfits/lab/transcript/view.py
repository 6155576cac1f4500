"""Everything that the transcript's templates show, worked out from one fit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from whatfits.inputs.errors import excerpt
from whatfits.lab.shared.counting import ENCODINGS
from whatfits.lab.shared.picture import round_up
from whatfits.lab.shared.settings import MAX_WINDOW
from whatfits.lab.shared.view import Control, View
from whatfits.lab.transcript import charts
from whatfits.lab.transcript.billing import Billing
from whatfits.lab.transcript.loop_view import LoopView
from whatfits.lab.transcript.opened import Fit, Opened
from whatfits.lab.transcript.settings import Fitting
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.model import Entry, TranscriptFinding
from whatfits.transcripts.results import MessageDecision

PAGE_ROWS = 25
MOST_OF_A_FINDING = 3

# The first of these that the course has is the stage that a finding links to.
STAGES: Mapping[str, tuple[str, ...]] = {
    "repeated": ("sources",),
    "huge_result": ("just-in-time", "compaction", "window"),
    "unused_tools": ("steps",),
    "timestamp": ("cache",),
    "result_without_call": ("compaction", "required"),
    "call_without_result": ("compaction", "required"),
    "late_result": ("compaction", "required"),
    "thinking_invalidated": ("cache",),
    "uncounted": ("tokens",),
    "stored_context": ("tokens",),
    "vendor_count": ("tokens",),
}


class Remark(NamedTuple):
    code: str
    text: str
    key: str
    """That of the message that it is about, if any."""
    stage: Mapping[str, str] | None
    more: int
    """How many others of its kind are not listed."""


@dataclass
class TranscriptView(View):
    opened: Opened
    fit: Fit
    page: int
    unfolded: frozenset[str]
    is_paste_refused: bool
    billing: Billing

    def __post_init__(self) -> None:
        self.choices: Fitting = self.editor.state.scenario
        choices, fit = self.choices, self.fit
        self.counter, self.stages = choices.counter, self.config.links["stages"]
        self.format = FORMATS[self.opened.fitter.transcript.format]
        self.total = self.opened.fitter.total
        self.shortfall = max(0, fit.used - choices.usable)
        self.is_exact = self.counter in ENCODINGS
        self.slider_end = min(round_up(self.total + choices.reserve), MAX_WINDOW)
        self.scale = max(self.slider_end, choices.window, self.total)
        self.blocks = charts.lay_out(fit.decisions, self.scale)
        self.outcomes = Counter[str](each.outcome for each in fit.decisions if each.key.isdigit())
        self.largest = max((each.original_cost for each in fit.decisions), default=0) or 1
        self.calls = [call.tokens for call in self.opened.calls]
        places = charts.evenly_spaced(len(self.calls), charts.MOST_BARS)
        self.bars = [(n + 1, self.calls[n]) for n in places]
        self.chart_top = round_up(max(self.calls))
        self.pages = max(1, -(-len(self._listed) // PAGE_ROWS))
        self.page = min(max(0, self.page), self.pages - 1)

    @cached_property
    def loop(self) -> LoopView:
        return LoopView(self.billing, self.choices)

    def setting(self, name: str) -> Control:
        control = super().setting(name)
        is_ours_to_say = name == "call" and not control.problem
        return control._replace(value=self.billing.call) if is_ours_to_say else control

    @property
    def is_unfinished(self) -> bool:
        return not self.billing.is_done

    @property
    def can_download(self) -> bool:
        """Not while the fit is of other values than the ones that stand in the page's fields."""
        refused = self.refusals().keys() & {"window", "reserve", "counter", "conversation"}
        return not (self.shortfall or refused or self.is_paste_refused)

    def amount(self, n: int) -> str:
        return self.t("unit.words" if self.counter == "words" else "unit.tokens", n=n)

    def lane_cost(self, lane: int) -> int:
        return sum(block.cost for block in self.blocks if block.lane == lane)

    @property
    def tally(self) -> str:
        counts = {name: self.outcomes[name] for name in ("unchanged", "shortened", "dropped")}
        return self.t("transcript.tally", **counts)

    @property
    def summary(self) -> str:
        if self.shortfall:
            return self.t("picture.short", amount=self.amount(self.shortfall))
        used = self.t("picture.used", used=self.fit.used, usable=self.amount(self.choices.usable))
        return self.t("transcript.summary", used=used, tally=self.tally)

    @cached_property
    def kinds_sent(self) -> Counter[str]:
        sent: Counter[str] = Counter()
        if draft := self.fit.draft:
            for entry in self.opened.fitter.entries:
                for part in entry.parts if entry not in draft.dropped else ():
                    sent[part.kind] += draft.cost(part)
            sent["framing"] = self.fit.used - sent.total()
        return sent

    @property
    def first_call_over(self) -> int | None:
        over = (n for n, size in enumerate(self.calls, 1) if size > self.choices.usable)
        return next(over, None)

    def _remark(self, finding: TranscriptFinding, more: int) -> Remark:
        values: dict[str, Any] = dict(finding.values)
        values |= {name: str(values[name]) for name in ("index", "other") if name in values}
        if "tokens" in values:
            values["amount"] = self.amount(values["tokens"])
        stage = next(
            (self.stages[s] for s in STAGES.get(finding.code, ()) if s in self.stages), None
        )
        text = self.t(f"transcript.finding.{finding.code}.text", **values)
        return Remark(finding.code, text, values.get("index", ""), stage, more)

    def remarks(self) -> Iterator[Remark]:
        by_code: dict[str, list[TranscriptFinding]] = {}
        for finding in (*self.fit.warnings, *self.opened.findings):
            by_code.setdefault(finding.code, []).append(finding)
        for findings in by_code.values():
            for n, finding in enumerate(findings[:MOST_OF_A_FINDING], start=1):
                yield self._remark(finding, len(findings) - n if n == MOST_OF_A_FINDING else 0)

    @cached_property
    def _listed(self) -> list[tuple[Entry, MessageDecision]]:
        rows = list(zip(self.opened.fitter.entries, self.fit.decisions, strict=True))
        if self.choices.order == "largest":
            rows.sort(key=lambda row: -row[1].original_cost)
        elif self.choices.order == "changed":
            rows = [row for row in rows if row[1].outcome != "unchanged"]
        return rows

    def page_of(self, key: str) -> int:
        return [entry.key for entry, _ in self._listed].index(key) // PAGE_ROWS

    def rows(self) -> list[tuple[Entry, MessageDecision]]:
        return self._listed[self.page * PAGE_ROWS : (self.page + 1) * PAGE_ROWS]

    def why(self, decision: MessageDecision) -> str:
        return self.t(f"transcript.why.{decision.cause}", detail=decision.detail)

    def text(self, entry: Entry, *, fitted: bool = False) -> str:
        rewrites = self.fit.draft.rewrites if fitted and self.fit.draft else {}
        names = (name for _, name in entry.calls)
        pieces = []
        for part in entry.parts:
            text = rewrites[part].text if part in rewrites else part.text
            if part.kind == "call":
                text = f"{next(names, '')} {text}".lstrip()
            pieces.append(text or (self.t("transcript.image") if part.kind == "media" else ""))
        return "\n\n".join(filter(None, pieces))

    def preview(self, entry: Entry) -> str:
        return excerpt(" ".join(self.text(entry)[:400].split()), 160)
