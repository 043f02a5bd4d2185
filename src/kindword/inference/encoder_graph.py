"""A BERT-style encoder as an ONNX graph: rows of equal length in, mean-pooled vectors out."""

from pathlib import Path
from typing import Any

import numpy as np

from kindword.arrays import Weights
from kindword.inference.graph import FUSED, Graph


def write_encoder(config: dict[str, Any], weights: Weights, file: Path) -> None:
    """If the weights hold a `head`, the output is the reader's logits instead of the vector."""
    graph = Graph()
    epsilon = config["layer_norm_eps"]

    def pair(name: str) -> tuple[str, str]:
        return graph.constant(weights[f"{name}.weight"]), graph.constant(weights[f"{name}.bias"])

    def dense(x: str, name: str) -> tuple[str, str]:
        """The product and its bias, apart: the next operator adds the bias for nothing."""
        return graph.linear(x, weights[f"{name}.weight"]), graph.constant(weights[f"{name}.bias"])

    def add_and_normalise(x: str, residual: str, block: str) -> str:
        product, bias = dense(x, f"{block}.dense")
        scale = pair(f"{block}.LayerNorm")
        return graph.op("SkipLayerNormalization", product, residual, *scale, bias, domain=FUSED, epsilon=epsilon)

    ids = graph.input("ids", np.int64, ["batch", "tokens"])
    places = weights["embeddings.position_embeddings.weight"]
    positions = graph.constant(places + weights["embeddings.token_type_embeddings.weight"][0])
    used = graph.op("Slice", positions, graph.constant([0], np.int64), graph.op("Shape", ids, start=1))
    x = graph.op("Add", graph.embedding(ids, weights["embeddings.word_embeddings.weight"]), used)
    x = graph.op("LayerNormalization", x, *pair("embeddings.LayerNorm"), epsilon=epsilon)
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        projections = [
            graph.op("Add", *dense(x, f"{layer}.attention.self.{part}")) for part in ("query", "key", "value")
        ]
        attended = graph.op("MultiHeadAttention", *projections, domain=FUSED, num_heads=config["num_attention_heads"])
        x = add_and_normalise(attended, x, f"{layer}.attention.output")
        widened = graph.op("BiasGelu", *dense(x, f"{layer}.intermediate.dense"), domain=FUSED)
        x = add_and_normalise(widened, x, f"{layer}.output")
    over_tokens = graph.constant([1], np.int64)
    pooled = graph.op("ReduceMean", x, over_tokens, keepdims=0)
    if "head.weight" in weights:
        peaks = graph.op("MatMul", x, graph.constant(weights["peak.weight"].T))
        peak = graph.op("ReduceMax", peaks, over_tokens, keepdims=0)
        pooled = graph.op("Add", graph.op("Gemm", pooled, *pair("head"), transB=1), peak)
    graph.output(graph.op("Identity", pooled, name="output"), ["batch", "width"])
    graph.save(file)
