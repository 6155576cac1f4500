"""Turn a checkpoint in the Hugging Face layout into a prepared model."""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from tqdm import tqdm

from whatfits.model import graphs
from whatfits.model.catalogue import TEMPLATES, Pinned
from whatfits.model.checkpoint import Llama, read_checkpoint
from whatfits.model.errors import ModelError
from whatfits.model.prepared import FORMAT, LICENCE, LISTING, VERSION

APACHE = Path(__file__).with_name("apache-2.0.txt")
_WEIGHTS_IN_A_PART = 26_000_000
"""The vocabulary's table is cut up, to keep the files small and to share it among workers."""


def _template(tokenizer: dict[str, Any]) -> str:
    for name, marker in TEMPLATES.items():
        if marker in tokenizer["model"]["vocab"]:
            return name
    raise ValueError(f"its chat template uses neither {' nor '.join(TEMPLATES.values())}")


def _without_markers(tokenizer: dict[str, Any]) -> bytes:
    """The markers stay in its vocabulary, but no text is encoded as one."""
    return json.dumps(tokenizer | {"added_tokens": []}, separators=(",", ":")).encode()


def _graphs(llama: Llama, tables: list[graphs.Floats]) -> Iterator[tuple[str, bytes]]:
    first, gain = 0, llama.weights("model.", "norm")
    for number, table in enumerate(tables):
        yield f"ends{number}", graphs.ends(llama.shape, table, first, gain)
        first += len(table)
    for number in range(llama.shape.layers):
        yield f"layer{number:02}", graphs.layer(llama.shape, llama.layer(number))


def _licence(checkpoint: Path, model: Pinned) -> str:
    if own := sorted(checkpoint.glob("LICEN[CS]E*")):
        source, terms = model.name, own[0].read_text(encoding="utf-8")
    elif model.revision != model.weights:  # These name their licence, and have no file of it.
        source, terms = model.repository, APACHE.read_text("utf-8")
    else:
        raise ModelError(f"{checkpoint} has no LICENSE file, which a site must ship with it.")
    change = "Its weights were rotated, rounded to 8 bits and saved as ONNX."
    return f"{source}. Revision {model.revision}.\n{change}\n\n{terms}"


def write_model(
    folder: Path, model: Pinned, parts: Iterable[tuple[str, bytes]], facts: Mapping[str, object]
) -> None:
    files = []
    for part, data in parts:
        digest = hashlib.sha256(data).hexdigest()
        (folder / (name := f"{part}-{digest[:10]}.bin")).write_bytes(data)
        files.append({"name": name, "bytes": len(data), "sha256": digest})
    listing = {"format": FORMAT, "version": VERSION, "name": model.name, "revision": model.revision}
    (folder / LISTING).write_text(
        json.dumps({**listing, **facts, "files": files}, indent=1), "utf-8"
    )


def convert(checkpoint: Path, model: Pinned, folder: Path) -> None:
    try:
        llama = read_checkpoint(checkpoint)
        tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
        (folder / LICENCE).write_text(_licence(checkpoint, model), encoding="utf-8")
        shape, table = llama.shape, llama.weights("model.", "embed_tokens")
        tables = np.array_split(table, math.ceil(table.size / _WEIGHTS_IN_A_PART))
        sizes = {"width": shape.width, "groups": shape.groups, "head_size": shape.head_size}
        facts = {"template": _template(tokenizer), **sizes, "ends": len(tables)}
        parts = chain([("tokenizer", _without_markers(tokenizer))], _graphs(llama, tables))
        count = 1 + len(tables) + shape.layers
        write_model(
            folder, model, tqdm(parts, f"Preparing {model.name}", count, unit="file"), facts
        )
    except (KeyError, ValueError, SafetensorError) as error:
        why = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ModelError(
            f"{checkpoint} is not a model built like Granite or SmolLM2: {why}."
        ) from None
