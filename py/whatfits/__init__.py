"""Decide what goes into a language model's context window."""

from whatfits.core.agents.cache import CacheTerms, CacheUse, PromptCache, first_difference
from whatfits.core.agents.cache_presets import CACHE_PRESETS
from whatfits.core.agents.isolation import Report, SubAgent
from whatfits.core.agents.spending import Ruling, SpendBudget, backpressure_ms, rule_on, spend
from whatfits.core.agents.steps import AgentState, Step, build_context, select_for_step, state_line
from whatfits.core.agents.tools import Tool, Toolbox
from whatfits.core.builder import ContextBuilder
from whatfits.core.counters import (
    Counter,
    count_as_message,
    count_by_script,
    count_chars,
    count_words,
    estimate_messages,
)
from whatfits.core.history.checkpoint import Checkpoint
from whatfits.core.history.clearing import ClearResults, DropOldest, clear_tool_results
from whatfits.core.history.compaction import Compactor, compact_history
from whatfits.core.history.messages import Compaction, HistoryPolicy, Message
from whatfits.core.history.notes import Manifest, Scratchpad
from whatfits.core.history.summaries import summarise_openings, summarise_steps
from whatfits.core.items import (
    ContextBudget,
    ContextItem,
    ContextOverflowError,
    Decision,
    Selection,
)
from whatfits.core.render import render_context, render_item, to_messages
from whatfits.core.replay.answers import AnswerScore, Question, score_answers
from whatfits.core.replay.evaluation import Evaluation, TaskResult, evaluate
from whatfits.core.replay.invariants import broken_invariants, stable_prefix
from whatfits.core.replay.player import Session, replay
from whatfits.core.replay.policy import Limits, Policy
from whatfits.core.replay.results import Call, Loss, Run
from whatfits.core.replay.sample_questions import sample_questions
from whatfits.core.replay.script import Document, Script, ScriptedStep, padded
from whatfits.core.rules.access import Clearance, ForStep, WithoutTools
from whatfits.core.rules.pressure import Degrade, Section
from whatfits.core.rules.pruning import Deduplicate, DropExpired, DropSuperseded
from whatfits.core.rules.ranking import TopK, rank_by_relevance
from whatfits.core.rules.truncation import truncate
from whatfits.core.rules.verdicts import Room, Rule, Verdict
from whatfits.core.text.facts import items_with_fact
from whatfits.core.text.identifiers import keep_identifiers
from whatfits.core.text.position import Position, position_of, restate_goal
from whatfits.tokenizers import tiktoken_counter
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.files import load_transcript
from whatfits.transcripts.fit import fit_transcript
from whatfits.transcripts.hooks import langchain_hook, openai_agents_hook, pydantic_ai_hook
from whatfits.transcripts.results import FittedTranscript

__version__ = "0.2.0"
__all__ = [  # noqa: RUF022 (by idea, in the order of the course)
    # The packer
    "ContextItem",
    "ContextBudget",
    "ContextBuilder",
    "Selection",
    "Decision",
    "ContextOverflowError",
    "render_context",
    "render_item",
    "to_messages",
    # Counting
    "Counter",
    "count_words",
    "count_chars",
    "count_by_script",
    "count_as_message",
    "estimate_messages",
    "tiktoken_counter",
    # Rules
    "Rule",
    "Room",
    "Verdict",
    "DropSuperseded",
    "ForStep",
    "WithoutTools",
    "Clearance",
    "DropExpired",
    "Deduplicate",
    "TopK",
    "rank_by_relevance",
    "Section",
    "Degrade",
    "truncate",
    # Inside a text
    "items_with_fact",
    "position_of",
    "Position",
    "restate_goal",
    "keep_identifiers",
    # History
    "Message",
    "Compaction",
    "HistoryPolicy",
    "compact_history",
    "Compactor",
    "summarise_steps",
    "summarise_openings",
    "clear_tool_results",
    "ClearResults",
    "DropOldest",
    "Scratchpad",
    "Manifest",
    "Checkpoint",
    # Tools and steps
    "Tool",
    "Toolbox",
    "Step",
    "AgentState",
    "build_context",
    "select_for_step",
    "state_line",
    # The prompt cache
    "PromptCache",
    "CacheTerms",
    "CacheUse",
    "CACHE_PRESETS",
    "first_difference",
    # Sub-agents and spending
    "SubAgent",
    "Report",
    "SpendBudget",
    "Ruling",
    "spend",
    "rule_on",
    "backpressure_ms",
    # Replay
    "Script",
    "ScriptedStep",
    "Document",
    "padded",
    "Policy",
    "Limits",
    "replay",
    "Session",
    "Run",
    "Call",
    "Loss",
    # Evaluation
    "evaluate",
    "Evaluation",
    "TaskResult",
    "broken_invariants",
    "stable_prefix",
    "score_answers",
    "Question",
    "AnswerScore",
    "sample_questions",
    # Transcripts
    "fit_transcript",
    "load_transcript",
    "FittedTranscript",
    "TranscriptError",
    "langchain_hook",
    "openai_agents_hook",
    "pydantic_ai_hook",
]
