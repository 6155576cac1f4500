"""Turn a scenario's settings into the library's Policy, and play its tasks through that."""

from dataclasses import replace
from functools import lru_cache

from whatfits.core.agents.cache import CacheTerms
from whatfits.core.agents.cache_presets import CACHE_PRESETS
from whatfits.core.counters import count_chars
from whatfits.core.items import ContextBudget
from whatfits.core.replay.evaluation import Evaluation, TaskResult, evaluate
from whatfits.core.replay.player import replay
from whatfits.core.replay.policy import Limits, Policy
from whatfits.lab.replay.scenario import HISTORY_POLICIES, RunScenario
from whatfits.lab.replay.story import Edits, Story, scripts_of


def _cache(scenario: RunScenario) -> CacheTerms | None:
    if scenario.cache == "no_cache":
        return None
    edited = {term: v for term, v in scenario.values_for("terms").items() if v is not None}
    if edited:  # They are no longer the vendor's.
        edited |= {"checked": "", "source": ""}
    return replace(CACHE_PRESETS[scenario.cache], **edited)


def policy_of(scenario: RunScenario) -> Policy:
    return Policy(
        ContextBudget(scenario.window),
        history=HISTORY_POLICIES[scenario.history](scenario),
        counter=count_chars,  # A run's file gives its sizes in this unit.
        cache=_cache(scenario),
        limits=Limits(**scenario.values_for("limits")),
        **scenario.values_for("policy"),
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
