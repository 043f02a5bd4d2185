"""Fine-tuning one encoder to answer all of the reader's questions in a single pass."""

import math
import random
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from kindword.inference.encoder_graph import write_encoder
from kindword.reading.heads import COLUMNS, HEADS, WIDTH
from kindword.reading.spelling import ReaderTokenizer
from kindword.training.batching import batches_by_length, padded
from kindword.training.devices import best_device, mixed_precision
from kindword.training.optimising import Regime, optimise

MAX_TOKENS = 128
BATCH_TOKENS = 1100


@dataclass(frozen=True)
class Example:
    """For each head that the source can speak to, the labels that may be right (for tags: those that hold)."""

    turns: tuple[str, ...]
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    source: str = ""  # moods are balanced within each source


class ReaderModel(nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self.tokenizer = ReaderTokenizer(base / "tokenizer.json")
        self.encoder = AutoModel.from_pretrained(
            base, add_pooling_layer=False, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        # Frozen, the words that training never shows stay close to those that it does.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, WIDTH)
        # The strongest single token also counts, so that one sentence is not averaged away by the rest.
        self.peak = nn.Linear(self.encoder.config.hidden_size, WIDTH, bias=False)
        nn.init.normal_(self.peak.weight, std=0.002)
        self.to(best_device())

    def ids(self, turns: Sequence[str]) -> list[int]:
        framed = self.tokenizer.frame([self.tokenizer.encode(turn) for turn in turns])
        return framed if len(framed) <= MAX_TOKENS else [framed[0], *framed[1 - MAX_TOKENS :]]

    def forward(self, rows: Sequence[Sequence[int]]) -> Tensor:
        device = self.head.weight.device
        ids = padded(rows, -1).to(device)
        mask = ids >= 0
        with mixed_precision(device):
            states = self.encoder(ids.clamp(min=0), attention_mask=mask).last_hidden_state
        mean = (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        peak = self.peak(states.float()).masked_fill(~mask[..., None], -torch.inf).amax(1)
        logits: Tensor = self.head(mean) + peak
        return logits


def fine_tune(model: ReaderModel, epochs: Sequence[Sequence[Example]], rate: float, seed: int = 0) -> None:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    batches = [
        batch
        for epoch in epochs
        for batch in batches_by_length(
            [(model.ids(example.turns), example) for example in epoch], lambda x: len(x[0]), BATCH_TOKENS, rng
        )
    ]
    priors = _mood_priors([example for epoch in epochs for example in epoch])
    mean_rows = sum(len(batch) for batch in batches) / len(batches)

    def loss_of(batch: list[tuple[list[int], Example]], _progress: float) -> Tensor:
        logits = model([ids for ids, _ in batch]).cpu() + torch.stack([priors[one.source] for _, one in batch])
        return reader_loss(logits, [example for _, example in batch]) / math.sqrt(len(batch) * mean_rows)

    model.train()
    encoder = [parameter for parameter in model.encoder.parameters() if parameter.requires_grad]
    heads = [*model.head.parameters(), *model.peak.parameters()]
    groups = [{"params": encoder, "lr": rate}, {"params": heads, "lr": 20 * rate}]
    optimise([torch.optim.AdamW(groups, weight_decay=0.01, fused=True)], batches, loss_of, Regime(seed=seed))


def _mood_priors(examples: Sequence[Example]) -> dict[str, Tensor]:
    """Logit adjustment: trained against its source's prior, the mood head predicts as if classes were even."""
    counts = Counter((one.source, label) for one in examples for label in one.labels.get("mood", ()))
    priors = {source: torch.zeros(WIDTH) for source in {one.source for one in examples}}
    for source, prior in priors.items():
        seen = torch.tensor([float(counts[source, label]) for label in HEADS["mood"]])
        prior[COLUMNS["mood"]] = torch.where(seen > 0, seen, seen.mean() + 1).log()
    return priors


def reader_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    total = torch.zeros(())
    for head, names in HEADS.items():
        rows = [row for row, example in enumerate(examples) if head in example.labels]
        if not rows:
            continue
        scores = logits[rows, COLUMNS[head]]
        allowed = torch.tensor([[name in examples[row].labels[head] for name in names] for row in rows])
        if head == "tags":
            total += nn.functional.binary_cross_entropy_with_logits(scores, allowed.float(), reduction="sum") / 2
        else:
            log_probs = scores.log_softmax(-1)
            likelihood = log_probs.masked_fill(~allowed, -torch.inf).logsumexp(-1)
            # A little smoothing keeps the scores graded, so that thresholds can be calibrated.
            total -= (0.98 * likelihood + 0.02 * log_probs.mean(-1)).sum()
    return total


def export_reader(model: ReaderModel, base: Path, folder: Path) -> None:
    weights = {name.removeprefix("encoder."): value.cpu().numpy() for name, value in model.state_dict().items()}
    folder.mkdir(parents=True, exist_ok=True)
    write_encoder(model.encoder.config.to_dict(), weights, folder / "model.onnx")
    shutil.copyfile(base / "tokenizer.json", folder / "tokenizer.json")
