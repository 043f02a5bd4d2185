"""What a developer would try first: SmolLM2-360M-Instruct with a prompt, and no training.

It runs on kindword's 8-bit runtime with no adapter.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kindword.generation.decoder_graph import write_decoder
from kindword.generation.onnx_decoder import OnnxDecoder
from kindword.generation.prompt import ChatTokenizer
from kindword.generation.sampling import Request, sample
from kindword.inference.cache import prepared
from kindword.inference.hub import SMOLLM2_360M
from kindword.reading.windows import sentences
from kindword.settings import Sampling

SYSTEM = (
    "You are a kind friend. Reply to the message in two short sentences. Show that you heard what happened, and "
    "respond to the feeling. Give no advice, and never talk about yourself."
)
SHOTS = (
    ("my cat died last night", "sadness", "I'm so sorry about your cat. Losing a pet you love really hurts."),
    (
        "I passed my exams!",
        "joy",
        "Congratulations on passing your exams! I'm so glad all that study paid off.",
    ),
    (
        "scan results tmrw, cant sleep",
        "fear",
        "Waiting for scan results is scary. No wonder sleep won't come.",
    ),
    (
        "My boss took credit for my work.",
        "anger",
        "It's infuriating that your boss did that. You deserved the credit.",
    ),
    ("theres a goat in my garden", "surprise", "Wow, a goat in your garden! I wonder where it came from."),
    ("just got the bus home", "neutral", "You're on your way home now. How was the day?"),
)


class Peer:
    def __init__(self) -> None:
        folder = prepared(f"peer-{SMOLLM2_360M.commit[:8]}", _prepare)
        self._tokenizer = ChatTokenizer(folder / "tokenizer.json")
        embeddings = np.asarray(np.load(folder / "embeddings.npy", mmap_mode="r"))
        self._decoder = OnnxDecoder(folder / "decoder.onnx", np.arange(len(embeddings)), embeddings)

    def replies(
        self,
        texts: Sequence[str],
        emotions: Sequence[str | None],
        temperature: float = 0.3,
        shots: int = len(SHOTS),
    ) -> list[str]:
        nothing = np.zeros(self._decoder.embeddings.shape[1], np.float32)
        requests = [
            Request(self._prompt(text, emotion, shots), nothing, nothing, np.random.default_rng(seed))
            for seed, (text, emotion) in enumerate(zip(texts, emotions, strict=True))
        ]
        sampling = Sampling(gamma=0, temperature=temperature)
        drafts = [
            draft
            for at in range(0, len(requests), 16)
            for draft in sample(self._decoder, requests[at : at + 16], sampling, self._tokenizer.stop)
        ]
        return [" ".join(sentences(self._tokenizer.decode(draft.tokens))[:2]) for draft in drafts]

    def _prompt(self, text: str, emotion: str | None, shots: int) -> tuple[int, ...]:
        def asked(message: str, feeling: str | None) -> tuple[str, str]:
            return "user", f"{message}\n(Reply with {feeling}.)" if emotion else message

        turns = [("system", SYSTEM)]
        for message, feeling, reply in SHOTS[:shots]:
            turns += [asked(message, feeling), ("assistant", reply)]
        framed = (
            self._tokenizer.turn(role, self._tokenizer.encode(words)) for role, words in [*turns, asked(text, emotion)]
        )
        return (*(token for turn in framed for token in turn), *self._tokenizer.opening("assistant"))


def _prepare(draft: Path) -> None:
    base = SMOLLM2_360M.read()
    embeddings = base.weights["model.embed_tokens.weight"]
    no_adapter = {"vocabulary": np.arange(len(embeddings))}
    write_decoder(base.config, base.weights, no_adapter, len(base.weights), draft / "decoder.onnx")
    np.save(draft / "embeddings.npy", embeddings.astype(np.float16))
    shutil.copyfile(base.tokenizer, draft / "tokenizer.json")
