"""Writing quantised ONNX graphs from NumPy weights, with no PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from kindword.arrays import Floats

FUSED = "com.microsoft"
BLOCK = 64

Shape = Sequence[int | str]


def quantise(values: NDArray[Any]) -> tuple[NDArray[np.int8], Floats]:
    """Symmetric 8-bit codes, with one scale for each run along the last axis."""
    values = values.astype(np.float32)
    scales = np.maximum(np.abs(values).max(axis=-1, keepdims=True), 1e-12) / 127
    return np.rint(values / scales).astype(np.int8), scales


class Codes(NamedTuple):
    """A tensor in 8 bits."""

    values: str
    limit: str  # the value that 127 stands for


class Graph:
    def __init__(self) -> None:
        self._graph = onnx.GraphProto(name="kindword")

    def input(self, name: str, dtype: type, shape: Shape) -> str:
        self._graph.input.append(_describe(name, dtype, shape))
        return name

    def output(self, name: str, shape: Shape) -> None:
        self._graph.output.append(_describe(name, np.float32, shape))

    def constant(self, values: Any, dtype: type = np.float32) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(values).astype(dtype), name))
        return name

    def node(self, kind: str, inputs: Sequence[str], outputs: Sequence[str | None], **attributes: Any) -> list[str]:
        """Add an operator. An output given as None gets a fresh name, and "" is left unused."""
        index = len(self._graph.node)
        names = [f"n{index}.{slot}" if name is None else name for slot, name in enumerate(outputs)]
        self._graph.node.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def op(self, kind: str, *inputs: str, name: str | None = None, **attributes: Any) -> str:
        return self.node(kind, inputs, [name], **attributes)[0]

    def linear(self, x: str, weight: NDArray[Any], name: str | None = None) -> str:
        """x @ weight.T in 8 bits. Activations are scaled row by row, so one row cannot disturb another."""
        rows, columns = weight.shape
        codes, scales = quantise(np.pad(weight, ((0, 0), (0, -columns % BLOCK))).reshape(rows, -1, BLOCK))
        packed = self.constant(codes.view(np.uint8) ^ 128, np.uint8), self.constant(scales[..., 0])
        return self.op(
            "MatMulNBits", x, *packed, name=name,
            domain=FUSED, K=columns, N=rows, bits=8, block_size=BLOCK, accuracy_level=4,
        )  # fmt: skip

    def codes(self, x: str, limit: float | None = None) -> Codes:
        """With no known `limit`, each row is scaled by its own peak."""
        step, zero = self.constant((limit or 1) / 127), self.constant(128, np.uint8)
        if limit:
            return Codes(self.op("QuantizeLinear", x, step, zero), self.constant(limit))
        peak = self.op("ReduceMax", self.op("Abs", x), self.constant([-1], np.int64))
        return Codes(self.op("QuantizeLinear", self.op("Div", x, peak), step, zero), peak)

    def product(self, x: Codes, weight: NDArray[Any], name: str | None = None) -> str:
        """As `linear`, but faster, and accurate only where no channel stands far above the rest."""
        codes, scales = quantise(weight)
        inputs = x.values, self.constant(codes.T, np.int8), x.limit, self.constant(scales[:, 0] / 127)
        zeros = self.constant(128, np.uint8), self.constant(0, np.int8)
        return self.op("MatMulIntegerToFloat", *inputs, *zeros, name=name, domain=FUSED)

    def embedding(self, ids: str, table: NDArray[Any]) -> str:
        codes, scales = quantise(table)
        rows = self.op("Cast", self.op("Gather", self.constant(codes, np.int8), ids), to=onnx.TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", self.constant(scales), ids))

    def save(self, file: Path, separate_weights: bool = False) -> None:
        """Separate weights are memory-mapped, which suits a large model."""
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=10)
        onnx.save_model(model, file, save_as_external_data=separate_weights, location=f"{file.stem}.weights")


def write_probe(file: Path) -> None:
    """A sum of ones, whose codes are as large as they can be."""
    graph, shape = Graph(), (BLOCK, BLOCK)
    graph.output(graph.product(graph.codes(graph.input("x", np.float32, shape)), np.ones(shape), name="y"), shape)
    graph.save(file)


def _describe(name: str, dtype: type, shape: Shape) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
