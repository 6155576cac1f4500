"""What the whole run costs: the transcript page's three ways, and a cut made by hand."""

from functools import lru_cache

from whatfits.lab.transcript.billing import WAYS, Billing, Calls, estimate
from whatfits.lab.transcript.loop_view import Bill, bill_of
from whatfits.lab.transcript.settings import Fitting
from whatfits.lab.trimming.cuts import cut_by_hand
from whatfits.lab.trimming.history import StoredRequest
from whatfits.lab.trimming.scenario import TrimScenario
from whatfits.transcripts.loop import SentMessage, as_sent, size_after


@lru_cache(maxsize=8)
def three_bills(history: StoredRequest, usable: int, pins: frozenset[int]) -> dict[str, Bill]:
    billing = Billing(history.opened, usable, pins)
    while not billing.is_done:
        billing.advance()
    return {way: bill_of(way, billing.ways[way], Fitting(usable)) for way in WAYS}


def bill_by_hand(scenario: TrimScenario) -> Bill:
    opened, usable, pins = scenario.history.opened, scenario.usable, scenario.pins
    requests: list[list[SentMessage]] = [[]]
    for earlier in map(opened.fitter.before, opened.positions):
        requests.append(as_sent(cut_by_hand(earlier, scenario.trim, usable, pins), earlier.entries))
    sizes = [*map(size_after, requests, requests[1:])]
    return bill_of(scenario.trim, Calls([*map(estimate, sizes)]), Fitting(usable))
