"""A message whose risk has been read, ready to be answered."""

from dataclasses import dataclass, replace

from kindword.conversation import Message
from kindword.labels import EMOTIONS
from kindword.safety.protocol import Verdict


@dataclass(frozen=True)
class Job:
    message: Message
    verdict: Verdict
    seed: int | None = None

    def in_every_emotion(self) -> list["Job"]:
        """Six jobs, or this one alone if it is a referral, which has no emotion."""
        if self.verdict.referral:
            return [self]
        return [replace(self, message=replace(self.message, emotion=emotion)) for emotion in EMOTIONS]
