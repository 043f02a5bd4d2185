import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

from kindword.inference.graph import Graph, write_probe

RUN = """
import numpy as np
from kindword.inference.session import open_session, overflows
session = open_session("model.onnx", careful=overflows("probe.onnx"))
np.save("y.npy", session.run(None, {"x": np.load("x.npy")})[0])
"""
# Valgrind's CPU has AVX2 and no VNNI, like many laptops, where a careless 8-bit product overflows.
OLD_CPU = pytest.param(
    ["valgrind", "-q", "--tool=none"],
    marks=pytest.mark.skipif(not shutil.which("valgrind") or platform.machine() != "x86_64", reason="needs valgrind"),
)


@pytest.mark.parametrize("cpu", [[], OLD_CPU])
def test_an_8_bit_product_is_close_for_rows_of_any_size(tmp_path, cpu):
    rng, graph = np.random.default_rng(0), Graph()
    sizes, weight = np.float32([[1], [1000], [0.001]]), rng.normal(size=(64, 512))
    np.save(tmp_path / "x.npy", x := sizes * rng.standard_normal((3, 512), np.float32))
    graph.output(graph.product(graph.codes(graph.input("x", np.float32, [3, 512])), weight, name="y"), [3, 64])
    graph.save(tmp_path / "model.onnx")
    write_probe(tmp_path / "probe.onnx")
    subprocess.check_call([*cpu, sys.executable, "-c", RUN], cwd=tmp_path)
    np.testing.assert_allclose(np.load(tmp_path / "y.npy") / sizes, x @ weight.T / sizes, atol=1)
