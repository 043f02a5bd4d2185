"""Small torch modules as ONNX graphs, so that replying needs no PyTorch."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from kindword.files import replacing
from kindword.generation.model_folder import CONDITIONER


class _Method(nn.Module):
    def __init__(self, module: nn.Module, name: str) -> None:
        super().__init__()
        self.module, self.name = module, name

    def forward(self, *inputs: Tensor) -> object:
        return getattr(self.module, self.name)(*inputs)


def export_graph(
    module: nn.Module, method: str, inputs: Mapping[str, Tensor], outputs: Sequence[str], file: Path
) -> None:
    """Each input's first two sizes may vary."""
    free = {name: [0, 1][: one.ndim] for name, one in inputs.items()} | {name: [0] for name in outputs}
    # The newer exporter needs another package, for no gain.
    with replacing(file) as draft, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Method(module, method).eval(), tuple(inputs.values()), draft, dynamo=False,
            input_names=list(inputs), output_names=outputs, dynamic_axes=free,
        )  # fmt: skip


def export_conditioner(conditioner: nn.Module, embeddings: Tensor, folder: Path) -> Tensor:
    """Gives an example of its conditioning."""
    words = torch.zeros(1, 2, dtype=torch.long, device=embeddings.device)
    inputs = {"emotion": words[:, 0], "words": words, "scores": words.float(), "vectors": embeddings[words].detach()}
    export_graph(conditioner, "forward", inputs, ["conditioning", "concept_vector", "beta"], folder / CONDITIONER)
    conditioning: Tensor = conditioner(**inputs)[0]
    return conditioning
