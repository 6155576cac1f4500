"""Decide what goes into a language model's context window."""

from whatfits.core.access import Clearance, ForStep, WithoutTools
from whatfits.core.builder import ContextBuilder
from whatfits.core.counters import (
    Counter,
    count_as_message,
    count_by_script,
    count_chars,
    count_words,
    estimate_messages,
)
from whatfits.core.facts import items_with_fact
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.pressure import Degrade, Section
from whatfits.core.pruning import Deduplicate, DropExpired, DropSuperseded
from whatfits.core.ranking import TopK, rank_by_relevance
from whatfits.core.render import render_context, render_item, to_messages
from whatfits.core.rules import Room, Rule, Verdict
from whatfits.core.selection import ContextOverflowError, Decision, Selection
from whatfits.core.shorten import keep_identifiers
from whatfits.core.steps import AgentState, Step, build_context, select_for_step, state_line
from whatfits.core.tools import Tool, Toolbox
from whatfits.core.truncation import truncate
from whatfits.tokenizers import tiktoken_counter

__all__ = [
    "AgentState",
    "Clearance",
    "ContextBudget",
    "ContextBuilder",
    "ContextItem",
    "ContextOverflowError",
    "Counter",
    "Decision",
    "Deduplicate",
    "Degrade",
    "DropExpired",
    "DropSuperseded",
    "ForStep",
    "Room",
    "Rule",
    "Section",
    "Selection",
    "Step",
    "Tool",
    "Toolbox",
    "TopK",
    "Verdict",
    "WithoutTools",
    "build_context",
    "count_as_message",
    "count_by_script",
    "count_chars",
    "count_words",
    "estimate_messages",
    "items_with_fact",
    "keep_identifiers",
    "rank_by_relevance",
    "render_context",
    "render_item",
    "select_for_step",
    "state_line",
    "tiktoken_counter",
    "to_messages",
    "truncate",
]
