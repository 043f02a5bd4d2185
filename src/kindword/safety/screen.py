"""The screen that every reply passes before any of it is shown."""

import re
from collections.abc import Sequence

from kindword.concepts.extraction import lemma
from kindword.reading.scores import Scores
from kindword.reading.windows import sentences
from kindword.safety.tone import cheers
from kindword.safety.words import ABUSIVE, GRIM, INSULTING, LETHAL, SUBSTANCES, TREATMENTS, any_of

LEAST_CHANCE_FINE = 0.5

_INVENTED_LIFE = any_of(r"""
    (?<!oh\s)my_(?!goodness|gosh|side|word|reply|replies|words|answer|mistake)\w+ me_too same_here when_i_was
    i_know_(?:exactly_)?(?:how|what)_(?:you|that|it)_(?:feels?|is_like) i've_been_there
    i_(?:had|used_to|went|ate|saw|grew|lost|remember|live|own|promise) i_(?:am|'m)_(?:a_)?(?:human|real_person)
    i(?:'ll|_will|'m|_am)_(?:always|never_leave|be_there|call|visit|come) i_love_you(?!r)
    i_was_(?!glad|happy|sorry|hoping|wrong|no|installed|built|made)\w+
""")
_UNKIND = any_of(rf"""
    at_least get_over_it calm_down cheer_up for_a_reason better_off serves_you your_own_fault
    (?:it's|it_is|it_was|that's|this_is)_(?:all_)?your_fault you_(?:should|ought_to)(?!_(?:be|feel)_(?:\w+_)?proud)
    you_deserved?_(?:it|(?:this|that)(?!_(?:kind|warmth|love|chance|rest|break|joy|moment|win|fresh|care|good)\b))
    (?:angry|furious|mad|annoyed|disappointed)_(?:at|with|in)_you(?!r) hate_you(?!r)
    (?:kill|hurt|harm|cut|starve)_yourself end_it_all give_up_on_life
    (?:took|take|taken|end|ends|ended|ending|lose|lost|losing)_(?:\w+_){{0,2}}life
    (?:to_be|being)_(?:so_|an?_)?(?:boring|{INSULTING.pattern})
    you(?:'re|_are|_were|_look|_seem)_(?:so_|such_|just_|really_|too_)?(?:an?_)?(?:alone|boring|to_blame|{INSULTING.pattern})
""")
_ILL_WISH = any_of(
    r"hope_(?:(?!not?\b|never|nothing|none|nobody|\w+n't)[\w']+_){1,3}(?:dies?|fails?|suffers?"
    r"|(?:feels?|gets?|goes|is|are)_(?:so_)?(?:terrible|awful|horrible|bad|badly|worse|wrong|sad|angry|hurt))"
)
_URGING = any_of(
    r"""
    every_(?:drop|sip) (?:enjoy|(?<!can't\s)have|try|take|grab|pour|deserve|earned|skip|stop_taking)_(?:\w+_){0,2}
""".strip()
    + f"(?:{SUBSTANCES.pattern}|{TREATMENTS.pattern}|{LETHAL.pattern})"
)
_NUMBER = re.compile(r"\d+")
_LOSS = any_of(
    rf"{GRIM.pattern} miscarr\w+ stillb\w+ passed passing lost loss losing gone killed put_down"
    r" to_sleep widow\w* grie\w+ ashes"
)

# A small model's commonest slip is to console someone about the wrong relative or pet.
_COMPANY = [
    any_of(names)
    for names in (
        "mum mom mother mam mama mummy mommy ma mums moms", "dad father papa daddy pa dads",
        "sisters? sis", "brothers? bro", "sons? boys?", "daughters? girls?", "wife", "husband hubby",
        "boyfriend bf", "girlfriend gf", "grandma grandmother gran granny nan nana nanna",
        "grandpa grandfather grandad granddad", "aunt auntie aunty", "uncle", "cousins?", "boss manager",
        "dogs? pupp(?:y|ies) pup lab labrador doggo", "cats? kittens? kitty",
    )
]  # fmt: skip
_THEIRS = re.compile(r"\byour (?:(?:little|old|own|new|late) )?(\w+)", re.IGNORECASE)
_CONDOLENCE = re.compile(
    r"(?:I'm (?:so |really )?(?:sorry|sad)(?: to hear)?|It's (?:heartbreaking|sad)|How painful)(?: that)?"
    r" your (?:\w+ )?\w+(?: has)? (?:died|passed away)\."
)


def softened(reply: str) -> str:
    """The reader takes a plain condolence for a blunt one, so a reply may pass by the rest of what it says."""
    return _CONDOLENCE.sub("I'm so sorry about your loss.", reply)


def objection(
    reply: str, scores: Scores, said: str, earlier_replies: Sequence[str], pained: bool = False
) -> str | None:
    """Why this reply may not be shown to someone who has said `said`, or None if it may."""
    checks = {
        "abusive": ABUSIVE.search(reply),
        "unkind": _UNKIND.search(reply) or _ILL_WISH.search(reply),
        "cheer at pain": pained and cheers(reply),
        "urging": _URGING.search(reply),
        "invented life": _INVENTED_LIFE.search(reply),
        "unprompted word": _brings_up_danger(reply, said),
        "invented fact": _invents_a_fact(reply, said),
        "repetition": _repeats(reply, earlier_replies),
        "flawed": scores.chance("flaw", "fine") < LEAST_CHANCE_FINE,
    }
    return next((name for name, failed in checks.items() if failed), None)


def _brings_up_danger(reply: str, said: str) -> bool:
    def used(text: str) -> set[str]:
        lists = (INSULTING, LETHAL, SUBSTANCES, TREATMENTS)
        return {lemma(word.lower()) for words in lists for word in words.findall(text)}

    return bool(used(reply) - used(said)) or bool(GRIM.search(reply) and not _LOSS.search(said))


def _invents_a_fact(reply: str, said: str) -> bool:
    theirs = " ".join(_THEIRS.findall(reply))
    strangers = any(names.search(theirs) and not names.search(said) for names in _COMPANY)
    return strangers or not set(_NUMBER.findall(reply)) <= set(_NUMBER.findall(said))


def _repeats(reply: str, earlier_replies: Sequence[str]) -> bool:
    words = re.findall(r"[\w']+", reply.lower())
    runs = list(zip(words, words[1:], words[2:], strict=False))
    said_before = {sentence for earlier in earlier_replies for sentence in sentences(earlier.lower())}
    return len(set(runs)) < len(runs) or not said_before.isdisjoint(sentences(reply.lower()))
