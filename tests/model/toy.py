"""A checkpoint shaped like Granite's, with its tokenizer but with a few random weights."""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file

from whatfits.model import convert
from whatfits.model.catalogue import GRANITE, Pinned
from whatfits.model.prepared import PreparedModel

WIDTH, INNER, LAYERS = 128, 192, 3
SIZES = {
    "hidden_size": WIDTH,
    "shared_intermediate_size": INNER,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "layer_types": ["attention"] * LAYERS,
    "rms_norm_eps": 0.5,  # Large enough to show if it were not scaled with the weights.
}
REPEATED = [100257, 100270]
"""<|end_of_text|> and <tool_call>. The toy writes either of them after reading it."""
MATRICES = {
    "self_attn.q_proj": (WIDTH, WIDTH),
    "self_attn.k_proj": (64, WIDTH),
    "self_attn.v_proj": (64, WIDTH),
    "self_attn.o_proj": (WIDTH, WIDTH),
    "shared_mlp.input_linear": (2 * INNER, WIDTH),
    "shared_mlp.output_linear": (WIDTH, INNER),
}


def granite_file(name):
    return Path(hf_hub_download(GRANITE.repository, name, revision=GRANITE.revision))


def write_checkpoint(folder):
    config = json.loads(granite_file("config.json").read_bytes()) | SIZES
    random = np.random.default_rng(0)
    weights = {
        "embed_tokens": random.normal(0, 0.1, (config["vocab_size"], WIDTH)),
        "norm": random.uniform(3, 5, WIDTH),
    }
    weights["embed_tokens"][REPEATED] *= 3
    for layer in range(LAYERS):
        for name, shape in MATRICES.items():
            spread = 0.3 if name.startswith("self_attn") else 0.15
            weights[f"layers.{layer}.{name}"] = random.normal(0, spread, shape)
        for name in ("input_layernorm", "post_attention_layernorm"):
            weights[f"layers.{layer}.{name}"] = random.uniform(0.5, 1.5, WIDTH)
    stored = {f"model.{name}.weight": each.astype(np.float32) for name, each in weights.items()}
    save_file(stored, folder / "model.safetensors")
    shutil.copy(granite_file("tokenizer.json"), folder / "tokenizer.json")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "LICENSE").write_text("Random numbers.")
    return folder


def prepared(checkpoint, folder):
    """With its ends in four parts, as the real one has them."""
    with patch.object(convert, "_WEIGHTS_IN_A_PART", 4_000_000):
        convert.convert(checkpoint, Pinned("toy", "0", "0"), folder)
    return PreparedModel.read(folder)
