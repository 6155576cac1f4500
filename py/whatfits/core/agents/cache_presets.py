"""Vendors' cache terms. They change, and differ by model: check them before you rely on one."""

from collections.abc import Mapping
from dataclasses import replace

from whatfits.core.agents.cache import CacheTerms

# Claude Sonnet 4.5, 4.6 and 5, and Opus 4.8. Other models have a minimum of 512, 2,048 or 4,096.
_ANTHROPIC = CacheTerms(
    tools_first=True,
    checked="2026-12-25",
    source="https://platform.claude.com/docs/en/build-with-claude/prompt-caching",
)
_OPENAI = replace(_ANTHROPIC, source="https://developers.openai.com/api/docs/guides/prompt-caching")

CACHE_PRESETS: Mapping[str, CacheTerms] = {
    "anthropic-5m": _ANTHROPIC,
    "anthropic-1h": replace(_ANTHROPIC, ttl=3600, write_price=2),
    # GPT-5 models before 5.5, with in-memory retention. A read is 0.25 on GPT-4.1, 0.5 on GPT-4o.
    "openai-128": replace(_OPENAI, granularity=128, write_price=1, whole_parts=False),
    # GPT-5.6 and later, at the default lifetime. A few of them read at 0.05.
    "openai-30m": replace(_OPENAI, ttl=1800),
}
