"""Find the generator's stock phrases and hold them back: python -m recipes.habits [MODEL]

Each round answers training messages in every emotion that still has one, and adds to the penalties.
"""

import math
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import typer

from kindword import Emotion, Responder
from kindword.assets import GENERATOR
from kindword.evaluation.metrics import phrases_in
from kindword.generation.generator import Generator
from kindword.generation.habits import write_habits
from recipes import written

MESSAGES = 72
MOST_SHARE = 0.18
AIMED_SHARE = 0.11
# A phrase is held back where it becomes this likely: any later, and only a clumsy way out is left.
COMMITTED = 0.7


def turning_point(phrase: str, replies: list[str], generator: Generator) -> tuple[int, int]:
    """The pair of tokens, in or just before the phrase, after which it nearly always follows."""
    cue = generator.tokenizer.prompt(["hello"])[-1]
    pairs = {reply: list(pairwise([cue, *generator.tokenizer.encode(reply)])) for reply in replies}

    def commitment(pair: tuple[int, int]) -> float:
        using = [reply for reply in replies if pair in pairs[reply]]
        return sum(phrase in phrases_in(reply) for reply in using) / len(using)

    def chosen_in(reply: str) -> tuple[int, int]:
        def holds(start: int, end: int) -> bool:
            return phrase in phrases_in(generator.tokenizer.decode([token for _, token in pairs[reply][start:end]]))

        end = next(end for end in range(len(pairs[reply]) + 1) if holds(0, end))
        within = pairs[reply][max(start for start in range(end) if holds(start, end)) : end]
        return next((pair for pair in within if commitment(pair) >= COMMITTED), within[-1])

    return Counter(chosen_in(reply) for reply in replies if phrase in phrases_in(reply)).most_common(1)[0][0]


def main(model: Path = typer.Argument(GENERATOR), rounds: int = 2) -> None:
    responder, rng = Responder(model=model, quotes=False), random.Random()
    generator = responder.voice.writer.generator
    lines = written.reply_lines("train", lambda name: name.startswith(("voice_practice", "voice_talk")))
    texts = [line.turns[0] for line in lines if len(line.turns) == 1 and len(line.turns[0]) < 200]
    for emotion in Emotion:
        for _ in range(rounds):
            rng.seed(str(generator.habits[emotion]))
            answers = responder.reply_many(rng.sample(texts, MESSAGES), emotion, seed=0)
            replies = [one.text for one in answers if one.emotion == emotion]
            uses = Counter(phrase for reply in replies for phrase in set(phrases_in(reply)))
            stock = {phrase: n / len(replies) for phrase, n in uses.most_common() if n > MOST_SHARE * len(replies)}
            print(emotion, {phrase: round(share, 2) for phrase, share in stock.items()}, flush=True)
            if not stock:
                break
            points = {turning_point(phrase, replies, generator): stock[phrase] for phrase in reversed(stock)}
            for (last, token), share in points.items():
                penalties = generator.habits[emotion].setdefault(last, {})
                penalties[token] = penalties.get(token, 0) + math.log(share / AIMED_SHARE)
    write_habits(generator.habits, model)


if __name__ == "__main__":
    typer.run(main)
