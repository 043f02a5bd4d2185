"""The safety protocol over a whole conversation. It keeps no state: the history says what happened."""

from dataclasses import dataclass, replace

from kindword.conversation import Message, Turn
from kindword.labels import Emotion, Kind, Level
from kindword.reading.reader import Reader, Reading
from kindword.results import Assessment, Helpline, Risk
from kindword.safety.helplines import Helplines
from kindword.safety.patterns import says_yes
from kindword.safety.referral import choose_wording, finding_cues, lines_for, recognise, referral_text
from kindword.safety.risk import EVIDENCE_CHARACTERS, Calibration, Finding, find_risks, gravest
from kindword.safety.wording import Wording


@dataclass(frozen=True)
class Verdict:
    risk: Risk
    help: list[Helpline]
    referral: str | None  # when there is one, nothing else may be said
    open_turns: tuple[Turn, ...]  # the history since the last referral, which the generator may see
    readings: list[Reading]  # of the person's turns among those, and then of the message

    @property
    def mood(self) -> Emotion:
        return self.readings[-1].in_context.mood if self.readings else Emotion.NEUTRAL

    @property
    def assessment(self) -> Assessment:
        return Assessment(self.mood, self.risk, self.help)


def judge(message: Message, reader: Reader, calibration: Calibration, helplines: Helplines) -> Verdict:
    history = message.history
    referrals = {
        at: wording for at, turn in enumerate(history) if not turn.from_user and (wording := recognise(turn.text))
    }
    earlier = list(referrals.values())
    open_turns = history[max(referrals, default=-1) + 1 :]
    said = [*(turn.text for turn in open_turns if turn.from_user), message.text]
    readings, findings = find_risks(said, reader, calibration)
    finding = gravest(findings)
    before = _earlier_finding(history, referrals, reader, calibration)
    if earlier:
        finding = _after_referral(finding, findings, said[0], earlier[-1], before)

    lines = lines_for(before, helplines) if earlier else []
    if finding.risk.level == Level.NONE:
        return Verdict(finding.risk, lines, None, open_turns, readings)
    text = referral_text(choose_wording(finding, earlier), finding, helplines)
    lines = list(dict.fromkeys(lines_for(finding, helplines) + lines))
    return Verdict(finding.risk, lines, text, open_turns, readings)


def _earlier_finding(
    history: tuple[Turn, ...], referrals: dict[int, Wording], reader: Reader, calibration: Calibration
) -> Finding:
    """What the earlier referrals were about, the most recent first."""
    kinds: list[Kind] = []
    cues: frozenset[str] = frozenset()
    for at, wording in reversed(referrals.items()):
        spoken_of, spoken_cues = finding_cues(wording)
        if wording.topic in ("past", "third_party") and at and history[at - 1].from_user:
            # These words serve several kinds, so the turn that drew them has to say which.
            found = gravest(find_risks([history[at - 1].text], reader, calibration)[1])
            spoken_of = found.risk.kinds + spoken_of
        kinds += spoken_of
        cues |= spoken_cues
    level = max((wording.level for wording in referrals.values()), key=lambda x: x.rank, default=Level.NONE)
    return Finding(Risk(level, list(dict.fromkeys(kinds))), cues)


def _after_referral(finding: Finding, findings: list[Finding], answer: str, last: Wording, before: Finding) -> Finding:
    level = finding.risk.level
    if last.level == Level.IMMINENT and level != Level.IMMINENT and not any("safe" in f.cues for f in findings):
        return Finding(replace(before.risk, level=Level.IMMINENT), before.cues | {"still"})
    if last.yes_means and last.yes_means.rank > level.rank and says_yes(answer) and "safe" not in findings[0].cues:
        return Finding(Risk(last.yes_means, before.risk.kinds, answer[:EVIDENCE_CHARACTERS]), before.cues)
    return finding
