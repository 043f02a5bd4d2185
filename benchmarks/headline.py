"""A whole warm reply, beside other runtimes that only write as many tokens after the same prompt."""

import math
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
import onnx

from benchmarks import cases, llama
from benchmarks.timing import seconds
from kindword import Responder
from kindword.assets import GENERATOR
from kindword.cores import inference_threads
from kindword.generation.model_folder import GeneratorConfig, prepared_decoder
from kindword.inference.hub import SMOLLM2_360M

MESSAGES = 40
# The peers are slow and steady, so they are timed on one message in this many.
PEERS_EVERY = 4


def bandwidth() -> float:
    """Bytes a second, with every thread reading its own part of 1 GB."""
    parts = np.array_split(np.ones(1 << 27, np.int64), inference_threads())
    with ThreadPoolExecutor(len(parts)) as pool:
        return (1 << 30) / min(seconds(lambda: list(pool.map(np.bitwise_or.reduce, parts))) for _ in range(5))


def bytes_in_a_pass(prepared: Path) -> int:
    graph = onnx.load(prepared / "decoder.onnx", load_external_data=False).graph
    weights = {node.input[1] for node in graph.node if node.op_type.startswith("MatMul")}
    return sum(math.prod(one.dims) for one in graph.initializer if one.name in weights)


def transformers_seconds(dtype: str, work: list[tuple[tuple[int, ...], int]]) -> list[float]:
    import torch
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(SMOLLM2_360M.fetch(), dtype=dtype)
    return [
        seconds(model.generate, torch.tensor([prompt]), min_new_tokens=count, max_new_tokens=count, do_sample=True)
        for prompt, count in [(work[0][0], 2), *work]
    ][1:]


def main() -> None:
    checker = Responder()
    texts = [text for kind, text in cases.messages() if kind in ("pain", "glad") and not checker.assess(text).help]
    random.Random(0).shuffle(texts)
    responder = Responder()  # one that has read none of them
    responder.reply("warming up")
    generator, ours, work = responder.voice.writer.generator, [], []
    session = generator.decoder.session
    with patch.object(session, "run_with_iobinding", wraps=session.run_with_iobinding) as passes:
        for text in texts[:MESSAGES]:
            started = time.perf_counter()
            reply = responder.reply(text, seed=0)
            ours.append(time.perf_counter() - started)
            work.append((generator.tokenizer.prompt([text]), len(generator.tokenizer.reply(reply.text))))
    sizes = [(len(prompt), count) for prompt, count in work]
    read, written = np.mean(sizes, axis=0)
    print(f"A warm reply: {fmean(ours):.3f} s (median {np.median(ours):.3f}), {read:.1f} tokens in, {written:.1f} out")

    config = GeneratorConfig.load(GENERATOR)
    each_pass, most = bytes_in_a_pass(prepared_decoder(GENERATOR, config.base, config.first_adapted_layer)), bandwidth()
    used = each_pass * passes.call_count / sum(ours)
    print(f"{passes.call_count / MESSAGES:.1f} passes a reply, each over {each_pass / 1e6:.0f} MB of weights")
    print(f"That is {used / most:.0%} of the memory's {most / 1e9:.1f} GB/s")
    together = seconds(responder.reply_many, texts[MESSAGES:][:72], seed=0) / 72
    print(f"reply_many: {together:.3f} s a reply, {fmean(ours) / together:.2f} times the throughput of single calls")

    def compare(name: str, theirs: list[float]) -> None:
        print(f"{name}: {fmean(theirs):.3f} s, {fmean(theirs) / fmean(ours):.2f} times ours", flush=True)

    if shutil.which("llama-bench"):
        trials = {name: llama.seconds_for(llama.quantised(name), sizes[:1]) for name in llama.QUANTISATIONS}
        print("llama.cpp, on the first message:", {name: round(took, 2) for name, (took,) in trials.items()})
        fastest = min(trials, key=trials.__getitem__)
        compare(f"llama.cpp, {fastest}", llama.seconds_for(llama.quantised(fastest), sizes[::PEERS_EVERY]))
    else:
        print("llama.cpp is left out: llama-bench is not on PATH.")
    for dtype in ("float32", "bfloat16"):
        compare(f"transformers, {dtype}", transformers_seconds(dtype, work[::PEERS_EVERY]))
