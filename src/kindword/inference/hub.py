"""Pinned pretrained models. This is the only module that opens a connection."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kindword.arrays import Weights
from kindword.errors import InputError, SetupError

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    weights: Weights
    tokenizer: Path


@dataclass(frozen=True)
class Pretrained:
    """A Hugging Face repository at one commit, or (with no commit) a local folder."""

    name: str
    commit: str = ""

    def fetch(self) -> Path:
        if not self.commit:
            return Path(self.name)
        from huggingface_hub import constants, hf_hub_download

        # Its environment variable is read on import, which may have been long ago.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            # Given a commit, the hub's client uses its own cache without asking the network.
            # These models are public, and a saved login would only tell the hub who is asking.
            files = [hf_hub_download(self.name, file, revision=self.commit, token=False) for file in FILES]
        except Exception as error:  # the client lets its HTTP library's errors through
            raise SetupError(
                f"The first run must download {self.name} from huggingface.co, and could not "
                f"({type(error).__name__}): check the network and free disk space, then run it again."
            ) from error
        return Path(files[0]).parent

    def read(self) -> Checkpoint:
        import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, which SmolLM2's weights use)
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        folder = self.fetch()
        config, tokenizer, weights = (folder / file for file in FILES)
        try:
            json.loads(tokenizer.read_bytes())
            return Checkpoint(json.loads(config.read_bytes()), load_file(weights), tokenizer)
        except (OSError, ValueError, SafetensorError) as error:
            download = folder.parents[1] if self.commit else folder
            raise SetupError(f"The copy of {self.name} is damaged: delete {download} and fetch it again.") from error


SMOLLM2_135M = Pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
SMOLLM2_360M = Pretrained("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951")
MINILM_L6 = Pretrained("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
MINILM_L12 = Pretrained("sentence-transformers/all-MiniLM-L12-v2", "a50ef00143b4d5391434df20ae11632588ac25be")
BERT_BASE = Pretrained("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")


def backbone_named(name: str) -> Pretrained:
    if pinned := {"135m": SMOLLM2_135M, "360m": SMOLLM2_360M}.get(name.lower()):
        return pinned
    if missing := [file for file in FILES if not Path(name, file).is_file()]:
        raise InputError(f"The base must be 360m, 135m or a model's folder, and {name} has no {missing[0]}.")
    return Pretrained(str(Path(name).resolve()))
