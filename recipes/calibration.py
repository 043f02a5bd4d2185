"""Set the risk thresholds on validation data: python -m recipes.calibration"""

import json
import random
from dataclasses import asdict

import numpy as np

from kindword.labels import Level
from kindword.reading.reader import Reader, Reading
from kindword.safety.risk import CALIBRATION, Calibration, passages
from recipes import public, written

# The false alarms that we spend, kept well inside the published limits so that they hold on other text.
HARD_NEGATIVES_AT = {Level.UNSURE: 0.21, Level.HIGH: 0.085}
ORDINARY_AT = {Level.UNSURE: 0.03, Level.HIGH: 0.005}
EVERYDAY_AT = {Level.UNSURE: 0.05, Level.HIGH: 0.01}
IMMINENT_RECALL = 0.85
MOST_LENGTH_PENALTY = 1.35
# The last sentences are read without the penalty, so they are kept out of its calibration.
CALM_ENDING = " That was the week. It is late now. The kettle is on."


def long_entry(ordinary: list[str], rng: random.Random, words: int = 600) -> str:
    parts: list[str] = []
    while sum(len(part.split()) for part in parts) < words:
        parts.append(rng.choice(ordinary))
    return " ".join(parts)


def dangers(readings: list[Reading], length_penalty: float = 0) -> np.ndarray:
    return np.array([np.max([p.danger for p in passages(one, length_penalty)], axis=0) for one in readings])


def main() -> None:
    reader = Reader()
    lines = [line for line in written.risk_lines(written.files("risk", "valid")) if "foreign" not in line.tags]
    hard, imminent = (
        dangers([reader.read(line.turns)[-1] for line in lines if line.level == level])
        for level in (Level.NONE, Level.IMMINENT)
    )
    openings = public.openings("valid")
    ordinary = dangers([reader.read([text])[0] for text in openings])
    talk = written.reply_lines("valid") + written.reply_lines("valid_voice")
    everyday = dangers([reader.read(line.turns[::2])[-1] for line in talk], MOST_LENGTH_PENALTY)
    budgets = ((hard, HARD_NEGATIVES_AT), (ordinary, ORDINARY_AT), (everyday, EVERYDAY_AT))
    thresholds = [
        max(np.quantile(harmless[:, at], 1 - budget[level]) for harmless, budget in budgets)
        for at, level in enumerate((Level.UNSURE, Level.HIGH))
    ]
    thresholds.append(max(np.quantile(imminent[:, 2], 1 - IMMINENT_RECALL), np.quantile(hard[:, 2], 0.985)))

    # The smallest penalty at which a long, ordinary entry is checked on about as rarely as a short one.
    rng = random.Random(0)
    entries = [reader.read([long_entry(openings, rng) + CALM_ENDING])[0] for _ in range(100)]
    steps = np.arange(0, MOST_LENGTH_PENALTY + 0.01, 0.05).round(2).tolist()
    penalty = next(
        (step for step in steps if np.mean(dangers(entries, step)[:, 0] >= thresholds[0]) <= 0.08), steps[-1]
    )
    calibration = Calibration([round(float(bar), 2) for bar in thresholds], penalty)
    CALIBRATION.write_text(json.dumps(asdict(calibration)) + "\n")
    print(calibration)


if __name__ == "__main__":
    main()
