"""Training, measuring and exporting the paper's backbone or a baseline."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from kindword.arrays import Floats
from kindword.corpus import Pair
from kindword.files import replacing
from kindword.generation.generator import Generator
from kindword.generation.model_folder import TOKENIZER, GeneratorConfig, read_weights
from kindword.generation.paper_decoder import DECODER, EMBEDDINGS, ENCODER
from kindword.generation.words import PAD, START, STOP, WordTokenizer
from kindword.labels import EMOTIONS
from kindword.run_settings import Ablation, Model, Training
from kindword.training.batching import for_steps, padded
from kindword.training.checkpoint import Checkpoint, Curves
from kindword.training.devices import best_device, mixed_precision
from kindword.training.dls import UNSMOOTHED, smoothing_for
from kindword.training.export import export_conditioner, export_graph
from kindword.training.knowledge import Knowledge
from kindword.training.optimising import Regime, noam, noam_peak, optimise
from kindword.training.paper.commonsense import Ccm, ConceptFlow
from kindword.training.paper.decoder import NetworkDecoder
from kindword.training.paper.emotional import Ecm, EmoDs
from kindword.training.paper.examples import Batch, Example, example_of, shuffled_batches
from kindword.training.paper.network import WIDTH, Network
from kindword.training.paper.seq2seq import Seq2Seq
from kindword.training.paper.transformer import Care, Transformer
from kindword.training.paper.word_graph import WordGraph

WEIGHTS = "network.safetensors"
CLIP = 5.0
LEXICON_WORDS = 200
PAIRS_AT_ONCE = 64
PAIRS_FOR_THE_PRIOR = 20_000


class PaperTrainer:
    def __init__(self, folder: Path, knowledge: Knowledge, settings: Training) -> None:
        """`folder` already has the tokenizer."""
        torch.manual_seed(settings.seed)
        self.folder, self.knowledge, self.settings, self.device = folder, knowledge, settings, best_device()
        self.tokenizer = WordTokenizer(folder / TOKENIZER)
        self.words = self.tokenizer.vocabulary()
        tokens = knowledge.concept_tokens(self.words, self.tokenizer)
        self.config = GeneratorConfig(tokens, settings.concepts, Ablation.CATD not in settings.without)
        self.finder = knowledge.finder(list(tokens), settings)
        self.network = self._network(torch.tensor(list(tokens.values()))).to(self.device)

    @property
    def size(self) -> int:
        """As the paper counts it: with the table of intensities."""
        return sum(one.numel() for one in self.network.state_dict().values() if one.is_floating_point())

    def train(self, pairs: Sequence[Pair], steps: int, valid: Sequence[Pair], checkpoint: Checkpoint) -> Curves:
        rng = random.Random(self.settings.seed)
        batches = for_steps(lambda: shuffled_batches(pairs, self.settings.batch, rng), steps)
        example, valid = cache(self._example), sorted(valid, key=lambda pair: len(pair.response))
        self.network.expect([self.tokenizer.reply(pair.response) for pair in pairs[:PAIRS_FOR_THE_PRIOR]])

        def loss_of(some: list[Pair], progress: float) -> Tensor:
            with mixed_precision(self.device):
                return self.network.train().loss(Batch(list(map(example, some)), self.device), progress)

        def validation_loss() -> float:
            with mixed_precision(self.device):
                return -float(np.concatenate(self.log_probs(valid, example)).mean())

        rate = self.settings.rate or noam_peak(WIDTH, steps)
        adam = torch.optim.Adam(self.network.parameters(), rate, betas=(0.9, 0.98), eps=1e-9, fused=True)
        regime = Regime(noam, CLIP, self.settings.seed, checkpoint, validation_loss if valid else None)
        return optimise([adam], batches, loss_of, regime)

    @torch.no_grad()
    def log_probs(self, pairs: Sequence[Pair], example: Callable[[Pair], Example] | None = None) -> list[Floats]:
        """For each pair, of each word of its response and of the end."""
        found = []
        for at in range(0, len(pairs), PAIRS_AT_ONCE):
            batch = Batch(list(map(example or self._example, pairs[at : at + PAIRS_AT_ONCE])), self.device)
            found += [
                one.numpy()
                for one in self.network.eval().log_probs(batch).float().cpu().split(batch.real.sum(1).tolist())
            ]
        return found

    def generator(self) -> Generator:
        decoder = NetworkDecoder(self.network)
        return Generator(self.config, self.tokenizer, decoder, self.finder, decoder.condition)

    def save(self) -> None:
        with replacing(self.folder / WEIGHTS) as draft:
            save_file(self.network.state_dict(), draft)
        if self.settings.can_reply and isinstance(self.network, Care):
            self._export(self.network.cpu().eval())

    def load(self) -> None:
        stored = read_weights(self.folder / WEIGHTS)
        self.network.load_state_dict({name: torch.tensor(values) for name, values in stored.items()})

    def _example(self, pair: Pair) -> Example:
        return example_of(pair, self.tokenizer, self.finder)

    def _network(self, concepts: Tensor) -> Network:
        size, knowledge = len(self.words), self.knowledge
        match model := self.settings.model:
            case Model.SEQ2SEQ:
                return Seq2Seq(size, concepts)
            case Model.TRANSFORMER:
                return Transformer(size, concepts, UNSMOOTHED)
            case Model.ECM | Model.EMODS:
                return (Ecm if model == Model.ECM else EmoDs)(size, concepts, self._lexicon())
            case Model.CCM | Model.CONCEPTFLOW:
                graph = WordGraph(self.words, knowledge.conceptnet, knowledge.space)
                return (Ccm if model == Model.CCM else ConceptFlow)(graph, concepts)
            case _:
                intensities = torch.tensor(knowledge.space.intensities_of(self.words))
                eaga = Ablation.EAGA not in self.settings.without
                return Care(concepts, intensities, smoothing_for(self.settings), eaga)

    def _lexicon(self) -> Tensor:
        """(emotions, words), padded."""
        token_of = {word: token for token, word in enumerate(self.words)}
        rows = [[token_of[word] for word in self.knowledge.lexicon[one] if word in token_of] for one in EMOTIONS]
        return padded([row[:LEXICON_WORDS] or [PAD] for row in rows], PAD)

    def _export(self, network: Care) -> None:
        message = reply = torch.tensor([[START, STOP, STOP]] * 2)
        conditioning = export_conditioner(network.conditioner, network.target.weight, self.folder)
        export_graph(network, "encode", {"message": message}, ["memory"], self.folder / ENCODER)
        state = network.read(message, conditioning.expand(2, -1)) | {"reply": reply[:, :2]}
        export_graph(network, "next_logits", state, ["logits"], self.folder / DECODER)
        with replacing(self.folder / EMBEDDINGS) as draft:
            save_file({"embeddings": network.target.weight.detach().half()}, draft)
        self.config.save(self.folder)
