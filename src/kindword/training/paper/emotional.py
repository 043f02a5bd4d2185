"""The emotional baselines: ECM (Zhou et al. 2018) and EmoDS (Song et al. 2019)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from kindword.generation.words import PAD
from kindword.labels import EMOTIONS
from kindword.training.paper.examples import Batch
from kindword.training.paper.network import EMOTION_WIDTH, WIDTH, State
from kindword.training.paper.seq2seq import Gated, mixed

CLASSIFIER_WEIGHT = 0.01


def split_softmax(logits: Tensor, tokens: Tensor) -> tuple[Tensor, Sequence[tuple[Tensor, Tensor]]]:
    """Two softmaxes that share no word: one over `tokens`, and one over the rest."""
    special = logits.gather(-1, tokens).float().masked_fill(tokens == PAD, -1e4).softmax(-1)
    return logits.scatter(-1, tokens, -1e4), [(tokens, special)]


class Ecm(Gated):
    """An emotion embedding, an internal memory that only decays, and a gate to the emotion words."""

    emotion_words: Tensor

    def __init__(self, size: int, concept_tokens: Tensor, lexicon: Tensor) -> None:
        super().__init__(size, concept_tokens, decoder_extra=2 * EMOTION_WIDTH)
        self.register_buffer("emotion_words", lexicon.unique())
        self.emotions, self.memories = (nn.Embedding(len(EMOTIONS), EMOTION_WIDTH) for _ in range(2))
        self.read_gate, self.write_gate = nn.Linear(3 * WIDTH, EMOTION_WIDTH), nn.Linear(WIDTH, EMOTION_WIDTH)
        self.gate = nn.Linear(WIDTH, 2)

    def read(self, message: Tensor, conditioning: Tensor) -> State:
        emotion = conditioning.argmax(-1)
        return super().read(message, conditioning) | {"emotion": self.emotions(emotion), "left": self.memories(emotion)}

    def advance(self, state: State, word: Tensor) -> tuple[State, State]:
        recalled = self.read_gate(torch.cat([word, state["hidden"], state["context"]], -1)).sigmoid() * state["left"]
        state = self.recur(state, word, state["emotion"], recalled)
        state |= {"left": self.write_gate(state["hidden"]).sigmoid() * state["left"]}
        return state, {name: state[name] for name in ("hidden", "context", "left")}

    def sources(self, features: State) -> tuple[Tensor, Tensor, Sequence[tuple[Tensor, Tensor]]]:
        logits = self.logits(features)
        return self.gate(features["hidden"]), *split_softmax(logits, self.emotion_words.expand(len(logits), -1))

    def supervision(self, batch: Batch, features: State, chances: Tensor, gate: Tensor) -> Tensor:
        """The gate should open on emotion words, and the memory should be spent by the reply's end."""
        at_the_end = features["left"][batch.real.sum(1).cumsum(0) - 1]
        unspent = (at_the_end.square().sum(-1) + 1e-8).sqrt().sum() / len(batch.gold)
        return cross_entropy(gate, torch.isin(batch.gold, self.emotion_words).long()) + unspent


class EmoDs(Gated):
    """Attention over the emotion's lexicon, a gate to those words, and a classifier on the expected reply."""

    lexicon: Tensor

    def __init__(self, size: int, concept_tokens: Tensor, lexicon: Tensor) -> None:
        super().__init__(size, concept_tokens, decoder_extra=WIDTH)
        self.register_buffer("lexicon", lexicon)
        self.of_hidden, self.of_message, self.of_word = (nn.Linear(WIDTH, 1) for _ in range(3))
        self.gate = nn.Linear(WIDTH, 2)
        self.classifier = nn.Linear(WIDTH, len(EMOTIONS))

    def read(self, message: Tensor, conditioning: Tensor) -> State:
        state, emotion = super().read(message, conditioning), conditioning.argmax(-1)
        affinity = self.of_word(self.target(self.lexicon))[emotion, :, 0] + self.of_message(state["hidden"])
        return state | {"emotion": emotion, "code": conditioning, "affinity": affinity}

    def advance(self, state: State, word: Tensor) -> tuple[State, State]:
        tokens = self.lexicon[state["emotion"]]
        scores = (state["affinity"] + self.of_hidden(state["hidden"])).float().sigmoid()
        weights = scores.masked_fill(tokens == PAD, -1e4).softmax(-1)
        # One product with all six lexicons costs far less than a copy of one for each row.
        felt = mixed(state["code"], torch.einsum("bk,ekw->bew", weights, self.target(self.lexicon)))
        state = self.recur(state, word, felt)
        return state, {"hidden": state["hidden"], "context": state["context"], "tokens": tokens}

    def sources(self, features: State) -> tuple[Tensor, Tensor, Sequence[tuple[Tensor, Tensor]]]:
        return self.gate(features["hidden"]), *split_softmax(self.logits(features), features["tokens"])

    def supervision(self, batch: Batch, features: State, chances: Tensor, gate: Tensor) -> Tensor:
        # The classifier is linear, so it may read each word's vector before the expectation is taken.
        votes = (chances @ self.classifier(self.target.weight)).float()
        totals = votes.new_zeros(len(batch.emotion), len(EMOTIONS)).index_add(0, batch.rows, votes)
        return CLASSIFIER_WEIGHT * cross_entropy(totals / batch.real.sum(1, keepdim=True), batch.emotion)
