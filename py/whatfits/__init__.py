"""Decide what goes into a language model's context window."""

from whatfits.core.builder import ContextBuilder
from whatfits.core.counters import Counter, count_by_script, count_chars, count_words
from whatfits.core.facts import items_with_fact
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.render import render_context, render_item
from whatfits.core.selection import ContextOverflowError, Decision, Selection

__all__ = [
    "ContextBudget",
    "ContextBuilder",
    "ContextItem",
    "ContextOverflowError",
    "Counter",
    "Decision",
    "Selection",
    "count_by_script",
    "count_chars",
    "count_words",
    "items_with_fact",
    "render_context",
    "render_item",
]
