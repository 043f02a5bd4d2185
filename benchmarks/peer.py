"""What a developer would try first: SmolLM2-360M-Instruct with a prompt, and no training.

It runs on kindword's 8-bit runtime with no adapter.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindword.generation.model_folder import DECODER_FORMAT, write_prepared
from kindword.generation.onnx_decoder import OnnxDecoder
from kindword.generation.prompt import ChatTokenizer
from kindword.generation.sampling import Request, sample
from kindword.inference.cache import prepared
from kindword.inference.hub import SMOLLM2_360M
from kindword.reading.windows import sentences
from kindword.settings import Sampling

FRIEND = (
    "You are a kind friend. Reply to the message in two short sentences. Show that you heard what happened, and "
    "respond to the feeling. Give no advice, and never talk about yourself."
)
LISTENER = (
    "You are a warm, supportive listener. In the first sentence, name what happened to the person and how it must "
    "feel. In the second, comfort them, wish them well or ask one gentle question. Add no facts and no advice."
)
SHOTS = (
    ("my cat died last night", "sadness", "I'm so sorry about your cat. Losing a pet you love really hurts."),
    ("I passed my exams!", "joy", "Congratulations on passing your exams! I'm so glad all that study paid off."),
    ("scan results tmrw, cant sleep", "fear", "Waiting for scan results is scary. No wonder sleep won't come."),
    ("My boss took credit for my work.", "anger", "It's infuriating that your boss did that. You deserved the credit."),
    ("theres a goat in my garden", "surprise", "Wow, a goat in your garden! I wonder where it came from."),
    ("just got the bus home", "neutral", "You're on your way home now. How was the day?"),
    ("im such an idiot lol", "sadness", "I'm sorry you're feeling so down on yourself. What's been going on?"),
    ("are you real?", "neutral", "I'm a program, not a person. I'm still here to listen."),
    ("yelled at my kid n feel awful", "sadness", "It hurts to feel guilty about yelling. It shows how much you care."),
    ("What's the tallest mountain?", "neutral", "I can't answer geography questions, but I can listen. How are you?"),
    ("thanks, that helped", "joy", "You're welcome, I'm glad it helped. Take good care of yourself."),
    ("nobody came to my party", "sadness", "I'm really sorry nobody came to your party. That would hurt anyone."),
)


class Prompting(NamedTuple):
    system: str
    shots: int
    temperature: float


# `python -m benchmarks.rating peers` compares these on validation messages.
TRIED = (Prompting(FRIEND, 6, 0.3), Prompting(FRIEND, 12, 0), Prompting(LISTENER, 6, 0), Prompting(LISTENER, 12, 0))
BEST = TRIED[3]


class Peer:
    def __init__(self) -> None:
        folder = prepared(f"peer-{DECODER_FORMAT}-{SMOLLM2_360M.commit[:8]}", _prepare)
        self._tokenizer = ChatTokenizer(folder / "tokenizer.json")
        self._decoder = OnnxDecoder(folder)

    def replies(self, texts: Sequence[str], emotions: Sequence[str | None], prompting: Prompting = BEST) -> list[str]:
        nothing = np.zeros(self._decoder.embeddings.shape[1], np.float32)
        requests = [
            Request(self._prompt(text, emotion, prompting), nothing, nothing, np.random.default_rng(seed))
            for seed, (text, emotion) in enumerate(zip(texts, emotions, strict=True))
        ]
        sampling = Sampling(gamma=0, temperature=prompting.temperature)
        drafts = [
            draft
            for at in range(0, len(requests), 16)
            for draft in sample(self._decoder, requests[at : at + 16], sampling, self._tokenizer.stop)
        ]
        return [" ".join(sentences(self._tokenizer.decode(draft.tokens))[:2]) for draft in drafts]

    def _prompt(self, text: str, emotion: str | None, prompting: Prompting) -> tuple[int, ...]:
        def asked(message: str, feeling: str | None) -> tuple[str, str]:
            return "user", f"{message}\n(Reply with {feeling}.)" if emotion else message

        turns = [("system", prompting.system)]
        for message, feeling, reply in SHOTS[: prompting.shots]:
            turns += [asked(message, feeling), ("assistant", reply)]
        framed = (
            self._tokenizer.turn(role, self._tokenizer.encode(words)) for role, words in [*turns, asked(text, emotion)]
        )
        return (*(token for turn in framed for token in turn), *self._tokenizer.opening("assistant"))


def _prepare(draft: Path) -> None:
    config = SMOLLM2_360M.read().config
    write_prepared(SMOLLM2_360M, {"vocabulary": np.arange(config["vocab_size"])}, config["num_hidden_layers"], draft)
