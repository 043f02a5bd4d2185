"""Training the pretrained backbone's adapter, and writing it as a model folder."""

import copy
import random
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from kindword.concepts.extraction import content_lemmas
from kindword.concepts.latent import ConceptFinder, ConceptSpace
from kindword.generation.model_folder import ADAPTER, CONCEPTS, CONDITIONER, GeneratorConfig
from kindword.generation.prompt import ChatTokenizer
from kindword.inference.hub import Pretrained
from kindword.reading.normaliser import normalise
from kindword.safety.words import fit_concept
from kindword.training.dls import dls_loss
from kindword.training.optimising import batches_by_length, best_device, fast_dtype, optimise
from kindword.training.packing import Batch, Exchange, pack
from kindword.training.pretrained import AdaptedModel, Conditioner

COMMON_TOKENS = 64
# A latent concept must be a word that replies reach for: one in this many uses it.
REPLIES_FOR_EACH_USE = 1500


@dataclass(frozen=True)
class AdapterSettings:
    base: Pretrained
    adapted_layers: int = 16
    rank: int = 32
    batch_tokens: int = 900
    seed: int = 0


@dataclass(frozen=True)
class Stage:
    rate: float = 6e-4
    epochs: int = 1
    eaga: bool = True
    dls: bool = True


def concept_tokens(exchanges: Sequence[Exchange], space: ConceptSpace, tokenizer: ChatTokenizer) -> dict[str, int]:
    """Concepts that replies really use and that are one token, since a first subword is not a concept."""
    uses = Counter(word for one in exchanges for _, text in one.replies for word in content_lemmas(text))
    least = max(2, sum(len(one.replies) for one in exchanges) // REPLIES_FOR_EACH_USE)
    words = sorted(word for word, count in uses.items() if count >= least and word in space.index and fit_concept(word))
    return {word: tokens[0] for word in words if len(tokens := tokenizer.encode(f" {word}")) == 1}


class AdapterTrainer:
    def __init__(self, exchanges: Sequence[Exchange], space: ConceptSpace, settings: AdapterSettings) -> None:
        """`exchanges` decide which words the model can write, and which can be latent concepts."""
        torch.manual_seed(settings.seed)
        self.settings, self.space, self.device = settings, space, best_device()
        self._rng = random.Random(settings.seed)
        base = settings.base.fetch()
        self.tokenizer = ChatTokenizer(base / "tokenizer.json")
        self.model = AdaptedModel(base, settings.adapted_layers, settings.rank, fast_dtype(self.device))
        self.model.to(self.device)

        words = concept_tokens(exchanges, space, self.tokenizer)
        self.config = GeneratorConfig(settings.base, self.model.first_adapted_layer, words)
        self.finder = ConceptFinder(space, list(words))
        self._word_tokens = torch.tensor(list(words.values()), device=self.device)
        self._word_vectors = self.model.embeddings[self._word_tokens].float()
        intensities = torch.tensor(space.intensities[[space.index[word] for word in words]], device=self.device)
        common = self.model.embeddings[self._common_tokens(exchanges)].float()
        self.conditioner = Conditioner(self._word_vectors, common, intensities).to(self.device)
        self._untrained = copy.deepcopy(self.conditioner.state_dict())

        texts = (text for one in exchanges for text in (*one.turns, *(reply for _, reply in one.replies)))
        seen = {token for text in texts for token in self.tokenizer.encode(normalise(text))}
        self.vocabulary = torch.tensor(sorted({*seen, *words.values(), self.tokenizer.stop}), device=self.device)
        self._output = self.model.embeddings[self.vocabulary]

    def batches(self, exchanges: Sequence[Exchange]) -> list[Batch]:
        rows = [pack(exchange, self.tokenizer, self.finder) for exchange in exchanges]
        grouped = batches_by_length(rows, lambda row: len(row.ids), self.settings.batch_tokens, self._rng)
        return [Batch(group, self.device) for group in grouped]

    def train(self, batches: Sequence[Batch], stage: Stage) -> None:
        rng = random.Random(self.settings.seed)
        schedule = [batch for _ in range(stage.epochs) for batch in rng.sample(batches, len(batches))]
        if not self.conditioner.scale:
            self.conditioner.scale.copy_(self._lower(batches[0])[batches[0].in_reply].float().square().mean().sqrt())
        self.conditioner.projection.requires_grad_(stage.eaga)
        self.conditioner.eaga.requires_grad_(stage.eaga)

        def loss_of(batch: Batch, progress: float) -> Tensor:
            concepts = torch.searchsorted(self.vocabulary, self._word_tokens[batch.words])
            logits = (self._reply_states(batch) @ self._output.T).float()
            gold = torch.searchsorted(self.vocabulary, batch.gold)
            return dls_loss(logits, gold, concepts[batch.reply_of_token], progress * stage.dls)

        rate = stage.rate
        groups = [
            {"params": list(self.model.trained_weights().values()), "lr": rate},
            {"params": [self.conditioner.emotions], "lr": 10 * rate},
            {"params": list(self.conditioner.eaga.parameters()), "lr": 30 * rate},
            {"params": [self.conditioner.projection], "lr": rate},
        ]
        optimise(groups, schedule, loss_of)

    @torch.no_grad()
    def perplexity(self, exchanges: Sequence[Exchange]) -> float:
        """Unsmoothed, over the tokens that the model can write."""
        losses = []
        for batch in self.batches(exchanges):
            known = torch.isin(batch.gold, self.vocabulary)
            logits = (self._reply_states(batch)[known] @ self._output.T).float()
            gold = torch.searchsorted(self.vocabulary, batch.gold[known])
            losses.append(torch.nn.functional.cross_entropy(logits, gold, reduction="none"))
        return float(torch.cat(losses).mean().exp())

    def export(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: one.detach().half().cpu() for name, one in self.model.trained_weights().items()}
        save_file({**weights, "vocabulary": self.vocabulary.cpu()}, folder / ADAPTER)
        self.space.save(folder / CONCEPTS)
        self.config.save(folder)
        words = torch.arange(2, device=self.device)[None]
        with warnings.catch_warnings(action="ignore"):  # the newer exporter needs another package, for no gain
            torch.onnx.export(
                self.conditioner, (words[:, 0], words, words.float(), self._word_vectors[words]),
                folder / CONDITIONER, dynamo=False,
                input_names=["emotion", "words", "scores", "vectors"],
                output_names=["conditioning", "concept_vector", "beta"],
                dynamic_axes={name: {1: "concepts"} for name in ("words", "scores", "vectors", "beta")},
            )  # fmt: skip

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
        uses = Counter(token for one in exchanges for _, text in one.replies for token in self.tokenizer.encode(text))
        empty = [token for token, _ in uses.most_common() if not content_lemmas(self.tokenizer.decode([token]))]
        return [self.tokenizer.stop, *empty[: min(COMMON_TOKENS, self.model.embeddings.shape[1] // 8)]]

    def _lower(self, batch: Batch) -> Tensor:
        if batch.lower_states is None:
            batch.lower_states = self.model.lower(batch.ids, batch.positions, batch.visible)
        return batch.lower_states

    def _reply_states(self, batch: Batch) -> Tensor:
        x = self._lower(batch)
        of_reply, _, _ = self.conditioner(batch.emotions, batch.words, batch.scores, self._word_vectors[batch.words])
        conditioning = of_reply.new_zeros(x.shape).index_put((batch.in_reply,), of_reply[batch.reply_of_token])
        return self.model.upper(x, conditioning, batch.positions, batch.visible)[batch.in_reply]
