"""What the model in the tab is measured against: wllama, and its own matrix products alone."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file
from tests.support import ROOT

from whatfits.model.graphs import Graph

MODULES = ROOT / "node_modules"
SCRIPTS = {
    "wllama.js": MODULES / "@wllama/wllama/esm/index.js",
    "wllama.wasm": MODULES / "@wllama/wllama/esm/wasm/wllama.wasm",
    "ort.js": MODULES / "onnxruntime-web/dist/ort.wasm.bundle.min.mjs",
    "ort.wasm": MODULES / "onnxruntime-web/dist/ort-wasm-simd-threaded.wasm",
}
WLLAMA = """async (n_threads) => {
  const { Wllama } = await import("./wllama.js");
  const model = new Wllama({ default: new URL("wllama.wasm", location).href });
  model.setCompat(null); // Or it would turn to a CDN.
  const options = { n_threads, n_ctx: 2048, n_gpu_layers: 0 };
  await model.loadModel([await (await fetch("model.gguf")).blob()], options);
  window.complete = (prompt, max_tokens, cache_prompt = false) =>
    model.createCompletion({ prompt, max_tokens, temperature: 0, cache_prompt });
  return model.getNumThreads();
}"""
PRODUCTS = """async ({ num_hidden_layers, hidden_size, intermediate_size }) => {
  const ort = await import("./ort.js");
  ort.env.wasm.wasmBinary = await (await fetch("ort.wasm")).arrayBuffer();
  ort.env.wasm.numThreads = 1;
  const open = async (name) => ort.InferenceSession.create(await (await fetch(name)).bytes());
  const [head, layers] = [await open("head.onnx"), []];
  while (layers.length < num_hidden_layers) layers.push(await open("layer.onnx"));
  const rows = (count, width) =>
    new ort.Tensor(new Uint8Array(count * width).fill(99), [count, width]);
  window.tokensASecond = async (count, passes, withHead) => {
    const [narrow, wide] = [rows(count, hidden_size), rows(count, intermediate_size)];
    const began = performance.now();
    for (let pass = 0; pass < passes; pass++) {
      for (const layer of layers) await layer.run({ narrow, wide });
      if (withHead) await head.run({ narrow });
    }
    return (1000 * count * passes) / (performance.now() - began);
  };
}"""


def _products(**matrices):
    """Each input, times each of its matrices."""
    g = Graph()
    results = [g.product(x, g.matrix(each)) for x, group in matrices.items() for each in group]
    outputs = {f"out{number}": each for number, each in enumerate(results)}
    return g.saved(dict.fromkeys(matrices, TensorProto.UINT8), outputs)


def _as_llama_cpp_has_them(weights):
    """Its plain Granite keeps the gate apart, and turns neighbours where the hub's turns halves."""
    for name, values in weights.items():
        if "q_proj" in name or "k_proj" in name:
            yield (
                name,
                values.reshape(-1, 2, 32, values.shape[1]).swapaxes(1, 2).reshape(values.shape),
            )
        elif "input_linear" in name:
            for part, half in zip(("gate", "up"), np.split(values, 2), strict=True):
                yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), values


def _write_gguf(file, checkpoint, config, weights):
    out = gguf.GGUFWriter(file, "granite")
    out.add_attention_scale(config["attention_multiplier"])
    out.add_embedding_scale(config["embedding_multiplier"])
    out.add_residual_scale(config["residual_multiplier"])
    out.add_logit_scale(config["logits_scaling"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    tokens = sorted(vocabulary := tokenizer["model"]["vocab"], key=vocabulary.get)
    markers = {each["content"]: each["special"] for each in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("dbrx")
    out.add_token_list(tokens)
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.USER_DEFINED}
    out.add_token_types([kinds.get(markers.get(each), gguf.TokenType.NORMAL) for each in tokens])
    out.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, values in _as_llama_cpp_has_them(weights):
        theirs = names.get_name(name, [".weight"])
        if values.ndim == 1:
            out.add_tensor(theirs, values)
        else:
            out.add_tensor(theirs, gguf.quantize(values, eight_bits), raw_dtype=eight_bits)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def write_baselines(checkpoint, folder):
    """Of Granite, into a folder to serve. Returns the model's configuration."""
    config = json.loads((checkpoint / "config.json").read_bytes())
    stored = load_file(checkpoint / "model.safetensors")
    weights = {name: each.astype(np.float32) for name, each in stored.items()}
    _write_gguf(folder / "model.gguf", checkpoint, config, weights)

    def joined(*names):
        return np.concatenate([weights[f"model.layers.0.{name}.weight"] for name in names])

    attention = [joined(*(f"self_attn.{each}_proj" for each in names)) for names in ("qkv", "o")]
    narrow, wide = (
        [*attention, joined("shared_mlp.input_linear")],
        [joined("shared_mlp.output_linear")],
    )
    (folder / "layer.onnx").write_bytes(_products(narrow=narrow, wide=wide))
    (folder / "head.onnx").write_bytes(_products(narrow=[weights["model.embed_tokens.weight"]]))
    (folder / "index.html").write_text("<!doctype html>")
    for name, file in SCRIPTS.items():
        (folder / name).write_bytes(file.read_bytes())
    return config


class _Isolating(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def isolating_host(folder):
    """With the two headers that threads need, and that a plain static host does not send."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Isolating, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
