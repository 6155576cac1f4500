"""A checkpoint in the Hugging Face layout, read as the Llama that graphs.py builds."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from safetensors import safe_open

from whatfits.model.graphs import BLOCK, Floats, Shape, Weights

_PLAIN = {"hidden_act": "silu", "tie_word_embeddings": True, "rope_scaling": None}
_PLAIN_GRANITE = {
    "num_local_experts": 0,
    "position_embedding_type": "rope",
    "normalization_function": "rmsnorm",
}


def _require(config: Mapping[str, Any], wanted: Mapping[str, object]) -> None:
    for name, value in wanted.items():
        if config.get(name) != value:
            raise ValueError(f"its {name} is not {json.dumps(value)}")


class Llama:
    """SmolLM2 is one."""

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        _require(config, _PLAIN)
        if config.get("attention_bias") or config.get("mlp_bias"):
            raise ValueError("it has biases")
        self.shape = Shape(
            config["hidden_size"],
            config["num_hidden_layers"],
            config["num_attention_heads"],
            config["num_key_value_heads"],
            config["rms_norm_eps"],
            config["rope_theta"],
        )
        if self.shape.head_size != BLOCK or config["intermediate_size"] % BLOCK:
            raise ValueError(f"its sizes are not in blocks of {BLOCK}")
        self._file = folder / "model.safetensors"

    def weights(self, start: str, name: str) -> Floats:
        with safe_open(self._file, "np") as stored:
            return np.asarray(stored.get_tensor(f"{start}{name}.weight"), np.float32)

    def layer(self, number: int) -> Weights:
        return lambda name: self.weights(f"model.layers.{number}.", name)


class Granite(Llama):
    """Granite 4.0 without Mamba or experts is a Llama with four multipliers, folded in here."""

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        _require(config, _PLAIN_GRANITE)
        if set(config["layer_types"]) != {"attention"}:
            raise ValueError("it has layers other than attention")
        # The embeddings' multiplier cannot go into their table, which gives the scores too. So all
        # else that is added to them shrinks by as much, which RMSNorm ignores but for its epsilon.
        shrinking = config["embedding_multiplier"]
        as_llama = {
            "rms_norm_eps": config["rms_norm_eps"] / shrinking**2,
            "intermediate_size": config["shared_intermediate_size"],
        }
        super().__init__(folder, {**config, **as_llama})
        self._multipliers: dict[str, float] = {
            "self_attn.q_proj": config["attention_multiplier"] * self.shape.head_size**0.5,
            "self_attn.o_proj": config["residual_multiplier"] / shrinking,
            "mlp.down_proj": config["residual_multiplier"] / shrinking,
            "norm": 1 / config["logits_scaling"],
        }

    def weights(self, start: str, name: str) -> Floats:
        if name in ("mlp.gate_proj", "mlp.up_proj"):
            gate, up = np.split(super().weights(start, "shared_mlp.input_linear"), 2)
            return gate if name == "mlp.gate_proj" else up
        stored = "shared_mlp.output_linear" if name == "mlp.down_proj" else name
        scaled: Floats = super().weights(start, stored) * np.float32(self._multipliers.get(name, 1))
        return scaled


def read_checkpoint(folder: Path) -> Llama:
    config = json.loads((folder / "config.json").read_bytes())
    kinds = {"llama": Llama, "granitemoehybrid": Granite}
    if not isinstance(config, dict) or config.get("model_type") not in list(kinds):
        raise ValueError(f"its model_type is neither {' nor '.join(kinds)}")
    return kinds[config["model_type"]](folder, config)
