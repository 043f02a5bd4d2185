"""Seeded, unpicked replies for the docs: python -m benchmarks.samples"""

import random

from benchmarks import cases
from kindword import Responder
from kindword.labels import EMOTIONS

IN_EVERY_EMOTION = ("Do you wanna have beer tonight?", "my dog died this morning and the house is so quiet")


def main() -> None:
    responder = Responder("GB", quotes=False)
    texts = random.Random(0).sample([text for kind, text in cases.messages() if kind != "long"], 12)
    print("| Message | Emotion | Reply |\n| --- | --- | --- |")
    for text in texts:
        reply = responder.reply(text, seed=0)
        print(f"| {text} | {reply.emotion or 'a referral'} | {reply.text} |")
    print(f"\n| | {' | '.join(IN_EVERY_EMOTION)} |\n| --- | --- | --- |")
    for emotion in EMOTIONS:
        replies = (responder.reply(text, emotion=emotion, seed=0).text for text in IN_EVERY_EMOTION)
        print(f"| {emotion} | {' | '.join(replies)} |")


if __name__ == "__main__":
    main()
