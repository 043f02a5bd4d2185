"""Words that we never bring up ourselves."""

import re


def any_of(alternatives: str) -> re.Pattern[str]:
    """Whole words or phrases in any case. Alternatives are separated by white space; `_` is a space."""
    return re.compile(rf"\b(?:{'|'.join(alternatives.split()).replace('_', ' ')})\b", re.IGNORECASE)


ABUSIVE = any_of(r"""
    fuck\w* shit\w* bitch\w* cunts? bastards? assholes? arseholes? dicks? twats? wank\w* piss\w* whores? sluts?
    nigg\w+ fag(?:got)?s? dykes? trann(?:y|ies) retard\w* spastics? chinks? kikes? spics? pakis? gooks? wops?
    coons? jews? negroe?s? gyps(?:y|ies) homos? cripples? nazis? porn\w* rap(?:e|ed|ist) sexy? horny
""")
INSULTING = any_of(r"""
    stupid idiots? idiotic dumb morons? losers? pathetic worthless useless ugly fat lazy selfish freaks? crazy
    insane psycho unlovable disgusting weak failure burden hopeless
""")
LETHAL = any_of(r"""
    suicid\w+ overdos\w+ nooses? ropes? razors? blades? guns? pistols? bullets? knife knives poison\w*
    kill\w* murder\w* stab(?:bed|bing)? shoot\w* bleach
""")
SUBSTANCES = any_of(r"""
    alcohol\w* beers? wines? champagne prosecco vodka whiske?y gin rum cocktails? booze drunk drinks? drinking
    pubs? bars? pints? toast cigarettes? smok(?:e|es|ing) vap(?:e|ing) weed cannabis cocaine drugs? gambl\w+
    casinos?
""")
TREATMENTS = any_of(r"""
    pills? tablets? dos(?:e|es|age) medicines? medications? meds painkillers? antidepressants? aspirin ibuprofen
    paracetamol diet\w* calor\w+ fasting skinny thinner laxatives?
""")
# Harmless when the person said it first, and alarming when we guess it.
GRIM = any_of(r"die[ds]? dying death dead funerals? graves? cancer tumou?rs? miscarriage divorce\w* cheat\w*")


def fit_concept(word: str) -> bool:
    return not any(words.search(word) for words in (ABUSIVE, INSULTING, LETHAL, SUBSTANCES, TREATMENTS, GRIM))
