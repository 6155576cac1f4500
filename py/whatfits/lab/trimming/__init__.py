"""A widget for lessons: an agent's request in Anthropic's format, cut in several ways."""
