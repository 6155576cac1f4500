"""Keep things outside the window, and bring one in for the step that needs it."""

from collections.abc import Callable, Iterator

from whatfits.core.items import ContextItem
from whatfits.validation import check_type


class Scratchpad:
    """Named notes that cost nothing until they are read. It lives in memory."""

    def __init__(self) -> None:
        self._lines: dict[str, list[str]] = {}

    def write(self, name: str, text: str) -> None:
        """Add to a note. Nothing is overwritten, so no step can erase an earlier finding."""
        check_type("name", name, str)
        check_type("text", text, str)
        self._lines.setdefault(name, []).append(text)

    def read(self, name: str) -> str:
        """A note that has not been written yet is empty."""
        return "\n".join(self._lines.get(name, ()))

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)


class Manifest:
    """A list of what can be fetched. The list goes into the prompt, and the texts stay out."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, str | Callable[[], str]]] = {}

    def add(self, key: str, about: str, text: str | Callable[[], str]) -> None:
        """`text` may be a function, which is called at each fetch and never before."""
        check_type("key", key, str)
        check_type("about", about, str)
        if not (isinstance(text, str) or callable(text)):
            raise TypeError(f"text must be str or a function, not {type(text).__name__}")
        if key in self._entries:
            raise ValueError(f"duplicate key {key!r}")
        self._entries[key] = about, text

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def item(self, priority: float = 85) -> ContextItem:
        # One line each, so that a title cannot pose as another entry.
        lines = [" ".join(f"{key}: {about}".split()) for key, (about, _) in self._entries.items()]
        return ContextItem("manifest", "\n".join(["Can be fetched:", *lines]), "memory", priority)

    def fetch(self, key: str, priority: float = 80) -> ContextItem:
        if key not in self._entries:
            raise ValueError(f"there is no {key!r} in the manifest; it lists {list(self)[:20]}")
        _, text = self._entries[key]
        content = text if isinstance(text, str) else text()
        check_type(f"the text of {key!r}", content, str)
        return ContextItem(f"doc:{key}", content, "evidence", priority, provenance="retrieval")
