"""The paper's Tables 2, 3, 4, 6 and 7, and its Figure 3."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kindword.corpus import Pair
from kindword.evaluation.formats import Rows
from kindword.evaluation.report import METRICS, Report
from kindword.files import replacing
from kindword.labels import EMOTIONS

COMPARED = ("ppl", "dist1", "dist2", "ea", "ea_judge", "ca", "words")
Sweep = Sequence[tuple[float, Report]]


def graph_sizes(graph: Mapping[str, int]) -> Rows:
    """Table 2."""
    entities, relations, triplets = graph["entities"], graph["relations"], graph["triplets"]
    return [
        ("CKG", "Entities", "Relations", "Triplets"),
        ("ConceptNet", entities, relations, triplets or "-"),
        ("EA-CKG", entities, relations + len(EMOTIONS), triplets + graph["emotional_triplets"] or "-"),
    ]


def corpus_sizes(by_emotion: Mapping[str, int], tested: int, dropped: int) -> Rows:
    """Table 3."""
    return [
        ("Split", "Emotion", "Pairs"),
        *(("Training", emotion, by_emotion[emotion]) for emotion in EMOTIONS),
        ("Training", "total", sum(by_emotion.values())),
        ("Testing", "total", tested),
        ("Testing", "dropped, as they occur in training", dropped),
    ]


def automatic_metrics(reports: Mapping[str, Report]) -> Rows:
    """Table 6, and the left of Table 4."""

    def cell(report: Report, key: str) -> str:
        shown = report.shown(key, with_interval=key != "words")
        return f"{shown}, subword" if key == "ppl" and report.facts.get("ppl_unit") == "subword" else shown

    rows = [(name, *(cell(report, key) for key in COMPARED)) for name, report in reports.items()]
    return [("Model", *(METRICS[key][0] for key in COMPARED)), *rows]


def with_costs(reports: Mapping[str, Report]) -> Rows:
    """Table 4. Inference time is relative to the first model's."""
    unit = next(iter(reports.values())).values["inference_ms"]
    costs = [
        (f"{one.values['size'] / 1e6:.1f}M", f"{one.values['inference_ms'] / unit:.1f}x") for one in reports.values()
    ]
    return [(*row, *cost) for row, cost in zip(automatic_metrics(reports), [("Size", "IT"), *costs], strict=True)]


def case_study(messages: Sequence[str], replies: Mapping[str, Sequence[Pair]]) -> Rows:
    """Table 7. Each model's replies are in order of emotion, and then of message."""
    rows = [
        (name, pairs[at].emotion or "-", *(pair.response for pair in pairs[at : at + len(messages)]))
        for name, pairs in replies.items()
        for at in range(0, len(pairs), len(messages))
    ]
    return [("Model", "Emotion", *messages), *rows]


def sweep_points(sweeps: Mapping[str, Sweep]) -> Rows:
    rows = [(name, x, *(one.shown(key) for key in COMPARED)) for name, sweep in sweeps.items() for x, one in sweep]
    return [("Setting", "Value", *(METRICS[key][0] for key in COMPARED)), *rows]


def plot_sweeps(sweeps: Mapping[str, Sweep], folder: Path) -> None:
    """Figure 3: EA and CA against each setting, with their intervals."""
    from matplotlib.figure import Figure

    keys = [key for key in ("ea", "ca") if all(key in one.values for sweep in sweeps.values() for _, one in sweep)]
    figure = Figure((3.2 * len(sweeps), 2.2 * len(keys)), layout="constrained")
    for key, row in zip(keys, figure.subplots(len(keys), len(sweeps), sharey="row", squeeze=False), strict=True):
        for (name, sweep), axes in zip(sweeps.items(), row, strict=True):
            values = [x for x, _ in sweep]
            axes.plot(values, [report.values[key] for _, report in sweep], marker="o")
            axes.fill_between(values, *zip(*(report.intervals[key] for _, report in sweep), strict=True), alpha=0.2)
            axes.set(xlabel=name, ylabel=METRICS[key][0], xticks=values)
    for suffix in ("png", "pdf"):
        with replacing(folder / f"figure3.{suffix}") as draft:
            figure.savefig(draft, format=suffix, dpi=120)
