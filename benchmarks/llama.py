"""Timing llama.cpp (conda-forge's `llama.cpp`, on PATH) on the base model."""

import json
import subprocess
from pathlib import Path

import gguf
import numpy as np

from kindword.cores import inference_threads
from kindword.inference.hub import SMOLLM2_360M
from recipes import BUILD

# The K-quantisations need a width that 256 divides, so for this model they fall back on these types.
QUANTISATIONS = ("Q4_0", "IQ4_NL", "Q5_0", "Q8_0")


def quantised(name: str) -> Path:
    whole, file = BUILD / "smollm2-F16.gguf", BUILD / f"smollm2-{name}.gguf"
    if not whole.exists():
        write_gguf(whole)
    if not file.exists():
        subprocess.run(["llama-quantize", "--pure", whole, file, name], check=True, capture_output=True)
    return file


def seconds_for(file: Path, sizes: list[tuple[int, int]]) -> list[float]:
    """To read and then write each number of tokens. llama-bench neither tokenises nor samples, which favours it."""
    command = ["llama-bench", "-m", file, "-t", inference_threads(), "-p", 0, "-n", 0, "-r", 1, "-o", "json"]
    command += [part for read, written in sizes for part in ("-pg", f"{read},{written}")]
    results = json.loads(subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout)
    return [result["avg_ns"] / 1e9 for result in results]


def write_gguf(file: Path) -> None:
    """The weights with no tokenizer, and in Hugging Face's rotary order: good for timing only."""
    base = SMOLLM2_360M.read()
    config, writer = base.config, gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, values in base.weights.items():
        writer.add_tensor(
            names.get_name(name, (".weight",)), values.astype(np.float16 if values.ndim > 1 else np.float32)
        )
    file.parent.mkdir(exist_ok=True)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
