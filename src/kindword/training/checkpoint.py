"""All that an interrupted optimisation needs in order to end on the same weights."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.optim import Optimizer

from kindword.errors import SetupError
from kindword.files import replacing

SECONDS_APART = 30

# Each step's training loss, and its validation loss or NaN.
Curves = list[tuple[float, float]]


def parameters_of(optimisers: Sequence[Optimizer]) -> list[Tensor]:
    return [one for optimiser in optimisers for group in optimiser.param_groups for one in group["params"]]


@dataclass(frozen=True)
class Checkpoint:
    file: Path

    def is_due(self, last_saved: float) -> bool:
        return time.monotonic() - last_saved >= SECONDS_APART

    def save(self, optimisers: Sequence[Optimizer], curves: Curves) -> None:
        tensors = {f"parameter.{at}": one.detach() for at, one in enumerate(parameters_of(optimisers))}
        for number, optimiser in enumerate(optimisers):
            for at, state in optimiser.state_dict()["state"].items():
                tensors |= {f"optimiser{number}.{at}.{name}": value for name, value in state.items()}
        with replacing(self.file) as draft:
            save_file(tensors | {"curves": torch.tensor(curves, dtype=torch.float64)}, draft)

    def restore(self, optimisers: Sequence[Optimizer]) -> Curves:
        """The curves of the steps that were already taken."""
        if not self.file.exists():
            return []
        try:
            stored = load_file(self.file)
        except SafetensorError as error:
            raise SetupError(f"{self.file} is damaged: delete it, and that stage will start again.") from error
        for at, parameter in enumerate(parameters_of(optimisers)):
            parameter.data.copy_(stored[f"parameter.{at}"])
        for number, optimiser in enumerate(optimisers):
            state: dict[int, dict[str, Tensor]] = defaultdict(dict)
            for key, value in stored.items():
                if key.startswith(f"optimiser{number}."):
                    _, place, name = key.split(".")
                    state[int(place)][name] = value.clone()
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return [(training, validation) for training, validation in stored["curves"].tolist()]
