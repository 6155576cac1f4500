"""A Llama checkpoint as ONNX graphs of 8-bit weights: one for each layer, and a few for the ends.

A browser can load such small graphs one by one, and never holds the model twice.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
Weights = Callable[[str], Floats]

BLOCK = 64
_LANES = 16
_HADAMARD: Floats = np.array(
    [[(-1) ** (i & j).bit_count() / 8 for i in range(BLOCK)] for j in range(BLOCK)], np.float32
)
"""A few of a token's activations are huge, and would leave the others no bits. This rotation
spreads each over its block. It is its own inverse, so rotating the weights alike undoes it."""


@dataclass(frozen=True)
class Shape:
    width: int
    layers: int
    heads: int
    groups: int
    """Of heads that share their keys and values."""
    epsilon: float
    rope_theta: float

    @property
    def head_size(self) -> int:
        return self.width // self.heads


def _rotated(rows: Floats) -> Floats:
    return (rows.reshape(-1, BLOCK) @ _HADAMARD).reshape(rows.shape)


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._names = (f"v{number}" for number in count())

    def __call__(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(
            helper.make_node(kind, inputs, [name := next(self._names)], **attributes)
        )
        return name

    def constant(self, value: ArrayLike, kind: type = np.float32) -> str:
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def reshaped(self, x: str, *shape: int) -> str:
        return self("Reshape", x, self.constant(shape, np.int64))

    def split(self, x: str, axis: int, *sizes: int) -> list[str]:
        names = [next(self._names) for _ in sizes]
        inputs = [x, self.constant(sizes, np.int64)]
        self._nodes.append(helper.make_node("Split", inputs, names, axis=axis))
        return names

    def rotated(self, x: str, width: int) -> str:
        blocks = self("MatMul", self.reshaped(x, -1, BLOCK), self.constant(_HADAMARD))
        return self.reshaped(blocks, -1, width)

    def normed(self, x: str, gain: ArrayLike, epsilon: float) -> str:
        return self("RMSNormalization", x, self.constant(gain), epsilon=epsilon)

    def matrix(self, rows: Floats) -> tuple[str, str]:
        """8-bit columns, and the scale of each."""
        scales = np.abs(rows).max(axis=1).clip(1e-12) / 127
        return self.constant(np.round(rows / scales[:, None]).T, np.int8), self.constant(scales)

    def product(self, bytes_: str, matrix: tuple[str, str]) -> str:
        one, zero = self.constant(1), self.constant(128, np.uint8)
        columns, scales = matrix
        return self(
            "MatMulIntegerToFloat", bytes_, columns, one, scales, zero, domain="com.microsoft"
        )

    def times(self, x: str, matrix: tuple[str, str]) -> str:
        """Each token has its own scale, so its result does not depend on what it is read with."""
        largest = self("ReduceMax", self("Abs", x), self.constant([1], np.int64))
        step = self("Add", self("Div", largest, self.constant(127)), self.constant(1e-30))
        one, zero = self.constant(1), self.constant(128, np.uint8)
        bytes_ = self("QuantizeLinear", self("Div", x, step), one, zero)
        return self("Mul", self.product(bytes_, matrix), step)

    def saved(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> bytes:
        """`inputs` have their element types, and `outputs` the results that they name."""
        value = helper.make_tensor_value_info
        named = [helper.make_node("Identity", [result], [name]) for name, result in outputs.items()]
        graph = helper.make_graph(
            [*self._nodes, *named],
            "part",
            [value(name, kind, None) for name, kind in inputs.items()],
            [value(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=11)
        return bytes(model.SerializeToString(deterministic=True))


def ends(shape: Shape, table: Floats, first: int, gain: Floats) -> bytes:
    """Both ends, for the rows of the vocabulary's table that start at the token `first`.

    `tokens` and their `positions` give `embedded`, `cos` and `sin`. A token from another part of
    the vocabulary is embedded as zeros, so the caller adds the parts up. `hidden` gives `scores`,
    the logits of this part's tokens. A caller that wants one end gives the other no rows.
    """
    g = Graph()
    columns, scales = matrix = g.matrix(_rotated(table))
    own = g("Sub", "tokens", g.constant(first, np.int32))
    nearest = g("Clip", own, g.constant(0, np.int32), g.constant(len(table) - 1, np.int32))
    is_own = g("Cast", g("Equal", own, nearest), to=TensorProto.FLOAT)
    rows = g("Transpose", g("Cast", g("Gather", columns, nearest, axis=1), to=TensorProto.FLOAT))
    embedded = g("Mul", rows, g.reshaped(g("Mul", g("Gather", scales, nearest), is_own), -1, 1))

    speeds = shape.rope_theta ** -(np.arange(0, shape.head_size, 2) / shape.head_size)
    # With the first half negated, `sin` needs no sign when it meets the swapped halves.
    angles = g("Mul", g.reshaped("positions", -1, 1, 1), g.constant([*-speeds, *speeds]))

    last = g.normed(g.rotated("hidden", shape.width), gain, shape.epsilon)
    scores = g.times(g.rotated(last, shape.width), matrix)
    floats = dict.fromkeys(("positions", "hidden"), TensorProto.FLOAT)
    outputs = {"embedded": embedded, "cos": g("Cos", angles), "sin": g("Sin", angles)}
    return g.saved({"tokens": TensorProto.INT32, **floats}, {**outputs, "scores": scores})


def _attention(g: Graph, shape: Shape, projected: str) -> tuple[str, str, str]:
    """What the new tokens read from the ones that `mask` allows, and their keys and values."""
    heads, groups, size = shape.heads, shape.groups, shape.head_size
    by_head = g.reshaped(projected, -1, heads + 2 * groups, size)
    turning, values = g.split(by_head, 1, heads + groups, groups)
    swapped = g("Concat", *reversed(g.split(turning, 2, size // 2, size // 2)), axis=2)
    turned = g("Add", g("Mul", turning, "cos"), g("Mul", swapped, "sin"))
    queries, keys = g.split(turned, 1, heads, groups)

    # Softmax adds a row up in lanes, and its last few numbers in another order. With the rows
    # padded to whole lanes, a token's result is the same to the bit whatever it is read with.
    seen = g("Shape", "mask", start=1)
    missing = g("Mod", g("Neg", seen), g.constant([_LANES], np.int64))
    padding = g(
        "ConstantOfShape", g("Concat", missing, g.constant([groups, size], np.int64), axis=0)
    )
    margins = g("Concat", g.constant([0, 0, 0], np.int64), missing, axis=0)
    mask = g("Pad", "mask", margins, g.constant(-np.inf))

    def against(x: str, past: str, new: str, **options: float) -> str:
        everything = g("Concat", past, new, padding, axis=0)
        return g("FusedMatMul", x, everything, transBatchB=1, domain="com.microsoft", **options)

    sharing = heads // groups
    grouped = g("Transpose", g.reshaped(queries, -1, groups, sharing, size), perm=[1, 2, 0, 3])
    flat = g.reshaped(grouped, groups, -1, size)
    scores = against(flat, "past_keys", keys, transB=1, alpha=size**-0.5)
    masked = g("Add", scores, g("Tile", mask, g.constant([sharing, 1], np.int64)))
    read = g.reshaped(against(g("Softmax", masked), "past_values", values), heads, -1, size)
    return g.reshaped(g("Transpose", read, perm=[1, 0, 2]), -1, shape.width), keys, values


def layer(shape: Shape, weights: Weights) -> bytes:
    """`hidden` is rotated from the first layer to the last, which the weights allow for."""
    g = Graph()

    def reading(x: str, norm: str, matrices: Sequence[Floats]) -> str:
        normed = g.normed(x, np.ones(shape.width), shape.epsilon)
        return g.times(normed, g.matrix(_rotated(np.concatenate(matrices) * weights(norm))))

    def adding(x: str, rotated: str, matrix: Floats) -> str:
        return g("Add", x, g.times(rotated, g.matrix(_rotated(_rotated(matrix).T).T)))

    q, k, v, o = (weights(f"self_attn.{name}_proj") for name in "qkvo")
    projected = reading("hidden", "input_layernorm", [q, k, _rotated(v.T).T])
    read, keys, values = _attention(g, shape, projected)
    x = adding("hidden", read, o)

    gate, up, down = (weights(f"mlp.{name}_proj") for name in ("gate", "up", "down"))
    both = reading(x, "post_attention_layernorm", [gate, up])
    gates, ups = g.split(both, 1, len(gate), len(up))
    gated = g("Mul", g("QuickGelu", gates, alpha=1.0, domain="com.microsoft"), ups)
    x = adding(x, g.rotated(gated, len(up)), down)
    inputs = ("hidden", "cos", "sin", "mask", "past_keys", "past_values")
    outputs = {"next": x, "keys": keys, "values": values}
    return g.saved(dict.fromkeys(inputs, TensorProto.FLOAT), outputs)
