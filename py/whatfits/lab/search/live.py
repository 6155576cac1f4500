"""What the tab's embedding model should work on."""

from collections.abc import Sequence
from typing import Any

from whatfits.lab.search.vectors import MOST_TOKENS, key_of

AT_ONCE = 16


def request_for(texts: Sequence[str]) -> dict[str, Any] | None:
    wanted = {key_of(text): text for text in texts[:AT_ONCE]}
    return {"id": "".join(wanted), "texts": wanted, "mostRead": MOST_TOKENS} if wanted else None
