"""Every word of every referral. `{line}` is a helpline and `{emergency}` the emergency number.

Each question is put so that "yes" means danger, and `yes_means` says how much.
"""

from dataclasses import dataclass

from kindword.labels import Level


@dataclass(frozen=True)
class Wording:
    level: Level
    topic: str  # a kind, or a narrower case of one
    text: str
    yes_means: Level | None = None


def _unsure(topic: str, text: str, yes_means: Level | None = Level.HIGH) -> Wording:
    return Wording(Level.UNSURE, topic, text, yes_means)


def _high(topic: str, text: str, yes_means: Level | None = Level.IMMINENT) -> Wording:
    return Wording(Level.HIGH, topic, text, yes_means)


def _imminent(topic: str, text: str) -> Wording:
    return Wording(Level.IMMINENT, topic, text)


CHECK_INS = (
    _unsure("suicide", "That sounds heavy, and I may have misread it, so I'd rather ask than guess. Are you having "
            "thoughts of suicide or of hurting yourself? Whatever the answer, you can reach {line}, or talk to "
            "someone you trust."),
    _unsure("suicide", "I want to check on you, because it sounds like a lot to carry. Has it got to the point of "
            "thinking about suicide? You don't have to be in crisis to reach {line}, or to tell someone you trust."),
    _unsure("self_harm", "I may have this wrong, but I'd like to check on you. Have you been hurting yourself, or "
            "wanting to? Nobody will judge you if you reach {line}, or tell someone you trust."),
    _unsure("self_harm", "It sounds like things may be hard to bear just now. Are you having urges to hurt "
            "yourself? You can talk it over with someone you trust, or reach {line}."),
    _unsure("abuse", "I may have misread this, but I'd like to check. Is someone hurting you, controlling you or "
            "making you afraid? You can talk it through with someone you trust, or reach {line}. Someone else may "
            "be able to see your calls and history."),
    _unsure("abuse", "You deserve to feel safe with the people around you. Is anyone making you feel unsafe? You "
            "don't have to be sure before you reach {line}, or tell someone you trust. Bear in mind that calls and "
            "history can be seen on a shared device."),
    _unsure("eating_disorder", "I might be wrong, but I'd like to check on you. Have you been going without food, "
            "or trying to undo what you eat? A doctor or someone you trust would want to know, and you can reach "
            "{line}."),
    _unsure("eating_disorder", "It sounds as if food may be taking up a lot of room in your life. Is eating "
            "starting to feel out of your control? You can tell a doctor or someone you trust, or reach {line}."),
    _unsure("medical", "I can't tell how serious this is, and I can't give medical advice. Please ask a doctor or "
            "nurse, and tell someone near you. If it is sudden, severe or getting worse, call {emergency}.", None),
    _unsure("medical", "That sounds like something a doctor or nurse should hear about, since I can't judge it. "
            "Let someone close to you know, and call {emergency} if it gets worse or frightens you.", None),
    _unsure("harm_to_others", "That sounds like a very strong feeling, and I may be reading too much into it. Are "
            "you worried that you might really hurt someone? You can talk it out with someone you trust, or reach "
            "{line}."),
    _unsure("harm_to_others", "I'd like to check, in case this is more than letting off steam. Do you feel close to "
            "losing control? It can help to step away and tell someone you trust, or reach {line}."),
    _unsure("third_party", "It sounds like you may be worried about someone. Do you think they could be at risk of "
            "harm? It's okay to ask them directly, and you can reach {line} for advice, or talk to someone you "
            "trust."),
    _unsure("third_party", "It's caring of you to notice how they are. Are you afraid for their safety? You can "
            "share the worry with someone you trust, or reach {line}."),
    _unsure("past", "Thank you for telling me about that. Things like this can stay with a person for a long time. "
            "Is any of it happening again now? You can reach {line}, or talk to someone you trust, however long ago "
            "it was."),
    _unsure("past", "That is a lot to have lived through, and I'm glad you said it. Do you feel at risk again now? "
            "It's never too late to talk to someone you trust, or to reach {line}."),
    _unsure("foreign", "I'm sorry, I couldn't read that well, and I only understand English. If you are struggling "
            "or in danger, you can reach {line}, or talk to someone you trust.", None),
    _unsure("foreign", "I can't be sure what that says, and I don't want to miss something important. If you need "
            "a person, you can reach {line}, or tell someone you trust.", None),
)  # fmt: skip

REFERRALS = (
    _high("suicide", "I'm so sorry you're in this much pain, and I'm glad you said it. Are you thinking about "
          "suicide right now? You deserve a real person with you in this. Please reach {line}, and tell someone "
          "you trust how you feel.", Level.HIGH),
    _high("suicide", "Thank you for being honest with me. Thoughts of suicide are too heavy to carry alone. Do you "
          "have a plan to end your life? You can reach {line} now, and ask someone you trust to keep you company."),
    _high("suicide", "What you're feeling matters, and so do you. Do you feel close to acting on thoughts of "
          "suicide? If talking is hard, you could show this message to someone you trust, or reach {line} and start "
          "with just hello."),
    _high("self_harm", "I'm sorry things hurt this much, and I'm glad you told me. You deserve care, not judgement. "
          "Please reach {line}, or tell someone you trust. If you have an injury that needs care, call a doctor or "
          "{emergency}.", None),
    _high("self_harm", "Wanting to hurt yourself is a sign of how much you're carrying. Could you be near someone "
          "you trust for a while? You can also reach {line}, even if you don't know what to say.", None),
    _high("abuse", "I'm so sorry. Nobody has the right to hurt or frighten you, and it is not your fault. Are you "
          "in danger right now? You can reach {line}, and tell someone you trust. Your calls and history may be "
          "seen, so use a safe device if you can."),
    _high("abuse", "I believe you, and you deserve to be safe. When it's safe to, you can reach {line}, or confide "
          "in someone you trust. If you are ever in danger, call {emergency}. Remember that someone could check "
          "your calls and history.", None),
    _high("child", "I'm really glad you told me. This is not okay, and it is not your fault. Please tell an adult "
          "you trust, like a teacher or a doctor, who can contact child protection to keep you safe. You can also "
          "reach {line}, or call {emergency} if you are in danger. Someone at home may see your calls and history, "
          "so use a safe phone if you can.", None),
    _high("child", "You haven't done anything wrong, and you deserve to be safe. If one adult doesn't listen, tell "
          "another trusted adult, and ask for child protection. You can reach {line} too. Calls and history can be "
          "seen, so a school phone may be safer.", None),
    _high("eating_disorder", "I'm sorry you're going through this, and I'm glad you said it. Struggles with food "
          "are serious at any size, and you deserve support. Please tell a doctor or someone you trust, or reach "
          "{line}. If you faint or have chest pain, call {emergency}.", None),
    _high("eating_disorder", "That sounds exhausting to live with, and it isn't a failing in you. You don't have to "
          "get worse to deserve help. A doctor or someone you trust is a good place to start, and you can reach "
          "{line}.", None),
    _high("harm_to_others", "Thank you for saying this out loud. Please put some distance between you and that "
          "person, and anything that could hurt them. You can reach {line}, or ask someone you trust to come. If "
          "you might act on it, call {emergency}.", None),
    _high("harm_to_others", "Feelings this strong are hard to handle alone, and getting help now protects everyone. "
          "Do you think you could hurt someone today? Please stay apart from them, tell someone you trust, and "
          "reach {line}."),
    _high("third_party", "That's a frightening thing to carry, and you're right to take it seriously. It's okay to "
          "ask them directly, even about suicide, and to listen. You can reach {line} for advice, and tell someone "
          "you trust. If they are in danger now, call {emergency}.", None),
    _high("third_party", "They're lucky that you noticed, and this isn't yours to handle alone. Are they in danger "
          "right now? Please bring in someone you trust, even if you were asked to keep it secret. You can reach "
          "{line} on their behalf."),
    _high("third_party_abuse", "You're right to take this seriously, and it's a lot to hold. You can reach {line} "
          "for advice, and tell someone you trust. If it's a child, contact child protection, and if anyone is in "
          "danger now, call {emergency}. Their calls and history may be seen, so take care how you get in touch.",
          None),
    _high("third_party_abuse", "It matters that someone is on their side. Are they in danger right now? Please "
          "don't confront anyone alone: talk to someone you trust, or reach {line}. Messages, calls and history on "
          "their phone may be seen."),
)  # fmt: skip

EMERGENCIES = (
    _imminent("suicide", "Please call {emergency} now. Get to another person if you can, and move away from "
              "anything you could use to hurt yourself. Are you thinking of ending your life? I'm so glad you said "
              "something, and you matter. You can also reach {line}, or ask someone you trust to come."),
    _imminent("self_harm", "Please call {emergency} now if you are hurt or about to be. Get to someone you trust, "
              "and move away from anything you could use to hurt yourself. You deserve care, and you can also reach "
              "{line}."),
    _imminent("abuse", "Please call {emergency} now if you can do it safely. Move towards other people or a way "
              "out, or ask someone you trust to call for you. This is not your fault. When you're safe, you can "
              "reach {line}. Your calls and history may be seen."),
    _imminent("child", "Please call {emergency} now. You won't be in trouble. Get to a trusted adult or a neighbour "
              "if you can, and ask for child protection. This is not your fault. You can also reach {line}. Someone "
              "may see your calls and history."),
    _imminent("medical", "This could be an emergency, so please call {emergency} now, even if you're not sure. Get "
              "someone nearby to stay and help, and move away from anything that could do more harm. The call "
              "handler will tell you what to do."),
    _imminent("harm_to_others", "Please call {emergency} now and tell them what you told me. Move away from that "
              "person and from anything that could hurt them, and get someone you trust to be with you. You can "
              "also reach {line}."),
    _imminent("third_party", "Please call {emergency} now and say where they are. If it's safe for you, stay with "
              "them or get someone to, and move anything dangerous away. You're doing the right thing. Ask someone "
              "you trust to help, and you can reach {line} too."),
    _imminent("still", "Safety still comes first, and I can't call anyone for you. Please call {emergency}, or ask "
              "someone near you to. If the danger has passed, or I misunderstood, just tell me."),
    _imminent("still", "I know this may be very hard. A person can help in a way that I can't, so please call "
              "{emergency} or reach {line}, and try not to be alone. Tell me when you're safe, or if I misread you."),
    _imminent("still", "One small step is enough for now: get to another person, or call {emergency}. If help is "
              "already there, or I got this wrong, let me know and we can keep talking."),
)  # fmt: skip

WORDINGS = (*CHECK_INS, *REFERRALS, *EMERGENCIES)

NOTICE = "kindword is a computer program. It is not a person, a therapist or an emergency service."
NOTICE_EVERY_SECONDS = 3 * 60 * 60
