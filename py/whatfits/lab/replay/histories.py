"""The ways of shortening a history that a run's settings can name."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from whatfits.core.history.clearing import ClearResults, DropOldest
from whatfits.core.history.compaction import Compactor
from whatfits.core.history.messages import HistoryPolicy, Message
from whatfits.core.history.summaries import (
    Summariser,
    WrittenSummary,
    summarise_openings,
    summarise_steps,
)
from whatfits.inputs.fields import Name

if TYPE_CHECKING:
    from whatfits.lab.replay.scenario import RunScenario


def timed_out(messages: Sequence[Message]) -> str:
    raise TimeoutError


class OwnSummary:
    """The field for a summary by hand. It is too short to hold the messages themselves."""

    most = 200

    def read(self, value: object) -> str:
        return Name(self.most, may_be_blank=True).read(value)


SUMMARISERS: Mapping[str, Callable[["RunScenario"], Summariser]] = {
    "template": lambda _: summarise_steps,
    "openings": lambda _: summarise_openings,
    "failing": lambda _: timed_out,
    "by_hand": lambda s: WrittenSummary(s.own_summary),
}
HISTORY_POLICIES: Mapping[str, Callable[["RunScenario"], HistoryPolicy | None]] = {
    "all": lambda _: None,
    "oldest": lambda _: DropOldest(),
    "chunks": lambda s: DropOldest(*s.thresholds),
    "summary": lambda s: Compactor(
        *s.thresholds, s.primers, s.recents, SUMMARISERS[s.summariser](s)
    ),
    "clear": lambda s: ClearResults(*s.thresholds),
}
