"""One system's automatic metrics: a row of the paper's Table 4."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kindword.arrays import Floats
from kindword.concepts.conceptnet import Triple
from kindword.corpus import Pair
from kindword.evaluation.judges import EmotionJudge, classify, read_goemotions
from kindword.evaluation.metrics import Commonsense, Estimate, distinct, mean, perplexity
from kindword.generation.words import words_of

# Each metric's key, its name and its format.
METRICS = {
    "ppl": ("PPL", ".1f"),
    "dist1": ("Dist-1", ".4f"),
    "dist2": ("Dist-2", ".4f"),
    "ea": ("EA", ".3f"),
    "ea_judge": ("EA (independent judge)", ".3f"),
    "ca": ("CA", ".3f"),
    "words": ("Words", ".1f"),
    "size": ("Size", ",.0f"),
    "inference_ms": ("Inference, ms a reply", ".1f"),
    "coverage": ("ConceptNet's coverage", ".1%"),
}
NO_CONCEPTNET = "it needs ConceptNet: give --conceptnet FILE"


@dataclass
class Report:
    values: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # each with its reason
    facts: dict[str, int | str] = field(default_factory=dict)

    def add(self, key: str, estimate: Estimate) -> None:
        self.values[key], self.intervals[key] = estimate.value, (estimate.low, estimate.high)

    def add_perplexity(self, log_probs: Sequence[Floats], unit: str) -> None:
        self.add("ppl", perplexity(log_probs))
        self.facts["ppl_unit"] = unit

    def shown(self, key: str, with_interval: bool = True) -> str:
        if key not in self.values:
            return "-"
        value, *ends = (format(one, METRICS[key][1]) for one in (self.values[key], *self.intervals.get(key, ())))
        return f"{value} ({'-'.join(ends)})" if ends and with_interval else value

    def to_dict(self) -> dict[str, Any]:
        values = {key: self.values[key] for key in METRICS if key in self.values}
        return {**values, **self.facts, "intervals": self.intervals, "left_out": self.left_out}


class Yardsticks:
    """The outside data that some metrics need. Without it they are left out, never guessed."""

    def __init__(self, conceptnet: Sequence[Triple], judge_data: Path | None) -> None:
        self._commonsense = Commonsense(conceptnet) if conceptnet else None
        self._judge = EmotionJudge(read_goemotions(judge_data, "train")) if judge_data else None

    def report(self, replies: Sequence[Pair], steered: bool = True) -> Report:
        """Each pair holds a system's response, and the emotion that it was asked for."""
        report, texts = Report(facts={"pairs": len(replies)}), [pair.response for pair in replies]
        report.add("dist1", distinct(texts, 1))
        report.add("dist2", distinct(texts, 2))
        report.add("words", mean([len(words_of(text)) for text in texts]))
        if self._commonsense:
            report.add("ca", mean([self._commonsense.count(pair.message, pair.response) for pair in replies]))
        else:
            report.left_out["ca"] = NO_CONCEPTNET
        if steered and (aimed := [pair for pair in replies if pair.emotion]):
            self._add_emotion_accuracy(report, aimed)
        else:
            report.left_out |= dict.fromkeys(("ea", "ea_judge"), "the replies had no target emotion")
        return report

    def add_coverage(self, report: Report, corpus: Sequence[Pair]) -> None:
        if self._commonsense:
            report.add("coverage", mean([self._commonsense.covers(pair.message, pair.response) for pair in corpus]))
        else:
            report.left_out["coverage"] = NO_CONCEPTNET

    def _add_emotion_accuracy(self, report: Report, replies: Sequence[Pair]) -> None:
        texts, meant = [pair.response for pair in replies], [pair.emotion for pair in replies]
        report.add("ea", mean([found == target for found, target in zip(classify(texts), meant, strict=True)]))
        if self._judge:
            report.add("ea_judge", mean(self._judge.agrees(texts, meant)))
        else:
            report.left_out["ea_judge"] = "it needs GoEmotions: give --judge-data DIR"
