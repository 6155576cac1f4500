"""Run a prepared model with onnxruntime. site/client/runtime/model/ does the same in a tab."""

import math
import os
import time
from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from whatfits.lab.answers.asking import END, MOST_READ, MOST_WRITTEN, Answer, Ask
from whatfits.model.errors import ModelError
from whatfits.model.graphs import Floats
from whatfits.model.prepared import PreparedModel


def session_of(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))
    options.enable_cpu_mem_arena = False  # Or each layer would keep its own.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Without this, 8-bit products overflow on older x86 processors, and the answers drift.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class NativeModel:
    """It remembers the tokens that it read last, and reads only what differs from them."""

    def __init__(self, model: PreparedModel) -> None:
        listing = model.listing
        tokenizer, *graphs = listing["files"]
        self._tokenizer = Tokenizer.from_str(model.file(tokenizer).decode()).compile()
        sessions = [session_of(model.file(each)) for each in graphs]
        self._ends, self._layers = sessions[: listing["ends"]], sessions[listing["ends"] :]
        self._tokens: list[int] = []
        self._hidden: Floats = np.zeros((0, listing["width"]), np.float32)
        nothing = np.zeros((0, listing["groups"], listing["head_size"]), np.float32)
        self._past = [(nothing, nothing)] * len(self._layers)

    def forget(self) -> None:
        self._tokens = []

    def tokens_of(self, ask: Ask) -> list[int]:
        tokens = []
        for marker, text in zip(ask.pieces[::2], ask.pieces[1::2], strict=True):
            tokens += [self._marker(marker), *self._encoded(text)]
        return tokens

    def answer(self, ask: Ask) -> Answer:
        prompt = self.tokens_of(ask)
        if len(prompt) > MOST_READ:
            raise ModelError(f"a prompt has {len(prompt):,} tokens. The most is {MOST_READ:,}.")
        began, reused = time.perf_counter(), self._known(prompt)
        self._read(prompt)
        seconds = time.perf_counter() - began
        probabilities = {choice: self._probability(prompt, choice) for choice in ask.choices}
        written = self._write(prompt) if ask.writes else []
        text = self._tokenizer.decode(written) if ask.writes else None
        is_cut = len(written) == MOST_WRITTEN
        return Answer(probabilities, text, is_cut, len(prompt), reused, seconds)

    def doubt(self, ask: Ask, answer: Answer) -> float:
        """At its least likely token, how far `answer` is behind the one that this model prefers."""
        tokens = [*self._encoded(answer.text or "")]
        if not answer.is_cut:
            tokens.append(self._marker(END))
        likely = np.exp(self._scores([*self.tokens_of(ask), *tokens[:-1]], len(tokens)))
        return float((likely.max(axis=1) - likely[range(len(tokens)), tokens]).max())

    def _marker(self, name: str) -> int:
        return self._tokenizer.token_to_id(name) or 0

    def _encoded(self, text: str) -> list[int]:
        return [int(each) for each in self._tokenizer.encode(text).ids]

    def _probability(self, prompt: list[int], choice: str) -> float:
        tokens = self._encoded(choice)
        scores = self._scores([*prompt, *tokens[:-1]], len(tokens))
        return math.exp(scores[range(len(tokens)), tokens].sum())

    def _write(self, prompt: list[int]) -> list[int]:
        written: list[int] = []
        while len(written) < MOST_WRITTEN:
            if (token := int(self._scores([*prompt, *written], 1).argmax())) == self._marker(END):
                break
            written.append(token)
        return written

    def _known(self, tokens: Sequence[int]) -> int:
        pairs = enumerate(zip(tokens, self._tokens, strict=False))
        return next((n for n, (a, b) in pairs if a != b), min(len(tokens), len(self._tokens)))

    def _at_the_ends(self, tokens: Sequence[int], first: int, hidden: Floats) -> list[Floats]:
        positions = np.arange(first, first + len(tokens), dtype=np.float32)
        inputs = {"tokens": np.array(tokens, np.int32), "positions": positions, "hidden": hidden}
        parts = (each.run(None, inputs) for each in self._ends)
        embedded, cos, sin, scores = zip(*parts, strict=True)
        logits = np.concatenate(scores, axis=1)
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return [np.sum(embedded, axis=0), cos[0], sin[0], logits]

    def _scores(self, tokens: list[int], count: int) -> Floats:
        """For the token that follows each of the last `count`."""
        self._read(tokens)
        return self._at_the_ends([], 0, self._hidden[len(tokens) - count : len(tokens)])[-1]

    def _read(self, tokens: list[int]) -> None:
        if (known := self._known(tokens)) == len(tokens):
            return
        self._tokens = []  # Until every layer has had its turn.
        hidden, cos, sin, _ = self._at_the_ends(tokens[known:], known, self._hidden[:0])
        mask = np.triu(np.full((len(hidden), len(tokens)), -np.inf, np.float32), known + 1)
        for number, layer in enumerate(self._layers):
            keys, values = (each[:known] for each in self._past[number])
            inputs = {"hidden": hidden, "cos": cos, "sin": sin, "mask": mask}
            hidden, *new = layer.run(None, {**inputs, "past_keys": keys, "past_values": values})
            self._past[number] = np.concatenate([keys, new[0]]), np.concatenate([values, new[1]])
        self._tokens, self._hidden = tokens, np.concatenate([self._hidden[:known], hidden])
