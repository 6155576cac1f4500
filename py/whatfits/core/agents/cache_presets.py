"""Vendors' cache terms. They change, and differ by model: check them before you rely on one.

They were checked against stored copies of each `source`, not the live pages, and against
https://github.com/openai/openai-cookbook/blob/main/examples/Prompt_Caching_201.ipynb.
`dataclasses.replace` adapts one to another model.
"""

from collections.abc import Mapping
from dataclasses import replace

from whatfits.core.agents.cache import CacheTerms

# Claude Sonnet 4.5, 4.6 and 5, and Opus 4.8. The minimum is 512 for Opus 5, 2,048 for Opus 4.7,
# and 4,096 for Opus 4.5, Opus 4.6 and Haiku 4.5. Some of the newest read for less than 0.1.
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
    # This follows the cookbook. By the guide, the minimum varies with the request and the step with
    # the model, and entries last 5 to 10 minutes, or longer on many accounts.
    "openai-128": replace(_OPENAI, granularity=128, write_price=1, whole_parts=False),
    # GPT-5.6 and later, at the default lifetime. GPT-6.1 Sol and Terra read at 0.05.
    "openai-30m": replace(_OPENAI, ttl=1800),
}
