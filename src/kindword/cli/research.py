"""`kindword train`, `eval` and `experiment`."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kindword.cli.display import say
from kindword.errors import InputError, SetupError
from kindword.run_settings import Ablation, Backbone, Fields, Model, Sources, Training
from kindword.settings import Sampling

if TYPE_CHECKING:
    from kindword.evaluation.report import Report

TRAINING_PACKAGES = ("torch", "transformers", "sklearn", "matplotlib")

Message = Annotated[str, Option(metavar="COL", help="The messages' column.")]
Response = Annotated[str, Option(metavar="COL", help="The responses' column.")]
Emotion = Annotated[
    str | None, Option(metavar="COL", help="The responses' emotions. Default: emotion, if it is there.")
]
Listener = Annotated[str | None, Option(metavar="SPEAKER", help="In conversations, use only this speaker's replies.")]
ConceptNet = Annotated[Path | None, Option(metavar="FILE", help="ConceptNet's dump, or relation, head, tail, weight.")]


def train(
    corpus: Annotated[list[Path], Argument(help="CSV, TSV or JSON Lines files, or folders with a train file.")],
    out: Annotated[Path, Option(metavar="DIR", help="The run's folder.")],
    backbone: Backbone = Training.backbone,
    conceptnet: ConceptNet = None,
    steps: Annotated[int | None, Option(help="Default: to suit the corpus.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from where this run stopped.")] = False,
    model: Annotated[Model, Option(help="CARE, or a baseline of Table 4.")] = Training.model,
    without: Annotated[list[Ablation] | None, Option(help="An ablation of Table 6. Repeatable.")] = None,
    vad: Annotated[Path | None, Option(metavar="FILE", help="NRC-VAD, for emotional intensity.")] = None,
    glove: Annotated[Path | None, Option(metavar="FILE", help="Word vectors to start from.")] = None,
    lexicon: Annotated[Path | None, Option(metavar="FILE", help="Emotion words, for ecm, emods and et+el.")] = None,
    base: Annotated[str, Option(help="The pretrained backbone: 360m, 135m or a folder.")] = Training.base,
    rate: Annotated[float | None, Option(help="The peak learning rate. Default: to suit the steps.")] = None,
    batch: Annotated[int, Option(help="Pairs in a step, on the paper backbone.")] = Training.batch,
    words: Annotated[int, Option(help="The paper backbone's vocabulary.")] = Training.words,
    concepts: Annotated[int, Option(help="Latent concepts for each response.")] = Training.concepts,
    smoothing: Annotated[float, Option(help="The latent concepts' total in DLS.")] = Training.smoothing,
    graph_epochs: Annotated[int, Option(help="TransE's epochs.")] = Training.graph_epochs,
    seed: int = Training.seed,
    message: Message = Fields.message,
    response: Response = Fields.response,
    emotion: Emotion = None,
    listener: Listener = None,
) -> None:
    """Train CARE, or one of its baselines, on your own corpus."""
    settings = Training(
        model, backbone, tuple(sorted(set(without or ()))), base, steps, rate, batch, words, concepts, smoothing,
        graph_epochs, seed,
    )  # fmt: skip
    sources = Sources(tuple(corpus), Fields(message, response, emotion, listener), conceptnet, vad, glove, lexicon)
    with _researching():
        from kindword.training import devices, pipeline
        from kindword.training.stages import Stages

        with devices.with_the_other_processes():
            pipeline.train(Stages(sources, out / pipeline.STAGES), settings, out, resume)
            if devices.rank() == 0:
                say(f"Trained {out}. Measure it with: kindword eval {out} --test CORPUS")


def evaluate(
    run: Annotated[Path | None, Argument(metavar="DIR", help="A run's folder.", show_default=False)] = None,
    test: Annotated[list[Path] | None, Option(metavar="CORPUS", help="The test pairs. Repeatable.")] = None,
    replies: Annotated[Path | None, Option(metavar="FILE", help="Score another system's replies instead.")] = None,
    conceptnet: ConceptNet = None,
    judge_data: Annotated[Path | None, Option(metavar="DIR", help="GoEmotions, for the independent judge.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    limit: Annotated[int | None, Option(min=1, help="Test on a random sample of this many pairs.")] = None,
    gamma: Annotated[float, Option(help="CATD's pull towards the latent concepts.")] = 1.0,
    seed: Annotated[int, Option(min=0)] = 0,
    message: Message = Fields.message,
    response: Response = Fields.response,
    emotion: Emotion = None,
    listener: Listener = None,
) -> None:
    """Measure a run, or a file of any system's replies, by the paper's metrics."""
    if (bool(run), bool(test)) != (not replies, not replies):
        raise InputError("Give either a run's folder and --test CORPUS, or --replies FILE.")
    fields, gamma = Fields(message, response, emotion, listener), Sampling(gamma).gamma
    with _researching():
        from kindword.concepts.conceptnet import read_conceptnet
        from kindword.corpus import read_corpus
        from kindword.evaluation.report import Yardsticks

        pairs = read_corpus([replies] if replies else test or [], fields, "test")
        yardsticks = Yardsticks(read_conceptnet(conceptnet) if conceptnet else (), judge_data)
        if run:
            from kindword.training.measuring import measure, pairs_to_test
            from kindword.training.systems import System

            system = System(run)
            pairs, dropped = pairs_to_test(pairs, run if system.run else None, limit, seed)
            report = measure(system, pairs, yardsticks, gamma, seed)[0]
            report.facts["dropped"] = dropped
        else:
            report = yardsticks.report(pairs)
            report.left_out |= dict.fromkeys(("ppl", "size", "inference_ms"), "it needs the model itself")
    print(json.dumps(report.to_dict())) if as_json else _show(report)


def experiment(config: Annotated[Path, Argument(help="A TOML list of models and sweeps.")]) -> None:
    """Train and measure a list of models, resumably, and write the paper's tables."""
    with _researching():
        from kindword.training import devices
        from kindword.training.experiment import Laboratory
        from kindword.training.experiment_file import read_experiment

        with devices.with_the_other_processes():
            laboratory = Laboratory(read_experiment(config))
            laboratory.run()
            if devices.rank() == 0:
                say(f"The tables are in {laboratory.out / 'tables'}.")


@contextmanager
def _researching() -> Iterator[None]:
    """Progress goes to standard error, from the first process only; a missing extra gets a plain message."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kindword").setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        yield
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in TRAINING_PACKAGES:
            raise
        raise SetupError(f'This needs {error.name}, from the train extra: pip install "kindword[train]"') from error


def _show(report: "Report") -> None:
    from kindword.evaluation.report import METRICS

    for key, (name, _) in METRICS.items():
        if key in report.left_out:
            say(f"{name}: left out, since {report.left_out[key]}.")
        elif key in report.values:
            say(f"{name}: {report.shown(key)}" + (f", by {report.facts['ppl_unit']}" if key == "ppl" else ""))
    say(f"\n{report.facts['pairs']:,} pairs; brackets hold 95% bootstrap intervals.")
    if dropped := report.facts.get("dropped"):
        say(f"{dropped:,} test pairs were dropped, since they also occur in training.")
