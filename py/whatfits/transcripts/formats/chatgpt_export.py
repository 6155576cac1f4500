"""ChatGPT's data export. A conversation is a tree, of which one branch was last on the screen."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_blocks
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import TEXT_KINDS, new_entry, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_file,
    add_image,
    add_text,
    fields_of,
    items_of,
)
from whatfits.transcripts.formats.shared.unknown import add_unknown, as_text
from whatfits.transcripts.model import Entry, PartKind, Rules, aside
from whatfits.transcripts.paths import Lens, Path

_CONTENT = ("message", "content")
_ABOUT_CONTENT = ("content_type", "language", "response_format_name", "source_analysis_msg_id")


class _Branch(Lens):
    def open(self, value: dict[str, Any]) -> list[Any]:
        nodes, branch = value["mapping"], {}
        id = as_text(value.get("current_node"))
        id = id if id in nodes else next(reversed(nodes), "")
        while id in nodes and id not in branch:
            branch[id] = fields_of(nodes[id]) | {"id": id}
            id = as_text(branch[id].get("parent"))
        return [*branch.values()][::-1]

    def close(self, value: dict[str, Any], inside: list[Any]) -> dict[str, Any]:
        """What hung from a message that is gone now hangs from the one before it."""
        kept = {node["id"]: node for node in inside}
        heirs: dict[str, str | None] = {}
        last = None
        for node in self.open(value):
            if node["id"] in kept:
                last = node["id"]
            else:
                heirs[node["id"]] = last
        nodes: dict[str, dict[str, Any]] = {
            id: fields_of(kept.get(id, node)) | {"children": []}
            for id, node in value["mapping"].items()
            if id not in heirs
        }
        for id, node in nodes.items():
            node["parent"] = heirs.get(as_text(node.get("parent")), node.get("parent"))
            if parent := nodes.get(as_text(node["parent"])):
                parent["children"].append(id)
        return value | {"mapping": nodes, "current_node": last}


def _add_attached(entry: Entry, part: dict[str, Any], path: Path, kind: PartKind) -> None:
    size = part.get("width"), part.get("height")
    if part.get("content_type") == "image_asset_pointer":
        is_known = all(type(each) is int and 0 < each < 2**16 for each in size)
        add_image(entry, size if is_known else None, path, str)
    elif "text" in part:  # What was said aloud.
        add_text(entry, part["text"], (*path, "text"), kind)
    else:
        add_file(entry, part, kind, None)


def _read_node(index: int, message: dict[str, Any]) -> Entry:
    content = fields_of(message.get("content"))
    entry = new_entry(index, spelling_of(message.get("author"), "role", index))
    kind = TEXT_KINDS[entry.role]
    if content.get("content_type") in ("user_editable_context", "model_editable_context"):
        entry.role = kind = "system"
    elif content.get("content_type") in ("thoughts", "reasoning_recap"):
        kind = "thinking"
    for name, value in content.items():
        if name == "parts" or isinstance(value, str):
            if name not in _ABOUT_CONTENT:
                add_blocks(entry, value, (*_CONTENT, name), kind, _add_attached)
        elif value:
            add_unknown(entry, value, kind)
    attached = items_of(fields_of(message.get("metadata")).get("attachments"))
    entry.has_uncounted |= len(attached) > len(entry.images)
    is_empty = not (entry.images or entry.has_uncounted or any(part.text for part in entry.parts))
    return aside(index) if is_empty else entry


class ChatGptExport(Format):
    name, title, vendor = "chatgpt-export", "ChatGPT export", "openai"

    def lens_for(self, body: Body) -> Lens | None:
        nodes = fields_of(body.get("mapping"))
        return _Branch() if "message" in fields_of(next(iter(nodes.values()), None)) else None

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if not clues.field and self.lens_for(clues.body) else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        last_role = ""
        for index, node in enumerate(records):
            message = fields_of(node.get("message"))
            entry = _read_node(index, message) if message else aside(index)
            if entry.role != "aside":
                entry.continues, last_role = entry.role == last_role == "assistant", entry.role
            yield entry

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(is_partial=True)  # An export leaves out some calls.


FORMAT = ChatGptExport()
