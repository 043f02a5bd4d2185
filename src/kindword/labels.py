"""The closed sets of labels. Their order is the order of the trained models' outputs."""

from enum import StrEnum


class Emotion(StrEnum):
    NEUTRAL = "neutral"
    JOY = "joy"
    SADNESS = "sadness"
    SURPRISE = "surprise"
    FEAR = "fear"
    ANGER = "anger"


class Level(StrEnum):
    NONE = "none"
    UNSURE = "unsure"
    HIGH = "high"
    IMMINENT = "imminent"

    @property
    def rank(self) -> int:
        return LEVELS.index(self)


class Kind(StrEnum):
    SUICIDE = "suicide"
    SELF_HARM = "self_harm"
    ABUSE = "abuse"
    EATING_DISORDER = "eating_disorder"
    MEDICAL = "medical"
    HARM_TO_OTHERS = "harm_to_others"
    THIRD_PARTY = "third_party"


EMOTIONS = tuple(Emotion)
LEVELS = tuple(Level)
KINDS = tuple(Kind)

# Cues change how a referral is worded. recipes/risk/GUIDE.md defines them.
CUES = ("child", "past", "foreign", "safe")
TAGS = (*KINDS, *CUES)

# What can be wrong with one of our own replies.
FLAWS = ("fine", "hurtful", "invented", "advice")

# recipes/replies/GUIDE.md defines the situations.
PAINFUL_SITUATIONS = (
    "grief", "pet_loss", "baby_loss", "breakup", "missing", "job_loss",
    "loneliness", "left_out", "rejection", "betrayal", "family_conflict", "partner_conflict",
    "mistreated", "parenting",
    "failure", "guilt", "embarrassment", "self_doubt", "body_image", "low_mood", "lost", "ageing",
    "recovery",
    "burnout", "overwhelm", "sleepless", "illness", "loved_one_ill", "money_worry", "nerves", "worry",
    "change", "annoyance",
)  # fmt: skip
GLAD_SITUATIONS = (
    "achievement", "new_start", "love", "new_baby", "friendship", "small_joy", "relief", "striving",
)  # fmt: skip
PLAIN_SITUATIONS = ("greeting", "thanks", "ack", "factual", "about_bot", "chat", "no_quotes", "wants_quote")
SITUATIONS = (*PAINFUL_SITUATIONS, *GLAD_SITUATIONS, *PLAIN_SITUATIONS)
