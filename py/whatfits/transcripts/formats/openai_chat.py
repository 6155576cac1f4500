"""OpenAI's chat completions. A list with no sign of another format is read as this."""

from whatfits.transcripts.formats.shared.format import Clues, Format, Sign


class OpenAIChat(Format):
    name, title, vendor = "openai-chat", "OpenAI chat", "openai"
    is_sent = True

    def recognise(self, clues: Clues) -> Sign:
        return Sign.FIELD if "tool_calls" in clues.names else Sign.NOTHING_AGAINST


FORMAT = OpenAIChat()
