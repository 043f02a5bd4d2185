"""The output layer and its loss in one step, since together they are most of the cost of training."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from kindword.training.dls import Target

# Logits for this many tokens are made at once, in one buffer, and turned into their gradient in place.
TOKENS_AT_ONCE = 1024
# On a CPU, this many logits stay in the cache through the softmax's several passes.
CACHED_LOGITS = 250_000


def output_loss(states: Tensor, weight: Tensor, bias: Tensor, target: Target) -> Tensor:
    """The mean cross-entropy of softmax(states @ weight.T + bias) with a target that is never made dense."""
    loss: Tensor = _OutputLoss.apply(states, weight, bias, target)  # type: ignore[no-untyped-call]
    return loss


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: torch.autograd.function.FunctionCtx, states: Tensor, weight: Tensor, bias: Tensor, target: Target
    ) -> Tensor:
        device, width = states.device.type, weight.shape[1]
        dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else weight.dtype
        with torch.autocast(device, enabled=False):
            # A column of ones carries the bias through both products, which saves two passes over the logits.
            inputs = pad(states.to(dtype), (0, 1), value=1)
            table = inputs.new_empty(len(weight), width + 1)
            table[:, :width], table[:, width] = weight, bias
            loss, of_inputs, of_table = _loss_and_gradients(inputs, table, target)
        ctx.save_for_backward(of_inputs[:, :width], of_table[:, :width], of_table[:, width])
        return loss / len(states)

    @staticmethod
    def backward(ctx, gradient):  # type: ignore[no-untyped-def]
        scale = gradient / len(ctx.saved_tensors[0])
        return *(one * scale for one in ctx.saved_tensors), None


def _loss_and_gradients(inputs: Tensor, table: Tensor, target: Target) -> tuple[Tensor, Tensor, Tensor]:
    loss = torch.zeros((), device=inputs.device)
    of_inputs, of_table = torch.empty_like(inputs), torch.zeros_like(table)
    buffer = inputs.new_empty(min(TOKENS_AT_ONCE, len(inputs)), len(table))
    rows = max(1, CACHED_LOGITS // len(table)) if inputs.is_cpu else TOKENS_AT_ONCE
    for start in range(0, len(inputs), TOKENS_AT_ONCE):
        block = slice(start, start + TOKENS_AT_ONCE)
        logits = torch.mm(inputs[block], table.T, out=buffer[: len(inputs[block])])
        for part, everywhere, words, extra in zip(
            logits.split(rows), *(field[block].split(rows) for field in target), strict=True
        ):
            log_probs = part.log_softmax(-1, dtype=torch.float32)
            loss -= everywhere @ log_probs.sum(-1) + (extra * log_probs.gather(-1, words)).sum()
            part.copy_(log_probs.exp_().sub_(everywhere[:, None]).scatter_add_(-1, words, -extra))
        torch.mm(logits, table, out=of_inputs[block])
        of_table.addmm_(logits.T, inputs[block])
    return loss, of_inputs, of_table
