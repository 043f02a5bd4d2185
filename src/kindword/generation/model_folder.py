"""A trained generator's folder, and the quantised decoder that the cache holds for it."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from kindword.errors import SetupError
from kindword.inference.cache import prepared
from kindword.inference.hub import Pretrained

FORMAT = 1
DECODER_FORMAT = 1

CONFIG = "config.json"
ADAPTER = "adapter.safetensors"
CONDITIONER = "conditioner.onnx"
CONCEPTS = "concepts.safetensors"


@dataclass(frozen=True)
class GeneratorConfig:
    base: Pretrained
    first_adapted_layer: int
    concept_tokens: dict[str, int]  # the words that can be latent concepts, each with its one token

    def save(self, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"format": FORMAT, **asdict(self)}), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "GeneratorConfig":
        for name in (CONFIG, ADAPTER, CONDITIONER, CONCEPTS):
            if not (folder / name).is_file():
                raise SetupError(f"{folder} is not a kindword model: it has no {name}.")
        try:
            stored = json.loads((folder / CONFIG).read_bytes())
            if stored["format"] != FORMAT:
                raise SetupError(f"{folder} has model format {stored['format']}: upgrade kindword to read it.")
            return cls(Pretrained(**stored["base"]), stored["first_adapted_layer"], stored["concept_tokens"])
        except (ValueError, KeyError, TypeError) as error:
            raise SetupError(f"{folder / CONFIG} is damaged: restore it or train the model again.") from error


def prepared_decoder(folder: Path, config: GeneratorConfig) -> Path:
    """Download the base, merge the adapter and quantise, unless the cache has the result."""
    digest = hashlib.sha256((folder / ADAPTER).read_bytes() + (folder / CONFIG).read_bytes()).hexdigest()

    def build(draft: Path) -> None:
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        from kindword.generation.decoder_graph import write_decoder

        try:
            adapter = load_file(folder / ADAPTER)
        except SafetensorError as error:
            raise SetupError(f"{folder / ADAPTER} is damaged: restore it or train the model again.") from error
        base = config.base.read()
        write_decoder(base.config, base.weights, adapter, config.first_adapted_layer, draft / "decoder.onnx")
        np.save(draft / "embeddings.npy", base.weights["model.embed_tokens.weight"].astype(np.float16))
        np.save(draft / "vocabulary.npy", adapter["vocabulary"])
        shutil.copyfile(base.tokenizer, draft / "tokenizer.json")

    return prepared(f"decoder-{DECODER_FORMAT}-{config.base.commit[:8]}-{digest[:16]}", build)
