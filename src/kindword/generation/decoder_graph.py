"""A Llama-style decoder as an ONNX graph of ONNX Runtime's fused operators, with the adapter merged in."""

from pathlib import Path
from typing import Any

import numpy as np

from kindword.arrays import Floats, Weights
from kindword.generation.limits import MAX_POSITIONS
from kindword.inference.graph import FUSED, Graph
from kindword.progress import progress


def write_decoder(
    config: dict[str, Any],
    base: Weights,
    adapter: Weights,
    first_adapted_layer: int,
    file: Path,
) -> None:
    """Inputs: `ids`, `conditioning` (zero on the prompt), `last_positions`, `longest` and `past.N`.

    Outputs, at the last position: `logits` over the adapter's vocabulary, and the final `state`.
    """
    graph = Graph()
    width, heads, shared_heads = (config[k] for k in ("hidden_size", "num_attention_heads", "num_key_value_heads"))
    epsilon = config["rms_norm_eps"]

    def merged(layer: int, *names: str) -> Floats:
        return np.concatenate([_merge(base, adapter, f"layers.{layer}.{name}") for name in names])

    def add_and_normalise(x: str, update: str, name: str) -> tuple[str, str]:
        inputs = [x, update, graph.constant(base[f"model.{name}.weight"])]
        normalised, _, _, total = graph.node(
            "SkipSimplifiedLayerNormalization", inputs, [None, "", "", None], domain=FUSED, epsilon=epsilon
        )
        return total, normalised

    ids = graph.input("ids", np.int64, ["batch", "tokens"])
    conditioning = graph.input("conditioning", np.float32, ["batch", 1, width])
    lengths = graph.input("last_positions", np.int32, ["batch"]), graph.input("longest", np.int32, [])
    angles = _rotary_angles(config, width // heads)
    rotary = graph.constant(np.cos(angles)), graph.constant(np.sin(angles))
    cache_shape = ["batch", shared_heads, "room", width // heads]

    embeddings = base["model.embed_tokens.weight"]
    x = graph.embedding(ids, embeddings)
    update = graph.op("Mul", x, graph.constant(0.0))
    for layer in progress(range(config["num_hidden_layers"]), "Preparing the model (first run only)"):
        if layer == first_adapted_layer:
            x = graph.op("Add", x, update)
            update = graph.op("Mul", _gate(graph, x, adapter, epsilon), conditioning)
        x, normalised = add_and_normalise(x, update, f"layers.{layer}.input_layernorm")
        qkv = graph.linear(normalised, merged(layer, "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"))
        slots = (2 * layer, 2 * layer + 1)
        past = [graph.input(f"past.{slot}", np.float32, cache_shape) for slot in slots]
        attended, *present = graph.node(
            "GroupQueryAttention", [qkv, "", "", *past, *lengths, *rotary],
            [None, *(f"present.{slot}" for slot in slots)],
            domain=FUSED, num_heads=heads, kv_num_heads=shared_heads, do_rotary=1,
        )  # fmt: skip
        for name in present:
            graph.output(name, cache_shape)
        update = graph.linear(attended, merged(layer, "self_attn.o_proj"))
        x, normalised = add_and_normalise(x, update, f"layers.{layer}.post_attention_layernorm")
        gate = graph.linear(normalised, merged(layer, "mlp.gate_proj"))
        up = graph.linear(normalised, merged(layer, "mlp.up_proj"))
        silu = graph.op("QuickGelu", gate, domain=FUSED, alpha=1.0)
        update = graph.linear(graph.op("Mul", silu, up), merged(layer, "mlp.down_proj"))
    _, normalised = add_and_normalise(x, update, "norm")
    state = graph.op("Gather", normalised, graph.constant(-1, np.int64), axis=1, name="state")
    graph.output(graph.linear(state, embeddings[adapter["vocabulary"]], name="logits"), ["batch", "words"])
    graph.output(state, ["batch", width])
    graph.save(file, separate_weights=True)


def _merge(base: Weights, adapter: Weights, name: str) -> Floats:
    weight = base[f"model.{name}.weight"].astype(np.float32)
    if f"{name}.up" in adapter:
        weight += adapter[f"{name}.up"].astype(np.float32) @ adapter[f"{name}.down"].astype(np.float32)
    return weight


def _gate(graph: Graph, x: str, adapter: Weights, epsilon: float) -> str:
    """How much of the conditioning each position takes: the twin of training's `Gate`."""
    weighted = graph.op(
        "SimplifiedLayerNormalization", x, graph.constant(adapter["gate.weight"]), axis=-1, epsilon=epsilon
    )
    return graph.op("Sigmoid", graph.op("ReduceSum", weighted, graph.constant([-1], np.int64)))


def _rotary_angles(config: dict[str, Any], head_width: int) -> Floats:
    theta = config.get("rope_parameters", config)["rope_theta"]
    frequencies = theta ** -(np.arange(0, head_width, 2) / head_width)
    return np.outer(np.arange(MAX_POSITIONS), frequencies).astype(np.float32)
