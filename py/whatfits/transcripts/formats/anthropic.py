"""Anthropic's Messages API."""

from whatfits.transcripts.formats.shared.format import Clues, Format, Sign

_BLOCKS = {"tool_use", "tool_result", "thinking", "redacted_thinking", "image"}


class Anthropic(Format):
    name, title = "anthropic", "Anthropic Messages"
    is_sent = True
    tool_prompt_tokens = 350  # It depends on the model.

    def recognise(self, clues: Clues) -> Sign:
        tools = clues.body["tools"] if isinstance(clues.body.get("tools"), list) else ()
        has_its_tools = any(isinstance(tool, dict) and "input_schema" in tool for tool in tools)
        is_seen = "system" in clues.body or has_its_tools or clues.block_types & _BLOCKS
        return Sign.CONTENT if is_seen else Sign.NONE


FORMAT = Anthropic()
