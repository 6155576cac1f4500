"""What a page and its Python say to each other. site/client/widget/messages.ts mirrors this."""

from typing import Any, TypedDict


class _Action(TypedDict):
    action: str


class Event(_Action, total=False):
    name: str
    row: int
    value: Any
    gesture: int
    """The same for all the events of one drag, or of one spell of typing."""
    serial: int


class Reply(TypedDict, total=False):
    html: str | dict[str, str]
    """The whole drawing, or the parts that changed by their ids."""
    announce: str
    """What a screen reader says."""
    state: dict[str, Any]
    """What a `restore` event needs to resume after a crash. It is sent when it changes."""
    keep: int
    """The serial of an event that the page must send again after a crash, before it restores.

    The event holds a file, which is too large to put in `state`.
    """
    save: bool
    aside: list[str]
    """Scenarios with the person's own edits, which something has replaced."""
    named: dict[str, str]
    """A scenario's `text`, to keep under a `name`."""
    focus: str
    fragment: str
    embed: str
    """The fragment for an embed, which is empty while the scenario is the page's own."""
    copy: str
    download: dict[str, str]
    again: bool
    """There is more to draw, so the page should ask again when no edit is waiting."""
    load: list[str]
    """Tokenizers to fetch before there can be any `html`."""
    ask: str
    """A scenario to run the learner's function on. The answer is a `drawn` event."""
    ask_many: list[str]
    """Several of them. The answer is a `drawn_many` event."""
    model: dict[str, Any] | None
    """What the tab's model should be working on, if anything. It sends `answered` events."""
    search: dict[str, Any] | None
    """The same for its embedding model, which sends `vectors` events."""
    solved: bool
    visit: str
    """An address to go to."""
    tick: int
    """Milliseconds after which to send a `tick` event."""
