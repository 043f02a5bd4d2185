"""Results as a person reads them in a terminal."""

import re

from kindword.labels import Level
from kindword.results import Assessment, Helpline, Reply

EXPLAINED_CONCEPTS = 8
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    """Evidence and quotes come from outside, and must not steer the terminal."""
    print(_CONTROL.sub(" ", text))


def show_reply(reply: Reply, explain: bool = False, labelled: bool = False) -> None:
    say(f"{reply.emotion:>8}: {reply.text}" if labelled and reply.emotion else reply.text)
    if reply.quote:
        say(f"\n  {reply.quote}")
    show_help(reply.help)
    if explain:
        indent = " " * (10 if labelled else 2)
        say(f"{indent}mood {reply.mood}, risk {reply.risk.level}, reply in {reply.emotion or 'fixed wording'}")
        felt = [concept for concept in reply.concepts if concept.via == reply.emotion][: EXPLAINED_CONCEPTS // 2]
        related = [concept for concept in reply.concepts if concept.via != reply.emotion]
        for concept in (felt + related)[:EXPLAINED_CONCEPTS]:
            say(f"{indent}{concept.weight:.3f}  {concept}")


def show_assessment(assessment: Assessment) -> None:
    risk = assessment.risk
    say(f"mood: {assessment.mood}")
    say("risk: none found" if risk.level == Level.NONE else f"risk: {risk.level} {' '.join(risk.kinds)}".strip())
    if risk.evidence:
        say(f"evidence: {risk.evidence}")
    show_help(assessment.help)


def show_help(lines: list[Helpline]) -> None:
    if lines:
        say("\n" + "\n".join(f"  {line}" for line in lines))
