"""Turn a scenario's settings into the library's Policy, and play its tasks through that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from whatfits.core.cache import CacheTerms
from whatfits.core.cache_presets import CACHE_PRESETS
from whatfits.core.clearing import ClearResults, DropOldest
from whatfits.core.compaction import Compactor
from whatfits.core.evaluation import Evaluation, TaskResult, evaluate
from whatfits.core.history import HistoryPolicy, Message
from whatfits.core.items import ContextBudget
from whatfits.core.replay.player import replay
from whatfits.core.replay.policy import Limits, Policy
from whatfits.core.summaries import Summariser, summarise_openings, summarise_steps
from whatfits.lab.replay.scenario import RunScenario
from whatfits.lab.replay.story import Edits, Story, scripts_of

CACHE_TERMS = {
    "min_prefix": "min_prefix",
    "granularity": "granularity",
    "cache_ttl": "ttl",
    "write_price": "write_price",
    "read_price": "read_price",
}
"""The settings that override a preset, each with its field of CacheTerms."""


def timed_out(messages: Sequence[Message]) -> str:
    raise TimeoutError


_SUMMARISERS: dict[str, Summariser] = {
    "template": summarise_steps,
    "openings": summarise_openings,
    "failing": timed_out,
}


def _history(scenario: RunScenario) -> HistoryPolicy | None:
    thresholds = scenario.trigger / 100, scenario.target / 100
    policies: dict[str, HistoryPolicy] = {
        "oldest": DropOldest(),
        "chunks": DropOldest(*thresholds),
        "clear": ClearResults(*thresholds),
        "summary": Compactor(
            *thresholds, scenario.primers, scenario.recents, _SUMMARISERS[scenario.summariser]
        ),
    }
    return policies.get(scenario.history)


def _cache(scenario: RunScenario) -> CacheTerms | None:
    if scenario.cache not in CACHE_PRESETS:
        return None
    edited = {
        term: v for name, term in CACHE_TERMS.items() if (v := getattr(scenario, name)) is not None
    }
    if edited:  # They are no longer the vendor's.
        edited |= {"checked": "", "source": ""}
    return replace(CACHE_PRESETS[scenario.cache], **edited)


def policy_of(scenario: RunScenario) -> Policy:
    return Policy(
        ContextBudget(scenario.window),
        history=_history(scenario),
        documents=scenario.documents,
        top_k=scenario.top_k,
        drop_superseded=scenario.drop_superseded,
        scratchpad=scenario.scratchpad,
        restate_goal=scenario.restate_goal,
        timestamp=scenario.timestamp,
        tool_order=scenario.tool_order,
        disabled_tools=scenario.when_disabled,
        cache=_cache(scenario),
        isolate=scenario.isolate,
        report_tokens=scenario.report_tokens,
        limits=Limits(
            scenario.session_limit,
            scenario.task_limit,
            scenario.agent_limit,
            scenario.mode,
            scenario.already_spent,
            scenario.approvals,
        ),
        max_steps=scenario.max_steps,
        resume=scenario.resume,
    )


def play_through(story: Story, edits: Edits, policy: Policy) -> Evaluation:
    first, *others = scripts = scripts_of(story, edits)
    if others:
        return evaluate(scripts, policy)
    # A single run is charted and not scored, so it is spared the checking of invariants.
    return Evaluation((TaskResult(first.name, replay(first, policy), ()),))


# Most edits leave the policies that are there for comparison as they were.
_remembered = lru_cache(maxsize=6)(play_through)


def play(scenario: RunScenario) -> Evaluation:
    return _remembered(scenario.story, scenario.edits, policy_of(scenario))
