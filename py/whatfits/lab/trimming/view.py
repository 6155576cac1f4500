"""What the templates in site/templates/trimming see."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from whatfits.inputs.errors import excerpt
from whatfits.lab.shared.prices import PRICES, money
from whatfits.lab.shared.scenario_view import ScenarioView
from whatfits.lab.transcript.loop_view import Bill
from whatfits.lab.trimming.close_up import Round, close_up
from whatfits.lab.trimming.outcome import TrimOutcome
from whatfits.lab.trimming.rules import SOURCES
from whatfits.lab.trimming.scenario import GROUPS
from whatfits.lab.trimming.strips import Strip, strip_of

_LONGEST_TEXT = 100


def _abridged(value: object) -> object:
    if isinstance(value, dict):
        return {name: _abridged(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(_abridged, value)]
    return excerpt(value, _LONGEST_TEXT) if isinstance(value, str) else value


@dataclass
class TrimView(ScenarioView):
    outcome: TrimOutcome
    slider_end: int
    billed: TrimOutcome | None
    """Whose bills are shown. During a drag that is an earlier outcome, until there is a pause."""

    kinds = ("text", "thinking", "call", "result", "image")
    prices, sources, money = PRICES, SOURCES, staticmethod(money)

    @property
    def groups(self) -> Mapping[str, Iterable[str]]:
        return GROUPS

    @property
    def other_settings(self) -> object:
        return [self.setting(name) for name in self.fields if name != "window"]

    @property
    def is_bill_behind(self) -> bool:
        return self.billed not in (None, self.outcome)

    @property
    def scale(self) -> int:
        return max(self.outcome.total, self.outcome.scenario.window)

    @property
    def history(self) -> Strip:
        return strip_of(self.outcome, is_whole=True)

    @property
    def request(self) -> Strip:
        return strip_of(self.outcome, is_whole=False)

    @cached_property
    def close_up(self) -> list[Round]:
        return close_up(self.outcome)

    @property
    def json(self) -> str:
        """The close-up's messages, as they are sent."""
        shown = {lines.entry for each in self.close_up for lines in each.messages}
        pairs = zip(self.outcome.sent, self.outcome.request["messages"], strict=True)
        messages = [_abridged(message) for entry, message in pairs if entry in shown]
        return json.dumps(messages, indent=2, ensure_ascii=False)

    @property
    def verdict(self) -> str:
        outcome = self.outcome
        return "unsent" if outcome.must_stay else "refused" if outcome.breach else "accepted"

    @property
    def reason(self) -> str:
        if not (breach := self.outcome.breach):
            return ""
        over = self.outcome.used - self.outcome.scenario.window
        return self.t(f"trimming.breach.{breach.code}", index=breach.message, over=over)

    @property
    def headline(self) -> str:
        needed, usable = self.outcome.must_stay, self.outcome.scenario.usable
        return self.t(f"trimming.verdict.{self.verdict}", needed=needed, usable=usable)

    @property
    def sizes(self) -> str:
        outcome = self.outcome
        return self.t(
            "trimming.sizes",
            sent=len(outcome.sent),
            count=len(outcome.messages),
            used=outcome.used,
            total=outcome.total,
            window=outcome.scenario.window,
        )

    def bill_name(self, bill: Bill) -> str:
        return self.t.messages.get(f"trimming.way.{bill.way}") or self.t(f"option.{bill.way}")

    @property
    def summary(self) -> str:
        sentences = [] if self.outcome.must_stay else [self.sizes]
        sentences += [self.headline, self.reason]
        if self.billed is self.outcome and self.outcome.is_accepted and self.outcome.bill:
            sentences.append(self.t("trimming.bill.said", money=money(self.outcome.bill.dollars)))
        return " ".join(filter(None, sentences))
