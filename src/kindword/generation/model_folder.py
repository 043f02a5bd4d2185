"""A trained generator's folder, and the quantised decoder that the cache holds for it."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from kindword.arrays import Weights
from kindword.errors import SetupError
from kindword.files import read_stored, write_whole
from kindword.inference.cache import prepared
from kindword.inference.hub import Pretrained
from kindword.labels import EMOTIONS

FORMAT = 1
DECODER_FORMAT = 4

CONFIG = "config.json"
ADAPTER = "adapter.safetensors"
CONDITIONER = "conditioner.onnx"
PHRASES = "phrases.safetensors"
CONCEPTS = "concepts.safetensors"
TOKENIZER = "tokenizer.json"
RUN = "run.json"


@dataclass(frozen=True)
class GeneratorConfig:
    concept_tokens: dict[str, int]  # the words that can be latent concepts, each with its one token
    concepts: int  # how many a reply has
    catd: bool = True
    base: Pretrained | None = None  # None for the paper backbone
    first_adapted_layer: int = 0

    def save(self, folder: Path) -> None:
        """This comes last, so that a folder with a config is whole."""
        write_whole(folder / CONFIG, json.dumps({"format": FORMAT, **asdict(self)}))

    @classmethod
    def load(cls, folder: Path) -> "GeneratorConfig":
        if (folder / RUN).is_file() and not (folder / CONFIG).is_file():
            raise SetupError(
                f"{folder} cannot reply: either its training is unfinished (go on with --resume), "
                "or it is a baseline, which is only for `kindword eval`."
            )
        for name in (CONFIG, CONDITIONER, CONCEPTS):
            if not (folder / name).is_file():
                raise SetupError(f"{folder} is not a kindword model: it has no {name}.")

        def parse(stored: dict[str, Any]) -> GeneratorConfig:
            base = stored.pop("base")
            return cls(**stored, base=base and Pretrained(**base))

        return read_stored(folder / CONFIG, parse, FORMAT)


def read_weights(file: Path) -> Weights:
    try:
        return load_file(file)
    except (SafetensorError, OSError) as error:
        raise SetupError(f"{file} is damaged or missing: restore it or train the model again.") from error


def prepared_decoder(folder: Path, base: Pretrained, first_adapted_layer: int) -> Path:
    """Download the base, merge the adapter and quantise, unless the cache has the result."""
    if not (folder / ADAPTER).is_file():
        raise SetupError(f"{folder} is not a kindword model: it has no {ADAPTER}.")
    digest = hashlib.sha256((folder / ADAPTER).read_bytes() + (folder / CONFIG).read_bytes()).hexdigest()

    def build(draft: Path) -> None:
        write_prepared(base, read_weights(folder / ADAPTER), first_adapted_layer, draft)

    return prepared(f"decoder-{DECODER_FORMAT}-{base.commit[:8]}-{digest[:16]}", build)


def write_prepared(base: Pretrained, adapter: Weights, first_adapted_layer: int, folder: Path) -> None:
    from kindword.generation.decoder_graph import write_decoder  # only a first run needs onnx
    from kindword.inference.graph import write_probe

    checkpoint = base.read()
    write_decoder(checkpoint.config, checkpoint.weights, adapter, first_adapted_layer, folder / "decoder.onnx")
    write_probe(folder / "probe.onnx")
    embeddings, vocabulary = checkpoint.weights["model.embed_tokens.weight"], adapter["vocabulary"]
    np.save(folder / "embeddings.npy", embeddings.astype(np.float16))
    centre = embeddings[vocabulary].astype(np.float32).mean(0)
    # An adapter that learned no instincts has no opinions.
    width = checkpoint.config["hidden_size"]
    approval = adapter.get("instincts.approval", np.zeros(width))
    answer = adapter.get("instincts.answer", np.zeros((len(EMOTIONS), width)))
    np.savez(folder / "heads.npz", vocabulary=vocabulary, centre=centre, approval=approval, answer=answer)
    shutil.copyfile(checkpoint.tokenizer, folder / TOKENIZER)
