"""Perplexity of the quantised runtime beside the PyTorch model's: python -m benchmarks.agreement"""

from pathlib import Path

import numpy as np
import typer

from kindword.arrays import log_softmax
from kindword.assets import GENERATOR
from kindword.generation.generator import Generator
from kindword.training.torch_decoder import TorchDecoder
from recipes import written


def main(model: Path = GENERATOR, count: int = 100) -> None:
    generator, reference = Generator.open(model), TorchDecoder(model)
    losses = []
    for line in written.reply_lines("valid_voice")[::2][:count]:
        emotion, text = line.replies[0]
        request = generator.plan(line.turns, emotion).request(np.random.default_rng(0))
        gold = [*generator.tokenizer.encode(text), generator.tokenizer.stop]
        possible, exact = reference.logits(request, gold[:-1])
        decoding = generator.decoder.start([request])
        for fed, token, logits in zip([request.prompt[-1], *gold], gold, exact, strict=False):
            quantised = decoding.step([0], [fed])[0].logits
            # A token outside the model's vocabulary has no probability in either.
            losses += [
                (-log_softmax(logits)[at], -log_softmax(quantised)[at]) for at in np.flatnonzero(possible == token)
            ]
    in_torch, in_onnx = np.exp(np.mean(losses, axis=0))
    print(f"{len(losses)} tokens: PyTorch {in_torch:.3f}, ONNX Runtime {in_onnx:.3f} ({in_onnx / in_torch - 1:+.1%})")


if __name__ == "__main__":
    typer.run(main)
