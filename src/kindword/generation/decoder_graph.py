"""A Llama-style decoder as an ONNX graph of ONNX Runtime's fused operators, with the adapter merged in.

Every product is of 8-bit integers with one scale for a whole row, which is twice as fast for each token as
a scale for each block. A few huge channels would ruin that, so the residual stream is turned by a random rotation
that spreads them out. It changes no result, since the weights on both sides are turned to match.
"""

from pathlib import Path
from typing import Any

import numpy as np

from kindword.arrays import Floats, Weights
from kindword.generation.limits import MOST_SLOTS
from kindword.inference.graph import FUSED, Graph
from kindword.progress import progress

# A normalised, rotated vector is close to standard normal, and so needs no scale of its own.
NORMALISED_LIMIT = 4.2


def write_decoder(
    config: dict[str, Any],
    base: Weights,
    adapter: Weights,
    first_adapted_layer: int,
    file: Path,
) -> None:
    """Inputs, for each token: `ids`, `positions`, `conditioning` (zero on a prompt) and its row of `mask`.

    The tokens go at the end of the cache `past.N`, which then holds `total`, up to `last_slot`.
    Outputs, for each `wanted` token: `logits` over the adapter's vocabulary, and the final `state`.
    """
    graph = Graph()
    width, heads, shared_heads = (config[k] for k in ("hidden_size", "num_attention_heads", "num_key_value_heads"))
    epsilon, ones = config["rms_norm_eps"], graph.constant(np.ones(width))
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((width, width), np.float32)).Q

    def merged(layer: int, *names: str) -> Floats:
        return np.concatenate([_merge(base, adapter, f"layers.{layer}.{name}") for name in names])

    def unwound(norm: str) -> Floats:
        """From the rotated, normalised stream to what the original norm gives."""
        return np.asarray(base[f"model.{norm}.weight"].astype(np.float32)[:, None] * rotation)

    def add_and_normalise(x: str, update: str) -> tuple[str, str]:
        normalised, _, _, total = graph.node(
            "SkipSimplifiedLayerNormalization", [x, update, ones], [None, "", "", None], domain=FUSED, epsilon=epsilon
        )
        return total, normalised

    ids, positions = (graph.input(name, np.int64, [1, "tokens"]) for name in ("ids", "positions"))
    conditioning = graph.input("conditioning", np.float32, [1, "tokens", width])
    mask = graph.input("mask", np.float32, [1, 1, "tokens", "slots"])
    lengths = graph.input("last_slot", np.int32, [1]), graph.input("total", np.int32, [])
    angles = _rotary_angles(config, width // heads)
    rotary = graph.constant(np.cos(angles)), graph.constant(np.sin(angles))
    cache_shape = [1, shared_heads, "room", width // heads]

    embeddings = base["model.embed_tokens.weight"].astype(np.float32)
    x = graph.embedding(ids, embeddings @ rotation)
    update = graph.op("Mul", x, graph.constant(0.0))
    for layer in progress(range(config["num_hidden_layers"]), "Preparing the model (first run only)"):
        if layer == first_adapted_layer:
            x = graph.op("Add", x, update)
            gate = _gate(graph, x, adapter["gate.weight"] @ rotation, epsilon)
            update = graph.op("Mul", gate, graph.linear(conditioning, rotation.T))
        x, normalised = add_and_normalise(x, update)
        weight = merged(layer, "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        codes = graph.codes(normalised, NORMALISED_LIMIT)
        qkv = graph.product(codes, weight @ unwound(f"layers.{layer}.input_layernorm"))
        slots = (2 * layer, 2 * layer + 1)
        past = [graph.input(f"past.{slot}", np.float32, cache_shape) for slot in slots]
        attended, *present = graph.node(
            "GroupQueryAttention", [qkv, "", "", *past, *lengths, *rotary, positions, mask],
            [None, *(f"present.{slot}" for slot in slots)],
            domain=FUSED, num_heads=heads, kv_num_heads=shared_heads, do_rotary=1,
        )  # fmt: skip
        for name in present:
            graph.output(name, cache_shape)
        update = graph.product(graph.codes(attended), rotation.T @ merged(layer, "self_attn.o_proj"))
        x, normalised = add_and_normalise(x, update)
        codes, norm = graph.codes(normalised, NORMALISED_LIMIT), unwound(f"layers.{layer}.post_attention_layernorm")
        gate, up = (graph.product(codes, merged(layer, f"mlp.{name}_proj") @ norm) for name in ("gate", "up"))
        hidden = graph.op("Mul", graph.op("QuickGelu", gate, domain=FUSED, alpha=1.0), up)
        update = graph.product(graph.codes(hidden), rotation.T @ merged(layer, "mlp.down_proj"))
    _, normalised = add_and_normalise(x, update)
    wanted = graph.op("Gather", normalised, graph.input("wanted", np.int64, ["wanted"]), axis=1)
    head = embeddings[adapter["vocabulary"]] @ unwound("norm")
    # What all tokens share moves no probability, and would only use up the 8 bits.
    logits = graph.product(graph.codes(wanted, NORMALISED_LIMIT), head - head.mean(0), name="logits")
    graph.output(logits, [1, "wanted", len(head)])
    graph.output(graph.linear(wanted, unwound("norm"), name="state"), [1, "wanted", width])
    graph.save(file, separate_weights=True)


def _merge(base: Weights, adapter: Weights, name: str) -> Floats:
    weight = base[f"model.{name}.weight"].astype(np.float32)
    if f"{name}.up" in adapter:
        weight += adapter[f"{name}.up"].astype(np.float32) @ adapter[f"{name}.down"].astype(np.float32)
    return weight


def _gate(graph: Graph, x: str, weight: Floats, epsilon: float) -> str:
    """How much of the conditioning each position takes: the twin of training's `Gate`."""
    weighted = graph.op("SimplifiedLayerNormalization", x, graph.constant(weight), axis=-1, epsilon=epsilon)
    return graph.op("Sigmoid", graph.op("ReduceSum", weighted, graph.constant([-1], np.int64)))


def _rotary_angles(config: dict[str, Any], head_width: int) -> Floats:
    theta = config.get("rope_parameters", config)["rope_theta"]
    frequencies = theta ** -(np.arange(0, head_width, 2) / head_width)
    return np.outer(np.arange(MOST_SLOTS), frequencies).astype(np.float32)
