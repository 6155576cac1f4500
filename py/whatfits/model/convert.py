"""Turn a checkpoint in the Hugging Face layout into a prepared model."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open
from tqdm import tqdm

from whatfits.lab.answers.asking import END, START
from whatfits.model import graphs
from whatfits.model.catalogue import PUBLISHER, Pinned
from whatfits.model.errors import ModelError
from whatfits.model.prepared import FORMAT, LICENCE, LISTING, VERSION

_ARCHITECTURE = {
    "model_type": "llama",
    "hidden_act": "silu",
    "tie_word_embeddings": True,
    "rope_scaling": None,
}
APACHE = Path(__file__).with_name("apache-2.0.txt")


def _shape(config: dict[str, Any]) -> graphs.Shape:
    for name, value in _ARCHITECTURE.items():
        if config.get(name) != value:
            raise ValueError(f"its {name} is not {json.dumps(value)}")
    if config.get("attention_bias") or config.get("mlp_bias"):
        raise ValueError("it has biases")
    shape = graphs.Shape(
        config["hidden_size"],
        config["num_hidden_layers"],
        config["num_attention_heads"],
        config["num_key_value_heads"],
        config["rms_norm_eps"],
        config["rope_theta"],
    )
    if shape.head_size != graphs.BLOCK or config["intermediate_size"] % graphs.BLOCK:
        raise ValueError(f"its sizes are not in blocks of {graphs.BLOCK}")
    return shape


def _tokenizer(file: Path) -> bytes:
    """It knows the template's markers only by name, so in a person's text they stay text."""
    tokenizer = json.loads(file.read_bytes())
    if not {START, END} <= tokenizer["model"]["vocab"].keys():
        raise ValueError(f"its chat template does not use {START}")
    return json.dumps(tokenizer | {"added_tokens": []}, separators=(",", ":")).encode()


def _parts(checkpoint: Path, shape: graphs.Shape) -> Iterator[tuple[str, bytes]]:
    yield "tokenizer", _tokenizer(checkpoint / "tokenizer.json")
    with safe_open(checkpoint / "model.safetensors", "np") as stored:

        def within(start: str) -> graphs.Weights:
            return lambda name: stored.get_tensor(f"{start}{name}.weight").astype(np.float32)

        yield "ends", graphs.ends(shape, within("model."))
        for number in range(shape.layers):
            yield f"layer{number:02}", graphs.layer(shape, within(f"model.layers.{number}."))


def _licence(checkpoint: Path, model: Pinned) -> str:
    if own := sorted(checkpoint.glob("LICEN[CS]E*")):
        source, terms = model.name, own[0].read_text(encoding="utf-8")
    elif model.revision != model.weights:  # These name their licence, and have no file of it.
        source, terms = f"{PUBLISHER}/{model.name}, by Hugging Face", APACHE.read_text("utf-8")
    else:
        raise ModelError(f"{checkpoint} has no LICENSE file, which a site must ship with it.")
    change = "Its weights were rotated, rounded to 8 bits and saved as ONNX."
    return f"{source}. Revision {model.revision}.\n{change}\n\n{terms}"


def write_model(
    folder: Path, model: Pinned, parts: Iterable[tuple[str, bytes]], sizes: Mapping[str, int]
) -> None:
    files = []
    for part, data in parts:
        digest = hashlib.sha256(data).hexdigest()
        (folder / (name := f"{part}-{digest[:10]}.bin")).write_bytes(data)
        files.append({"name": name, "bytes": len(data), "sha256": digest})
    listing = {"format": FORMAT, "version": VERSION, "name": model.name, "revision": model.revision}
    (folder / LISTING).write_text(
        json.dumps({**listing, **sizes, "files": files}, indent=1), "utf-8"
    )


def convert(checkpoint: Path, model: Pinned, folder: Path) -> None:
    try:
        shape = _shape(json.loads((checkpoint / "config.json").read_bytes()))
        (folder / LICENCE).write_text(_licence(checkpoint, model), encoding="utf-8")
        parts = tqdm(
            _parts(checkpoint, shape), f"Preparing {model.name}", shape.layers + 2, unit="file"
        )
        sizes = {"width": shape.width, "groups": shape.groups, "head_size": shape.head_size}
        write_model(folder, model, parts, sizes)
    except (KeyError, ValueError, SafetensorError) as error:
        why = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ModelError(f"{checkpoint} is not a model built like SmolLM2: {why}.") from None
