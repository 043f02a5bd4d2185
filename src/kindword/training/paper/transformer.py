"""The paper's one-layer Transformer: plain, or as CARE with the emotion and EAGA (its Figure 2)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

from kindword.generation.limits import REPLY_TOKENS
from kindword.generation.words import PAD
from kindword.labels import EMOTIONS
from kindword.training.dls import Smoothing
from kindword.training.eaga import Eaga
from kindword.training.paper.examples import Batch
from kindword.training.paper.network import EMOTION_WIDTH, WIDTH, Dropout, Network, State
from kindword.training.paper.output import output_loss

HEADS = 4
FEED_FORWARD_WIDTH = 512
# Embeddings keep GloVe's scale, which CATD's dot products assume, and this lifts them above the positions.
INPUT_SCALE = 6.0
# The output is tied to the input, so a plain gain of 1 would start out sure that each word repeats. It starts
# small instead, with signs that alternate and cancel that.
OUTPUT_GAIN = 0.1


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.dropout = Dropout()

    def forward(self, x: Tensor, hidden: Tensor, memory: Tensor | None = None) -> Tensor:
        """`hidden` is (batch or 1, queries or 1, keys). With no memory, x attends to itself."""

        def by_head(projected: Tensor) -> Tensor:
            return projected.reshape(projected.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)

        normal = self.norm(x)
        memory = normal if memory is None else memory
        scores = by_head(self.query(normal)) @ by_head(self.key(memory)).transpose(2, 3) / (WIDTH // HEADS) ** 0.5
        attended = scores.masked_fill(hidden[:, None], -1e4).softmax(-1) @ by_head(self.value(memory))
        result: Tensor = x + self.dropout(self.out(attended.transpose(1, 2).flatten(2)))
        return result


class FeedForward(nn.Sequential):
    def __init__(self) -> None:
        widen, narrow = nn.Linear(WIDTH, FEED_FORWARD_WIDTH), nn.Linear(FEED_FORWARD_WIDTH, WIDTH)
        super().__init__(nn.LayerNorm(WIDTH), widen, nn.ReLU(), narrow, Dropout())


class CareConditioner(nn.Module):
    """The emotion's vector and C_Y, side by side."""

    tokens: Tensor

    def __init__(self, concept_tokens: Tensor, intensities: Tensor) -> None:
        super().__init__()
        self.register_buffer("tokens", concept_tokens, persistent=False)
        self.emotions = nn.Embedding(len(EMOTIONS), EMOTION_WIDTH)
        self.eaga = Eaga(intensities)

    def forward(self, emotion: Tensor, words: Tensor, scores: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        concept_vector, beta = self.eaga(self.tokens[words], scores, vectors)
        return torch.cat([self.emotions(emotion), concept_vector], -1), concept_vector, beta


class Transformer(Network):
    positions: Tensor

    def __init__(self, size: int, concept_tokens: Tensor, smoothing: Smoothing) -> None:
        super().__init__(size, concept_tokens)
        self.smoothing = smoothing
        self.encoder_attention, self.self_attention, self.cross_attention = Attention(), Attention(), Attention()
        self.encoder_feed_forward, self.feed_forward = FeedForward(), FeedForward()
        self.encoder_norm, self.norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.norm.weight.data = OUTPUT_GAIN * (-1.0) ** torch.arange(WIDTH)
        angles = torch.arange(REPLY_TOKENS)[:, None] * 10_000 ** -(torch.arange(0, WIDTH, 2) / WIDTH)
        self.register_buffer("positions", torch.stack([angles.sin(), angles.cos()], -1).flatten(1), persistent=False)

    def encode(self, message: Tensor) -> Tensor:
        x = self.encoder_attention(self._placed(self.source(message)), (message == PAD)[:, None])
        memory: Tensor = self.encoder_norm(x + self.encoder_feed_forward(x))
        return memory

    def decode(self, memory: Tensor, message: Tensor, conditioning: Tensor, reply: Tensor) -> Tensor:
        order = torch.arange(reply.shape[1], device=reply.device)
        x = self.with_emotion(self._placed(self.target(reply)), conditioning)
        x = self.with_concepts(self.self_attention(x, (order > order[:, None])[None]), conditioning)
        x = self.cross_attention(x, (message == PAD)[:, None], memory)
        states: Tensor = self.norm(x + self.feed_forward(x))
        return states

    def next_logits(self, memory: Tensor, message: Tensor, conditioning: Tensor, reply: Tensor) -> Tensor:
        return linear(self.decode(memory, message, conditioning, reply)[:, -1], self.target.weight, self.bias)

    def with_emotion(self, x: Tensor, conditioning: Tensor) -> Tensor:
        return x

    def with_concepts(self, x: Tensor, conditioning: Tensor) -> Tensor:
        return x

    def states(self, batch: Batch) -> Tensor:
        memory = self.encode(batch.message)
        return self.decode(memory, batch.message, self.conditioning(batch), batch.previous)[batch.real]

    def loss(self, batch: Batch, progress: float) -> Tensor:
        concepts = self.concept_tokens[batch.words][batch.rows]
        target = self.smoothing.target(batch.gold, concepts, len(self.bias), progress)
        return output_loss(self.states(batch), self.target.weight, self.bias, target)

    def log_probs(self, batch: Batch) -> Tensor:
        return -cross_entropy(linear(self.states(batch), self.target.weight, self.bias), batch.gold, reduction="none")

    def read(self, message: Tensor, conditioning: Tensor) -> State:
        memory = self.encode(message)
        return {"memory": memory, "message": message, "conditioning": conditioning, "reply": message[:, :0]}

    def step(self, state: State, token: Tensor) -> tuple[State, Tensor]:
        state = state | {"reply": torch.cat([state["reply"], token[:, None]], 1)}
        return state, self.next_logits(**state)

    def _placed(self, embedded: Tensor) -> Tensor:
        placed: Tensor = self.dropout(INPUT_SCALE * embedded + self.positions[: embedded.shape[1]])
        return placed


class Care(Transformer):
    def __init__(self, concept_tokens: Tensor, intensities: Tensor, smoothing: Smoothing, eaga: bool = True) -> None:
        """`intensities` has one for each word of the vocabulary."""
        super().__init__(len(intensities), concept_tokens, smoothing)
        self.conditioner = CareConditioner(concept_tokens, intensities)
        self.join = nn.Linear(WIDTH + EMOTION_WIDTH, WIDTH)
        self.uses_eaga = eaga

    def with_emotion(self, x: Tensor, conditioning: Tensor) -> Tensor:
        emotion = conditioning[:, None, :EMOTION_WIDTH].expand(-1, x.shape[1], -1)
        joined: Tensor = self.join(torch.cat([x, emotion], -1))
        return joined

    def with_concepts(self, x: Tensor, conditioning: Tensor) -> Tensor:
        return (x + conditioning[:, None, EMOTION_WIDTH:]) / 2 if self.uses_eaga else x
