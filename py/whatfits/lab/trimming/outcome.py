"""The request that a scenario's last call sends, and what a lesson can quote of it."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Any

from whatfits.lab.shared.prices import money
from whatfits.lab.transcript.loop_view import Bill
from whatfits.lab.trimming.bills import bill_by_hand, three_bills
from whatfits.lab.trimming.cuts import cut_by_hand, keeping, size_of
from whatfits.lab.trimming.rules import Breach, breaches
from whatfits.lab.trimming.scenario import BY_HAND, FITS, TrimScenario
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.model import Entry, Part
from whatfits.transcripts.paths import replaced
from whatfits.transcripts.writing import changes_to


def kind_of(part: Part) -> str:
    """One of the kinds that the picture tells apart."""
    if part.kind == "media":
        return "image"
    return part.kind if part.kind in ("thinking", "call", "result") else "text"


class TrimOutcome:
    def __init__(self, scenario: TrimScenario, kept: Collection[str] | None = None) -> None:
        """`kept` are the keys of the messages that a learner's function chose."""
        opened, usable, pins = scenario.history.opened, scenario.usable, scenario.pins
        self.scenario, self.fitter = scenario, opened.fitter
        self.trim = scenario.trim if kept is None else ""
        self.messages = self.fitter.transcript.messages
        self.total, self.calls = self.fitter.total, len(opened.calls)
        self.draft = Draft(self.fitter.count)
        self.must_stay = 0
        """Set where `fit_transcript` raises ContextOverflowError, and so there is no request."""
        if kept is not None:
            self.draft = keeping(self.fitter, kept)
        elif self.trim in BY_HAND:
            self.draft = cut_by_hand(self.fitter, self.trim, usable, pins)
        elif self.trim in FITS:
            # The steps of `fit_transcript`, without reading the history again at each slider move.
            fit = opened.fit(usable, pins, stable=self.trim == "stable")
            self.draft, self.must_stay = (fit.draft, 0) if fit.draft else (self.draft, fit.used)
        self.used = size_of(self.fitter, self.draft)
        self.sent = [entry for entry in self.messages if entry not in self.draft.dropped]

    def cost(self, entry: Entry, part: Part) -> int:
        """What is sent of it."""
        return 0 if entry in self.draft.dropped else self.draft.cost(part)

    @cached_property
    def breach(self) -> Breach | None:
        """Only the first, so that mending one rule brings up the next."""
        found = breaches(self.fitter, self.draft, self.scenario.window)
        return None if self.must_stay else next(found, None)

    @property
    def is_accepted(self) -> bool:
        return not (self.must_stay or self.breach)

    @cached_property
    def by_kind(self) -> Counter[str]:
        """The tokens that are sent."""
        tokens: Counter[str] = Counter()
        for entry in self.fitter.entries:
            for part in entry.parts:
                tokens[kind_of(part)] += self.cost(entry, part)
        return tokens

    @property
    def has_its_images(self) -> bool:
        images = [(entry, image.part) for entry in self.messages for image in entry.images]
        return all(self.cost(entry, part) == part.cost for entry, part in images)

    @property
    def first_call_over(self) -> int | None:
        calls = enumerate(self.scenario.history.opened.calls, start=1)
        return next((n for n, call in calls if call.tokens > self.scenario.usable), None)

    @property
    def request(self) -> Any:
        whole = self.scenario.history.request
        return replaced(whole, changes_to(whole, ("messages",), self.fitter.transcript, self.draft))

    @cached_property
    def bills(self) -> dict[str, Bill]:
        """A cut by hand has one only if its request would be taken."""
        scenario = self.scenario
        bills = three_bills(scenario.history, scenario.usable, scenario.pins)
        if self.trim in BY_HAND and self.is_accepted:
            return {**bills, self.trim: bill_by_hand(scenario)}
        return bills

    @property
    def bill(self) -> Bill | None:
        bill = self.bills.get(self.trim)
        return bill if bill and bill.calls.usages else None

    @property
    def money(self) -> dict[str, str]:
        return {way: money(bill.dollars) for way, bill in self.bills.items()}

    @property
    def tokens(self) -> dict[str, int]:
        """Of all the calls together."""
        return {way: sum(u.input for u in bill.calls.usages) for way, bill in self.bills.items()}

    @property
    def outline(self) -> list[tuple[str, int]]:
        """For an exercise: each message's kind, and its size without its thinking."""
        bare = keeping(self.fitter, ())
        return [
            ("result" if each.answers else "call" if each.calls else "text", bare.total([each]))
            for each in self.messages
        ]

    @property
    def room(self) -> int:
        """What the system prompt, the tools and the answer leave for messages."""
        return self.scenario.usable - size_of(self.fitter, keeping(self.fitter, ()))
