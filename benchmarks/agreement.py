"""Perplexity of the quantised runtime beside the PyTorch model's: python -m benchmarks.agreement"""

from pathlib import Path

import numpy as np
import typer

from kindword.arrays import log_softmax
from kindword.assets import GENERATOR
from kindword.generation.generator import Generator
from kindword.generation.sampling import forced_log_probs
from kindword.training.torch_decoder import TorchDecoder
from recipes import written


def main(model: Path = GENERATOR, count: int = 100) -> None:
    generator, reference = Generator.open(model), TorchDecoder(model)
    lines = written.reply_lines("valid_voice")[::2][:count]
    requests = [generator.plan(line.turns, line.replies[0][0]).request(np.random.default_rng(0)) for line in lines]
    replies = [generator.tokenizer.reply(line.replies[0][1]) for line in lines]
    quantised = np.concatenate(forced_log_probs(generator.decoder, requests, replies))
    exact = []
    for request, reply in zip(requests, replies, strict=True):
        possible, logits = reference.logits(request, reply[:-1])
        exact += list(log_softmax(logits)[possible == np.array(reply)[:, None]])
    in_torch, in_onnx = np.exp(-np.mean(exact)), np.exp(-np.mean(quantised))
    print(f"{len(exact)} tokens: PyTorch {in_torch:.3f}, ONNX Runtime {in_onnx:.3f} ({in_onnx / in_torch - 1:+.1%})")


if __name__ == "__main__":
    typer.run(main)
