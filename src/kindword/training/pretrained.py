"""CARE on a frozen language model: LoRA on the upper layers, and a gate for the emotion and concepts."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, rms_norm
from transformers import AutoModel

from kindword.labels import EMOTIONS
from kindword.training.eaga import Eaga

ADAPTED = (
    "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj",
    "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj",
)  # fmt: skip


class Lora(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, x: Tensor) -> Tensor:
        # One merged product is faster on a CPU than adding a second, full-size result to the first.
        result: Tensor = _MergedLinear.apply(x, self.frozen.weight, self.up.to(x.dtype), self.down.to(x.dtype))  # type: ignore[no-untyped-call]
        return result


class _MergedLinear(torch.autograd.Function):
    """x @ (weight + up @ down).T, without the full-size weight gradient that autograd would make."""

    @staticmethod
    def forward(
        ctx: torch.autograd.function.FunctionCtx, x: Tensor, weight: Tensor, up: Tensor, down: Tensor
    ) -> Tensor:
        merged = torch.addmm(weight, up, down)
        ctx.save_for_backward(x, merged, up, down)
        return linear(x, merged)

    @staticmethod
    def backward(ctx, gradient):  # type: ignore[no-untyped-def]
        x, merged, up, down = ctx.saved_tensors
        rows, flat = x.flatten(0, -2), gradient.flatten(0, -2)
        return gradient @ merged, None, flat.T @ linear(rows, down), (flat @ up).T @ rows


class Gate(nn.Module):
    def __init__(self, width: int, epsilon: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(width))
        self.epsilon = epsilon

    def forward(self, x: Tensor) -> Tensor:
        return rms_norm(x.float(), self.weight.shape, self.weight, self.epsilon).sum(-1, keepdim=True).sigmoid()


class Conditioner(nn.Module):
    """The emotion and EAGA's concept vector, as one vector for the residual stream."""

    centre: Tensor
    common: Tensor
    scale: Tensor

    def __init__(self, word_vectors: Tensor, common_vectors: Tensor, intensities: Tensor) -> None:
        super().__init__()
        width = word_vectors.shape[1]
        self.eaga = Eaga(intensities)
        self.emotions = nn.Parameter(torch.randn(len(EMOTIONS), width) * 0.1)
        self.projection = nn.Parameter(torch.zeros(width, width))
        # What all concepts share, and what they share with function words and the stop token, is taken out
        # of C_Y. Left in, it makes CATD push for or against grammar, and replies ramble.
        self.register_buffer("centre", word_vectors.mean(0))
        self.register_buffer("common", torch.linalg.qr(common_vectors.T).Q)
        self.register_buffer("scale", torch.zeros(()))  # the residual stream's size, measured before training

    def forward(self, emotion: Tensor, words: Tensor, scores: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        mixed, beta = self.eaga(words, scores, vectors - self.centre)
        concept_vector = mixed - linear(mixed @ self.common, self.common)
        return (
            self.scale * (self.emotions[emotion] + linear(concept_vector, self.projection)),
            concept_vector,
            beta,
        )


class Instincts(nn.Module):
    """What the model makes of its final states, besides the next token."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.answer = nn.Parameter(torch.zeros(len(EMOTIONS), width))  # at a prompt's end: the emotion to reply in
        self.approval = nn.Parameter(torch.zeros(width))  # along a reply: how a rater would find it


class AdaptedModel(nn.Module):
    def __init__(self, base: Path, adapted_layers: int, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.base = AutoModel.from_pretrained(base, dtype=dtype, attn_implementation="eager").requires_grad_(False)
        self.first_adapted_layer: int = max(0, len(self.base.layers) - adapted_layers)
        for layer in self.base.layers[self.first_adapted_layer :]:
            for name in ADAPTED:
                layer.set_submodule(name, Lora(layer.get_submodule(name), rank))
        self.gate = Gate(self.base.config.hidden_size, self.base.config.rms_norm_eps)
        self.instincts = Instincts(self.base.config.hidden_size)

    @property
    def embeddings(self) -> Tensor:
        table: Tensor = self.base.embed_tokens.weight
        return table

    @torch.no_grad()
    def lower(self, ids: Tensor, positions: Tensor, visible: Tensor) -> Tensor:
        """The frozen layers. `visible` is (batch, tokens, tokens): who may attend to whom."""
        return self._through(slice(self.first_adapted_layer), self.base.embed_tokens(ids), positions, visible)

    def upper(self, x: Tensor, conditioning: Tensor, positions: Tensor, visible: Tensor) -> Tensor:
        x = x + (self.gate(x) * conditioning).to(x.dtype)
        states: Tensor = self.base.norm(self._through(slice(self.first_adapted_layer, None), x, positions, visible))
        return states

    def _through(self, layers: slice, x: Tensor, positions: Tensor, visible: Tensor) -> Tensor:
        mask = torch.zeros_like(visible, dtype=x.dtype).masked_fill(~visible, -torch.inf)[:, None]
        rotary = self.base.rotary_emb(x, positions)
        for layer in self.base.layers[layers]:
            x = layer(x, attention_mask=mask, position_embeddings=rotary)
        return x

    def trained_weights(self) -> dict[str, Tensor]:
        return {name.removeprefix("base."): one for name, one in self.named_parameters() if one.requires_grad}
