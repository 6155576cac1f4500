"""Each kind of content has one hue, on every page. site/styles/theme.css has the colours."""

HUES = ("instructions", "user", "tools", "results", "documents", "model")

_BY_KIND = {
    **dict.fromkeys(("instructions", "format", "example", "reminder", "skill"), "instructions"),
    **dict.fromkeys(("evidence", "document", "memory"), "documents"),
    **dict.fromkeys(("observation", "state"), "results"),
    "request": "user",
    "tools": "tools",
}
_BY_SOURCE = {
    "application": "instructions",
    "user": "user",
    "tool": "results",
    "retrieval": "documents",
    "memory": "documents",
}


def hue_of(kind: str, provenance: str = "") -> str:
    """Where the kind does not say, as with a chat's history, the item's source decides."""
    return _BY_KIND.get(kind) or _BY_SOURCE.get(provenance, "model")
