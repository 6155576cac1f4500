"""Drawing escapes text and never unescapes it."""

html5: dict[str, str] = {}
