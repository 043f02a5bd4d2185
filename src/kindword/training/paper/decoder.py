"""Any of these networks in the shared sampling loop."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from kindword.arrays import Floats
from kindword.generation.paper_decoder import word_steps
from kindword.generation.sampling import Decoding, Request, Step
from kindword.generation.words import PAD
from kindword.training.batching import padded
from kindword.training.paper.network import Network, State


class NetworkDecoder:
    def __init__(self, network: Network) -> None:
        self._network, self._device = network.eval(), network.target.weight.device
        self.embeddings: Floats = network.target.weight.detach().cpu().numpy()

    @torch.no_grad()
    def condition(self, inputs: Mapping[str, Any]) -> list[Floats]:
        tensors = {name: torch.tensor(values, device=self._device) for name, values in inputs.items()}
        return [output.cpu().numpy() for output in self._network.conditioner(**tensors)]

    @torch.no_grad()
    def start(self, requests: Sequence[Request]) -> "NetworkDecoding":
        message = padded([request.prompt[:-1] for request in requests], PAD).to(self._device)
        conditioning = torch.tensor(np.stack([request.conditioning for request in requests]), device=self._device)
        return NetworkDecoding(self._network, self._network.read(message, conditioning), len(requests))


class NetworkDecoding(Decoding):
    def __init__(self, network: Network, state: State, rows: int) -> None:
        self._network, self._state, self._rows = network, state, list(range(rows))

    @torch.no_grad()
    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[Step]:
        if list(rows) != self._rows:
            kept = [self._rows.index(row) for row in rows]
            self._state, self._rows = {name: values[kept] for name, values in self._state.items()}, list(rows)
        fed = torch.tensor(tokens, device=self._network.target.weight.device)
        self._state, logits = self._network.step(self._state, fed)
        return word_steps(logits.cpu().numpy())
