"""A warm reply beside `transformers`, and the other timings, in one run: python -m benchmarks.speed"""

import time
from statistics import median

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks import cases
from benchmarks.timing import process, seconds
from kindword import Responder
from kindword.inference.hub import SMOLLM2_360M
from recipes import public

MESSAGES = 8


def against_transformers(responder: Responder, texts: list[str]) -> None:
    tokenizer = AutoTokenizer.from_pretrained(SMOLLM2_360M.fetch())
    ours, lengths = [], []
    for text in texts:
        started = time.perf_counter()
        reply = responder.reply(text, seed=0)
        ours.append(time.perf_counter() - started)
        lengths.append(len(tokenizer.encode(reply.text)) + 1)
    print(f"Warm reply: {sum(ours) / len(ours):.3f} s, {sum(lengths) / len(lengths):.1f} tokens")
    for dtype in (torch.float32, torch.bfloat16):
        model = AutoModelForCausalLM.from_pretrained(SMOLLM2_360M.fetch(), dtype=dtype)
        theirs = []
        for text, length in [(texts[0], 2), *zip(texts, lengths, strict=True)]:
            chat = [{"role": "user", "content": text}]
            prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
            theirs.append(
                seconds(model.generate, **prompt, min_new_tokens=length, max_new_tokens=length, do_sample=True)
            )
        print(f"transformers, {dtype}: {sum(theirs[1:]) / len(texts):.2f} s, {sum(theirs[1:]) / sum(ours):.1f}x ours")


def main() -> None:
    responder = Responder()
    texts = [text for kind, text in cases.messages() if kind in ("pain", "glad") and not responder.assess(text).help]
    responder = Responder()  # one that has read none of them
    responder.reply("warming up")
    against_transformers(responder, texts[:MESSAGES])
    alone = sum(seconds(responder.reply, text) for text in texts[20:40]) / 20
    together = seconds(responder.reply_many, texts[40:80]) / 40
    print(f"reply_many: {together:.3f} s a reply, {alone / together:.1f}x single calls")

    openings = public.openings("test")
    print(f"assess, short: {1000 * median(seconds(responder.assess, text) for text in openings[:200]):.1f} ms")
    for size in (10_000, 100_000):
        text = " ".join(openings[size // 100 :])[:size]
        print(f"assess, {len(text):,} characters: {seconds(responder.assess, text):.2f} s")
    for arguments in (["--help"], ["assess", texts[0]], ["reply", texts[0]]):
        took, memory = min(process(*arguments) for _ in range(3))
        print(f"kindword {arguments[0]}: {took:.2f} s, {memory:.0f} MB")


if __name__ == "__main__":
    main()
