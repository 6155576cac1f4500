"""The embedding model: fetching it, and running it as site/client/runtime/model/ does in a tab."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from whatfits.lab.search.vectors import MOST_TOKENS
from whatfits.model.catalogue import SEARCHER
from whatfits.model.convert import APACHE, write_model
from whatfits.model.fetch import download, prepared_once
from whatfits.model.native import session_of
from whatfits.model.prepared import LICENCE, PreparedModel

_GRAPH = "onnx/model_quantized.onnx"


def _parts(checkpoint: Path) -> Iterator[tuple[str, bytes]]:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    yield "tokenizer", json.dumps(tokenizer | {"truncation": None, "padding": None}).encode()
    yield "graph", (checkpoint / _GRAPH).read_bytes()


def _fill(folder: Path) -> None:
    checkpoint = download(SEARCHER, ("tokenizer.json", _GRAPH))
    source = (
        f"sentence-transformers/{SEARCHER.name}, as ONNX by Xenova. Revision {SEARCHER.revision}."
    )
    (folder / LICENCE).write_text(f"{source}\n\n{APACHE.read_text('utf-8')}", encoding="utf-8")
    write_model(folder, SEARCHER, _parts(checkpoint), {"width": 384})


def prepare_searcher() -> PreparedModel:
    return prepared_once(SEARCHER, _fill)


class NativeSearcher:
    def __init__(self, model: PreparedModel) -> None:
        tokenizer, graph = map(model.file, model.listing["files"])
        self._tokenizer, self._session = (
            Tokenizer.from_str(tokenizer.decode()).compile(),
            session_of(graph),
        )

    def __call__(self, text: str) -> list[float]:
        """The mean of its tokens' vectors. One text at a time, since 8-bit scales span a batch."""
        *first, last = self._tokenizer.encode(text).ids
        tokens = np.array([[*first[: MOST_TOKENS - 1], last]], np.int64)
        inputs = {"attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        [hidden] = self._session.run(None, {"input_ids": tokens, **inputs})
        return list(hidden[0].mean(axis=0).tolist())
