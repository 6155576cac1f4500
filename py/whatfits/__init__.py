"""Decide what goes into a language model's context window."""

from whatfits.core.access import Clearance, ForStep, WithoutTools
from whatfits.core.builder import ContextBuilder
from whatfits.core.cache import CacheTerms, CacheUse, PromptCache, first_difference
from whatfits.core.cache_presets import CACHE_PRESETS
from whatfits.core.checkpoint import Checkpoint
from whatfits.core.clearing import ClearResults, DropOldest, clear_tool_results
from whatfits.core.compaction import Compactor, compact_history
from whatfits.core.counters import (
    Counter,
    count_as_message,
    count_by_script,
    count_chars,
    count_words,
    estimate_messages,
)
from whatfits.core.evaluation import Evaluation, TaskResult, evaluate
from whatfits.core.facts import items_with_fact
from whatfits.core.history import Compaction, HistoryPolicy, Message
from whatfits.core.invariants import broken_invariants, stable_prefix
from whatfits.core.isolation import Report, SubAgent
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.notes import Manifest, Scratchpad
from whatfits.core.position import Position, position_of, restate_goal
from whatfits.core.pressure import Degrade, Section
from whatfits.core.pruning import Deduplicate, DropExpired, DropSuperseded
from whatfits.core.ranking import TopK, rank_by_relevance
from whatfits.core.render import render_context, render_item, to_messages
from whatfits.core.replay.player import Session, replay
from whatfits.core.replay.policy import Limits, Policy
from whatfits.core.replay.results import Call, Loss, Run
from whatfits.core.replay.script import Document, Script, ScriptedStep, padded
from whatfits.core.rules import Room, Rule, Verdict
from whatfits.core.selection import ContextOverflowError, Decision, Selection
from whatfits.core.shorten import keep_identifiers
from whatfits.core.spending import Ruling, SpendBudget, backpressure_ms, rule_on, spend
from whatfits.core.steps import AgentState, Step, build_context, select_for_step, state_line
from whatfits.core.summaries import summarise_openings, summarise_steps
from whatfits.core.tools import Tool, Toolbox
from whatfits.core.truncation import truncate
from whatfits.tokenizers import tiktoken_counter
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.files import load_transcript
from whatfits.transcripts.fit import fit_transcript
from whatfits.transcripts.results import FittedTranscript

__version__ = "0.1.0"
__all__ = [
    "CACHE_PRESETS",
    "AgentState",
    "CacheTerms",
    "CacheUse",
    "Call",
    "Checkpoint",
    "ClearResults",
    "Clearance",
    "Compaction",
    "Compactor",
    "ContextBudget",
    "ContextBuilder",
    "ContextItem",
    "ContextOverflowError",
    "Counter",
    "Decision",
    "Deduplicate",
    "Degrade",
    "Document",
    "DropExpired",
    "DropOldest",
    "DropSuperseded",
    "Evaluation",
    "FittedTranscript",
    "ForStep",
    "HistoryPolicy",
    "Limits",
    "Loss",
    "Manifest",
    "Message",
    "Policy",
    "Position",
    "PromptCache",
    "Report",
    "Room",
    "Rule",
    "Ruling",
    "Run",
    "Scratchpad",
    "Script",
    "ScriptedStep",
    "Section",
    "Selection",
    "Session",
    "SpendBudget",
    "Step",
    "SubAgent",
    "TaskResult",
    "Tool",
    "Toolbox",
    "TopK",
    "TranscriptError",
    "Verdict",
    "WithoutTools",
    "backpressure_ms",
    "broken_invariants",
    "build_context",
    "clear_tool_results",
    "compact_history",
    "count_as_message",
    "count_by_script",
    "count_chars",
    "count_words",
    "estimate_messages",
    "evaluate",
    "first_difference",
    "fit_transcript",
    "items_with_fact",
    "keep_identifiers",
    "load_transcript",
    "padded",
    "position_of",
    "rank_by_relevance",
    "render_context",
    "render_item",
    "replay",
    "restate_goal",
    "rule_on",
    "select_for_step",
    "spend",
    "stable_prefix",
    "state_line",
    "summarise_openings",
    "summarise_steps",
    "tiktoken_counter",
    "to_messages",
    "truncate",
]
