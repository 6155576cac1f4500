"""What a model's name says about how it counts a request, and what it does with old thinking."""

import re
from functools import lru_cache

from whatfits.transcripts.model import ModelTraits

OPENAI = r"\b(gpt-[3-9]|o[134]\b|codex)"
_CLAUDE_VERSION = r"claude-(?:[a-z]+-)?(\d)\b(?:[-.](\d)\b)?"
_OPENAI_REASONING = r"\b(gpt-[5-9](?!.*-chat)|o[134]\b|codex)"
# From GPT-5.6 on, the reasoning of earlier turns is read again.
_OPENAI_FORGETTING = r"\b(gpt-5(?!\.([6-9]|\d\d))|o[134]\b)"
_OTHER_MODELS = r"nova|llama|qwen|mistral|magistral|deepseek|command|grok|kimi|glm"


def _claude(model: str) -> ModelTraits:
    """A name without a version is taken for the newest model, which counts highest.

    The prompt for tools is from the table in Anthropic's page on tool use. Its page on counting
    says that the tokenizer of Opus 4.7 and later makes about 30% more tokens than the one before.
    """
    found = re.search(_CLAUDE_VERSION, model)
    version = (int(found[1]), int(found[2] or 0)) if found else (9, 0)
    if version < (4, 5):
        return ModelTraits(1.1, 350, binds_thinking=False)
    if version < (4, 7):
        return ModelTraits(1.1, 550, binds_thinking=False)
    return ModelTraits(1.5, 750 if version == (4, 7) else 420, binds_thinking=version > (5, 0))


@lru_cache(maxsize=64)
def traits_of(model: str, vendor: str) -> ModelTraits:
    """`vendor` stands in where the name is missing, or is one that we do not know."""
    if "claude" in model:
        traits = _claude(model)
    elif re.search(OPENAI, model):
        traits = ModelTraits(
            hides_reasoning=bool(re.search(_OPENAI_REASONING, model)),
            forgets_reasoning=bool(re.search(_OPENAI_FORGETTING, model)),
        )
    elif re.search(_OTHER_MODELS, model):
        traits = ModelTraits(1.1, 350)
    elif vendor == "claude" and "gemini" not in model:
        traits = _claude(vendor)
    elif vendor == "bedrock":  # There the model is often named only in the address.
        traits = ModelTraits(1.1, 450)
    else:
        traits = ModelTraits()
    return traits._replace(is_named=bool(model))
