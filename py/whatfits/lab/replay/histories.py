"""The ways of shortening a history that a run's settings can name."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from whatfits.core.history.clearing import ClearResults, DropOldest
from whatfits.core.history.compaction import Compactor
from whatfits.core.history.messages import HistoryPolicy, Message
from whatfits.core.history.summaries import Summariser, summarise_openings, summarise_steps

if TYPE_CHECKING:
    from whatfits.lab.replay.scenario import RunScenario


def timed_out(messages: Sequence[Message]) -> str:
    raise TimeoutError


SUMMARISERS: Mapping[str, Summariser] = {
    "template": summarise_steps,
    "openings": summarise_openings,
    "failing": timed_out,
}
HISTORY_POLICIES: Mapping[str, Callable[["RunScenario"], HistoryPolicy | None]] = {
    "all": lambda _: None,
    "oldest": lambda _: DropOldest(),
    "chunks": lambda s: DropOldest(*s.thresholds),
    "summary": lambda s: Compactor(*s.thresholds, s.primers, s.recents, SUMMARISERS[s.summariser]),
    "clear": lambda s: ClearResults(*s.thresholds),
}
