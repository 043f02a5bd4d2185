"""Training the pretrained backbone's adapter, and writing it as a model folder."""

import copy
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.optim import Optimizer

from kindword.concepts.extraction import content_lemmas
from kindword.concepts.latent import CONCEPTS_FOR_A_REPLY, ConceptFinder
from kindword.files import replacing
from kindword.generation.model_folder import ADAPTER, CONCEPTS, PHRASES, GeneratorConfig
from kindword.generation.phrasebook import count_phrases
from kindword.generation.prompt import ChatTokenizer
from kindword.inference.hub import Pretrained
from kindword.reading.normaliser import normalise
from kindword.training.batching import batches_by_length, for_steps
from kindword.training.checkpoint import Checkpoint, Curves
from kindword.training.devices import best_device, fast_dtype
from kindword.training.dls import Smoothing
from kindword.training.export import export_conditioner
from kindword.training.knowledge import Knowledge
from kindword.training.optimising import Regime, optimise
from kindword.training.packing import UNRATED, Batch, Exchange, Packed, pack
from kindword.training.preference import approval_loss, ranking_loss, worth_copying
from kindword.training.pretrained import AdaptedModel, Conditioner

COMMON_TOKENS = 64
# A latent concept must be a word that replies reach for: one in this many uses it.
REPLIES_FOR_EACH_USE = 1500
# Beside the loss on the reply's tokens.
ANSWER_WEIGHT = 0.1
RANKING_WEIGHT = 0.6
APPROVAL_WEIGHT = 0.4


@dataclass(frozen=True)
class AdapterSettings:
    base: Pretrained
    adapted_layers: int = 24
    rank: int = 32
    batch_tokens: int = 900
    concepts: int = CONCEPTS_FOR_A_REPLY
    catd: bool = True
    learns_auto: bool = False  # only where each first reply has the emotion that a kind friend would choose
    seed: int = 0


@dataclass(frozen=True)
class Stage:
    rate: float = 2e-3
    eaga: bool = True
    smoothing: Smoothing = Smoothing()


def used_words(exchanges: Sequence[Exchange]) -> list[str]:
    uses = Counter(word for one in exchanges for reply in one.replies for word in content_lemmas(reply.text))
    least = sum(len(one.replies) for one in exchanges) // REPLIES_FOR_EACH_USE
    return [word for word, count in uses.items() if count >= least]


class AdapterTrainer:
    def __init__(self, exchanges: Sequence[Exchange], knowledge: Knowledge, settings: AdapterSettings) -> None:
        """`exchanges` decide which words the model can write, and which can be latent concepts."""
        torch.manual_seed(settings.seed)
        self.settings, self.space, self.device = settings, knowledge.space, best_device()
        base = settings.base.fetch()
        self.tokenizer = ChatTokenizer(base / "tokenizer.json")
        self.model = AdaptedModel(base, settings.adapted_layers, settings.rank, fast_dtype(self.device))
        self.model.to(self.device)

        words = knowledge.concept_tokens(used_words(exchanges), self.tokenizer)
        first_adapted_layer = self.model.first_adapted_layer
        self.config = GeneratorConfig(words, settings.concepts, settings.catd, settings.base, first_adapted_layer)
        self.finder = ConceptFinder(self.space, list(words), settings.concepts)
        self._word_tokens = torch.tensor(list(words.values()), device=self.device)
        self._word_vectors = self.model.embeddings[self._word_tokens].float()
        intensities = torch.tensor(self.space.intensities_of(list(words)), device=self.device)
        common = self.model.embeddings[self._common_tokens(exchanges)].float()
        self.conditioner = Conditioner(self._word_vectors, common, intensities).to(self.device)
        self._untrained = copy.deepcopy(self.conditioner.state_dict())

        texts = (text for one in exchanges for text in (*one.turns, *(reply.text for reply in one.replies)))
        seen = {token for text in texts for token in self.tokenizer.encode(normalise(text))}
        self.vocabulary = torch.tensor(sorted({*seen, *words.values(), self.tokenizer.stop}), device=self.device)
        self._output = self.model.embeddings[self.vocabulary]
        self._models = [reply for one in exchanges for reply in one.replies if reply.is_a_model]

    def batches(self, exchanges: Sequence[Exchange], steps: int | None = None) -> list[list[Packed]]:
        """One epoch, or as many as fill `steps`."""
        rows = [pack(exchange, self.tokenizer, self.finder) for exchange in exchanges]
        rng = random.Random(self.settings.seed)
        return for_steps(
            lambda: batches_by_length(rows, lambda row: len(row.ids), self.settings.batch_tokens, rng), steps
        )

    def train(
        self,
        batches: Sequence[list[Packed]],
        stage: Stage,
        checkpoint: Checkpoint | None = None,
        valid: Sequence[Exchange] = (),
    ) -> Curves:
        if not self.conditioner.scale:
            first = Batch(batches[0], self.device)
            self.conditioner.scale.copy_(self._lower(first)[first.in_reply].float().square().mean().sqrt())
        self.conditioner.projection.requires_grad_(stage.eaga)
        self.conditioner.eaga.requires_grad_(stage.eaga)

        def loss_of(rows: list[Packed], progress: float) -> Tensor:
            return self._loss(Batch(rows, self.device), stage.smoothing, progress)

        watch = (lambda: -float(self.log_probs(valid).mean())) if valid else None
        regime = Regime(seed=self.settings.seed, checkpoint=checkpoint, validation_loss=watch)
        return optimise(self._optimisers(stage.rate), batches, loss_of, regime)

    @torch.no_grad()
    def log_probs(self, exchanges: Sequence[Exchange]) -> Tensor:
        """Unsmoothed, for each reply token that the model can write."""
        found = []
        for rows in self.batches(exchanges):
            batch = Batch(rows, self.device)
            known = torch.isin(batch.gold, self.vocabulary)
            logits = (self._states(batch)[batch.in_reply][known] @ self._output.T).float()
            found.append(-cross_entropy(logits, self._places(batch.gold[known]), reduction="none"))
        return torch.cat(found)

    def export(self, folder: Path) -> None:
        weights = {name: one.detach().half().cpu() for name, one in self.model.trained_weights().items()}
        with replacing(folder / ADAPTER) as draft:
            save_file({**weights, "vocabulary": self.vocabulary.cpu()}, draft)
        phrases = count_phrases((reply.emotion, self.tokenizer.encode(normalise(reply.text))) for reply in self._models)
        with replacing(folder / PHRASES) as draft:
            save_file({name: torch.tensor(values) for name, values in phrases.items()}, draft)
        self.space.save(folder / CONCEPTS)
        export_conditioner(self.conditioner, self._word_vectors, folder)
        self.config.save(folder)

    def save_progress(self, file: Path) -> None:
        """What a stage with no concepts learned, which holds for any concept space."""
        save_file({name: one.detach().cpu() for name, one in self._concept_free_weights().items()}, file)

    def load_progress(self, file: Path) -> None:
        """Go back to where such a stage ended, with EAGA untrained."""
        self.conditioner.load_state_dict(self._untrained)
        stored = load_file(file)
        for name, weight in self._concept_free_weights().items():
            weight.data.copy_(stored[name])

    def _concept_free_weights(self) -> dict[str, Tensor]:
        return self.model.trained_weights() | {
            "emotions": self.conditioner.emotions,
            "scale": self.conditioner.scale,
        }

    def _common_tokens(self, exchanges: Sequence[Exchange]) -> list[int]:
        """The stop token, and the commonest tokens of replies that are not content words."""
        texts = (reply.text for one in exchanges for reply in one.replies)
        uses = Counter(token for text in texts for token in self.tokenizer.encode(text))
        empty = [token for token, _ in uses.most_common() if not content_lemmas(self.tokenizer.decode([token]))]
        return [self.tokenizer.stop, *empty[: min(COMMON_TOKENS, self.model.embeddings.shape[1] // 8)]]

    def _optimisers(self, rate: float) -> list[Optimizer]:
        """Muon on the LoRA factors learns far more from each step than Adam does."""
        factors = [one for name, one in self.model.trained_weights().items() if name.startswith("layers.")]
        groups = [
            {"params": [self.model.gate.weight, self.conditioner.projection], "lr": rate / 3},
            {"params": list(self.model.instincts.parameters()), "lr": rate / 2},
            {"params": [self.conditioner.emotions], "lr": 3 * rate},
            {"params": list(self.conditioner.eaga.parameters()), "lr": 10 * rate},
        ]
        return [
            torch.optim.Muon(factors, rate, weight_decay=0.01, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(groups, weight_decay=0.01, fused=True),
        ]

    def _loss(self, batch: Batch, smoothing: Smoothing, progress: float) -> Tensor:
        states, instincts = self._states(batch), self.model.instincts
        replying, copied = states[batch.in_reply], worth_copying(batch)
        logits, gold = (replying @ self._output.T).float(), self._places(batch.gold)
        concepts = self._places(self._word_tokens[batch.words])[batch.reply_of_token]
        loss = smoothing.loss(logits[copied], gold[copied], concepts[copied], progress)
        if self.settings.learns_auto:
            answers = states[batch.ends_prompt].float() @ instincts.answer.T
            loss = loss + ANSWER_WEIGHT * cross_entropy(answers, batch.emotions[batch.first_replies])
        if (batch.ratings != UNRATED).any():
            loss = loss + RANKING_WEIGHT * ranking_loss(batch, -cross_entropy(logits, gold, reduction="none"))
            loss = loss + APPROVAL_WEIGHT * approval_loss(batch, replying.float() @ instincts.approval)
        return loss

    def _places(self, tokens: Tensor) -> Tensor:
        return torch.searchsorted(self.vocabulary, tokens)

    def _lower(self, batch: Batch) -> Tensor:
        return self.model.lower(batch.ids, batch.positions, batch.visible)

    def _states(self, batch: Batch) -> Tensor:
        x = self._lower(batch)
        of_reply, _, _ = self.conditioner(batch.emotions, batch.words, batch.scores, self._word_vectors[batch.words])
        conditioning = of_reply.new_zeros(x.shape).index_put((batch.in_reply,), of_reply[batch.reply_of_token])
        return self.model.upper(x, conditioning, batch.positions, batch.visible)
