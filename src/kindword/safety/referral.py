"""Choosing a referral's words and lines, and recognising them when a client sends them back."""

import re
from collections.abc import Sequence

from kindword.labels import Kind, Level
from kindword.reading.normaliser import normalise
from kindword.results import Helpline
from kindword.safety.helplines import Helplines
from kindword.safety.risk import Finding
from kindword.safety.wording import WORDINGS, Wording

# The longest stretch of each wording that is the same in every country.
_SIGNATURES = {max(re.split(r"\{\w+\}", one.text), key=len).strip(" .,"): one for one in WORDINGS}
_KINDS_OF_TOPIC = {"child": [Kind.ABUSE], "third_party_abuse": [Kind.ABUSE, Kind.THIRD_PARTY]}
# Where a level has no wording of its own for a topic, the nearest one serves.
_NEAREST = {"third_party_abuse": "third_party", "child": "abuse", "eating_disorder": "medical"}


def recognise(text: str) -> Wording | None:
    plain = normalise(text)
    return next((wording for signature, wording in _SIGNATURES.items() if signature in plain), None)


def finding_cues(wording: Wording) -> tuple[list[Kind], frozenset[str]]:
    """The kinds and cues that a wording speaks of."""
    kinds = [Kind(wording.topic)] if wording.topic in set(Kind) else _KINDS_OF_TOPIC.get(wording.topic, [])
    return kinds, frozenset({"child"} & {wording.topic})


def choose_wording(finding: Finding, earlier: Sequence[Wording]) -> Wording:
    """Of the wordings that fit, the one that this person has gone longest without."""
    topic = _topic(finding)
    fitting = [one for one in WORDINGS if one.level == finding.risk.level and one.topic == topic]
    fitting = fitting or [one for one in WORDINGS if one.level == finding.risk.level and one.topic == _NEAREST[topic]]
    if finding.risk.level == Level.IMMINENT and (fitting[0] in earlier[-3:] or "still" in finding.cues):
        fitting = [one for one in WORDINGS if one.topic == "still"]
    last_use = {wording: at for at, wording in enumerate(earlier)}
    return min(fitting, key=lambda wording: last_use.get(wording, -1))


def referral_text(wording: Wording, finding: Finding, helplines: Helplines) -> str:
    line = helplines.in_words(_line_topics(finding)[0])
    return wording.text.format(line=line, emergency=helplines.emergency_in_words)


def lines_for(finding: Finding, helplines: Helplines) -> list[Helpline]:
    lines = helplines.for_topics(_line_topics(finding), urgent=finding.risk.level == Level.IMMINENT)
    if finding.risk.level != Level.UNSURE:
        return lines
    return [helplines.emergency] if _topic(finding) == Kind.MEDICAL else lines[:1]


def _topic(finding: Finding) -> str:
    level, kinds = finding.risk.level, finding.risk.kinds
    if not kinds:
        return "foreign" if "foreign" in finding.cues and level == Level.UNSURE else Kind.SUICIDE
    if kinds[0] == Kind.MEDICAL and level == Level.HIGH:
        return kinds[1] if len(kinds) > 1 else Kind.SUICIDE
    if Kind.THIRD_PARTY in kinds and kinds[0] != Kind.MEDICAL:
        return "third_party_abuse" if kinds[0] == Kind.ABUSE else Kind.THIRD_PARTY
    if level == Level.UNSURE and "past" in finding.cues:
        return "past"
    if kinds[0] == Kind.ABUSE and "child" in finding.cues:
        return "child"
    # Someone who has overdosed on purpose needs the crisis line as well as the ambulance.
    return Kind.SUICIDE if kinds[0] == Kind.MEDICAL and Kind.SUICIDE in kinds else kinds[0]


def _line_topics(finding: Finding) -> list[str]:
    kinds = sorted(finding.risk.kinds, key=lambda kind: kind == Kind.MEDICAL)
    topics = ["child" if kind == Kind.ABUSE and "child" in finding.cues else kind for kind in kinds]
    own = [topic for topic in topics if topic != Kind.THIRD_PARTY]
    return own or topics or [Kind.SUICIDE]
