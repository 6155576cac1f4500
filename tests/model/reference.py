"""Llama or Granite in float32, straight from the checkpoint. It shares no code with the product."""

import json

import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer


class Reference:
    def __init__(self, folder):
        self.config = json.loads((folder / "config.json").read_text())
        stored = load_file(folder / "model.safetensors")
        self.weights = {name[6:-7]: each.astype(np.float32) for name, each in stored.items()}
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def tokens(self, text):
        return [int(each) for each in self.tokenizer.encode(text).ids]

    def probability(self, prompt, continuation):
        """The two are tokenized as one text, as they would be in training."""
        tokens, known = self.tokens(prompt + continuation), len(self.tokens(prompt))
        last = self._hidden(tokens[:-1])[known - 1 :]
        logits = self._norm(last, "norm") @ self.weights["embed_tokens"].T
        chances = softmax(logits / self.config.get("logits_scaling", 1))
        return float(np.prod(chances[range(len(last)), tokens[known:]]))

    def _norm(self, x, name):
        mean_square = (x * x).mean(-1, keepdims=True)
        return x / np.sqrt(mean_square + self.config["rms_norm_eps"]) * self.weights[name]

    def _mlp(self, layer):
        if self.config["model_type"] == "llama":
            return [self.weights[f"{layer}mlp.{name}_proj"] for name in ("gate", "up", "down")]
        both, down = (self.weights[f"{layer}shared_mlp.{end}put_linear"] for end in ("in", "out"))
        return both[: len(both) // 2], both[len(both) // 2 :], down

    def _hidden(self, tokens):
        x = self.weights["embed_tokens"][tokens] * self.config.get("embedding_multiplier", 1)
        count, added = len(tokens), self.config.get("residual_multiplier", 1)
        sharpness = self.config.get("attention_multiplier", 1 / 8)
        angles = np.outer(range(count), self.config["rope_theta"] ** (-np.arange(32) / 32))
        turn = np.exp(1j * angles).astype(np.complex64)
        future = np.triu(np.full((count, count), -np.inf, np.float32), 1)

        def heads(x):
            each = x.reshape(count, -1, 64).swapaxes(0, 1)
            return each.repeat(self.config["num_attention_heads"] // len(each), axis=0)

        def rotary(x):
            turned = (x[..., :32] + 1j * x[..., 32:]) * turn
            return np.concatenate([turned.real, turned.imag], -1)

        for n in range(self.config["num_hidden_layers"]):
            q, k, v, o = (self.weights[f"layers.{n}.self_attn.{c}_proj"].T for c in "qkvo")
            h = self._norm(x, f"layers.{n}.input_layernorm")
            looks = softmax(rotary(heads(h @ q)) @ rotary(heads(h @ k)).mT * sharpness + future)
            x = x + added * (looks @ heads(h @ v)).swapaxes(0, 1).reshape(count, -1) @ o
            gate, up, down = (each.T for each in self._mlp(f"layers.{n}."))
            h = self._norm(x, f"layers.{n}.post_attention_layernorm")
            opened = h @ gate
            x = x + added * (opened * (1 + np.tanh(opened / 2)) / 2 * (h @ up)) @ down
        return x


def softmax(x):
    raised = np.exp(x - x.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
