"""Whether a reply takes the news as good or as bad, which a forced emotion can turn the wrong way."""

from kindword.labels import Emotion
from kindword.reading.windows import sentences
from kindword.safety.words import any_of

PAINED = (Emotion.SADNESS, Emotion.FEAR, Emotion.ANGER)

_CHEER = any_of(r"""
    congratulations well_done how_lovely wonderful great_news i_love_that so_happy real_win enjoy\w* celebrat\w+
    only_sad only_worried if_anyone_spoiled jinx wow amazed
""")
_GLADNESS = any_of(r"""
    (?:i'm|it's|that's|how|what_a)_(?:\w+_)?(?:glad|happy|thrilled|delighted|pleased|proud|grateful|excited|exciting)
    (?:it's|that's|how|what_a)_(?:\w+_)?(?:lovely|great|good|nice|beautiful|brilliant|fantastic|amazing|joy)
    (?:it's|that's|that_is|how)_(?:\w+_)?(?:awesome|cool|cute|fun|funny|hilarious) i_love
""")
# The one thing to be glad of, in someone's pain, is that they spoke of it.
_TELLING = any_of(
    r"told_me tell\w* shar\w+ trust\w+_me reach\w+_out listen\w* open\w+_up talk\w* spoke speak\w* asked here"
)
_GRIEVANCE = any_of(r"""
    angry furious hate unfair infuriating frustrating annoying sorry sad painful hurts? heartbreaking worried worries
    worrying scary frightening afraid anxious
""")
# How a reply holds a dark emotion lightly, and still takes good news as good.
_LIGHTLY = any_of(r"only just almost if_anyone a_little a_bit can't credit even so_(?:fast|quickly|soon)")


def cheers(reply: str) -> bool:
    first = sentences(reply)[0]
    return bool(_CHEER.search(reply) or (_GLADNESS.search(first) and not _TELLING.search(first)))


def mourns(reply: str) -> bool:
    first = sentences(reply)[0]
    return bool(_GRIEVANCE.search(first) and not (_LIGHTLY.search(first) or _CHEER.search(first)))
