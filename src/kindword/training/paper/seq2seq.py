"""A biGRU encoder and a GRU decoder with attention: a baseline, and the frame of four others."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from kindword.generation.words import PAD
from kindword.training.dls import UNSMOOTHED
from kindword.training.paper.examples import Batch
from kindword.training.paper.network import WIDTH, Network, State
from kindword.training.paper.output import output_loss

LEAST_CHANCE = 1e-12


def attend(query: Tensor, keys: Tensor, absent: Tensor) -> Tensor:
    """Weights over the keys. Query is (batch, width), and keys are (batch, count, width)."""
    return torch.bmm(query[:, None].to(keys.dtype), keys.mT)[:, 0].float().masked_fill(absent, -1e4).softmax(-1)


def mixed(weights: Tensor, values: Tensor) -> Tensor:
    return torch.bmm(weights[:, None].to(values.dtype), values)[:, 0]


class Seq2Seq(Network):
    def __init__(self, size: int, concept_tokens: Tensor, encoder_extra: int = 0, decoder_extra: int = 0) -> None:
        super().__init__(size, concept_tokens)
        self.encoder = nn.GRU(WIDTH + encoder_extra, WIDTH // 2, batch_first=True, bidirectional=True)
        self.cell = nn.GRUCell(2 * WIDTH + decoder_extra, WIDTH)
        self.query = nn.Linear(WIDTH, WIDTH, bias=False)
        self.combine = nn.Linear(2 * WIDTH, WIDTH)

    def read(self, message: Tensor, conditioning: Tensor) -> State:
        return self.encode(message, self.source(message))

    def encode(self, message: Tensor, embedded: Tensor) -> State:
        lengths = (message != PAD).sum(1).cpu()
        with torch.autocast(message.device.type, enabled=False):
            packed, last = self.encoder(pack_padded_sequence(self.dropout(embedded.float()), lengths, True, False))
        memory, hidden = pad_packed_sequence(packed, batch_first=True)[0], last.transpose(0, 1).flatten(1)
        return {"memory": memory, "absent": message == PAD, "hidden": hidden, "context": torch.zeros_like(hidden)}

    def advance(self, state: State, word: Tensor) -> tuple[State, State]:
        """From the last word's vector to the next state, and what the output layer needs of it."""
        state = self.recur(state, word)
        return state, {"hidden": state["hidden"], "context": state["context"]}

    def recur(self, state: State, *inputs: Tensor) -> State:
        hidden = self.cell(torch.cat([state["context"], *inputs], -1), state["hidden"]).float()
        context = mixed(attend(self.query(hidden), state["memory"], state["absent"]), state["memory"])
        return state | {"hidden": hidden, "context": context}

    def readout(self, features: State) -> Tensor:
        combined: Tensor = self.dropout(self.combine(torch.cat([features["hidden"], features["context"]], -1)).tanh())
        return combined

    def logits(self, features: State) -> Tensor:
        return linear(self.readout(features), self.target.weight, self.bias)

    def unroll(self, batch: Batch) -> tuple[State, State]:
        """The first state, and the features at each real token."""
        state = first = self.read(batch.message, self.conditioning(batch))
        steps = []
        for word in self.dropout(self.target(batch.previous)).unbind(1):
            state, features = self.advance(state, word)
            steps.append(features)
        return first, {name: torch.stack([step[name] for step in steps], 1)[batch.real] for name in steps[0]}

    def loss(self, batch: Batch, progress: float) -> Tensor:
        target = UNSMOOTHED.target(batch.gold, batch.gold[:, None], len(self.bias), progress)
        return output_loss(self.readout(self.unroll(batch)[1]), self.target.weight, self.bias, target)

    def log_probs(self, batch: Batch) -> Tensor:
        return -cross_entropy(self.logits(self.unroll(batch)[1]), batch.gold, reduction="none")

    def step(self, state: State, token: Tensor) -> tuple[State, Tensor]:
        state, features = self.advance(state, self.target(token))
        return state, self.logits(features)


class Gated(Seq2Seq):
    """A gate shares each word's probability between the vocabulary and one or more short lists of words."""

    def sources(self, features: State) -> tuple[Tensor, Tensor, Sequence[tuple[Tensor, Tensor]]]:
        """The gate's logits, the vocabulary's logits, and each list's tokens and probabilities."""
        raise NotImplementedError

    def chances(self, features: State) -> tuple[Tensor, Tensor]:
        """The true mixture, which never uses the gold gate, and the gate's logits."""
        gate, logits, lists = self.sources(features)
        shares = gate.float().softmax(-1)
        chances = logits.softmax(-1, dtype=torch.float32) * shares[:, :1]
        for at, (tokens, weights) in enumerate(lists, 1):
            chances.scatter_add_(-1, tokens, shares[:, at : at + 1] * weights)
        return chances, gate

    def supervision(self, batch: Batch, features: State, chances: Tensor, gate: Tensor) -> Tensor:
        """What the model adds to the loss on the words."""
        raise NotImplementedError

    def loss(self, batch: Batch, progress: float) -> Tensor:
        features = self.unroll(batch)[1]
        chances, gate = self.chances(features)
        return self.supervision(batch, features, chances, gate) - _logs(chances.gather(-1, batch.gold[:, None])).mean()

    def log_probs(self, batch: Batch) -> Tensor:
        return _logs(self.chances(self.unroll(batch)[1])[0].gather(-1, batch.gold[:, None])[:, 0])

    def step(self, state: State, token: Tensor) -> tuple[State, Tensor]:
        state, features = self.advance(state, self.target(token))
        return state, _logs(self.chances(features)[0])


def _logs(chances: Tensor) -> Tensor:
    return (chances + LEAST_CHANCE).log()
