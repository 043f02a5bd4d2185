"""`kindword experiment`: train and measure each model that is not yet done, and write the paper's tables."""

import json
import logging
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from kindword.corpus import Pair, read_corpus
from kindword.evaluation import paper_tables
from kindword.evaluation.formats import write_table
from kindword.evaluation.report import Report, Yardsticks
from kindword.evaluation.sheets import Sheet
from kindword.files import key_of, write_whole
from kindword.inference.cache import prepared
from kindword.labels import EMOTIONS
from kindword.run_settings import Ablation, Model, Training
from kindword.tables import csv_text
from kindword.training.devices import first_process_first, rank
from kindword.training.experiment_file import Entry, Experiment
from kindword.training.measuring import AS_IN_THE_PAPER, measure, pairs_to_test
from kindword.training.pipeline import STAGES, train
from kindword.training.run import Run
from kindword.training.stages import Stages
from kindword.training.systems import System

log = logging.getLogger(__name__)

SEED = 0  # of the test sample, its target emotions and the sampling, which every model shares


@dataclass(frozen=True)
class Result:
    report: Report
    replies: list[Pair]
    cases: list[Pair]


class Laboratory:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self.out = experiment, experiment.out
        self._test = read_corpus(experiment.test, experiment.columns, "test")
        self._stages = Stages(experiment.sources, self.out / STAGES)
        self._yardsticks = Yardsticks(self._stages.conceptnet, experiment.judge_data)
        self._entries = [
            *experiment.models.values(),
            *(one for sweep in experiment.sweeps.values() for _, one in sweep),
        ]
        for entry in self._entries:
            self._stages.check(entry.settings)

    def run(self) -> None:
        for number, entry in enumerate(self._entries, 1):
            settings = _as_trained(entry.settings)
            log.info("Model %d of %d: %s", number, len(self._entries), self._folder(settings).name)
            train(self._stages, settings, self._folder(settings), resume=True)
            with first_process_first():
                if rank() == 0:
                    self._result(entry)
        if rank() == 0:
            self._write_tables()

    @cached_property
    def _tested(self) -> tuple[list[Pair], int]:
        # Every run has the same corpus, so any of them knows which pairs were seen.
        folder = self._folder(_as_trained(self._entries[0].settings))
        return pairs_to_test(self._test, folder, self._experiment.limit, SEED)

    def _folder(self, settings: Training) -> Path:
        """Named by all that decides its weights, so that a changed setting never finds a stale run."""
        name = "-".join([settings.model, *settings.without])
        return self.out / "runs" / f"{name}-{key_of(asdict(settings), self._stages.digests)}"

    def _result(self, entry: Entry) -> Result:
        folder, pairs = self._folder(_as_trained(entry.settings)), self._tested[0]
        gamma = 0.0 if Ablation.CATD in entry.settings.without else entry.gamma
        emotions = EMOTIONS if entry.settings.model.takes_an_emotion else [None]
        cases = [Pair(message, "", emotion) for emotion in emotions for message in self._experiment.cases]

        def build(draft: Path) -> None:
            system = System(folder)
            measured = measure(system, pairs, self._yardsticks, gamma, SEED)
            result = Result(*measured, system.replies(cases, replace(AS_IN_THE_PAPER, gamma=gamma), SEED))
            (draft / "result.json").write_text(json.dumps(asdict(result)))

        key = key_of(gamma, list(map(asdict, [*pairs, *cases])), self._experiment.judge_data)
        stored = prepared(f"{folder.name}-{key}", build, self.out / "results") / "result.json"
        return TypeAdapter(Result).validate_python(json.loads(stored.read_bytes()))

    def _write_tables(self) -> None:
        models, folder = self._experiment.models, self.out / "tables"
        results = {name: self._result(entry) for name, entry in models.items()}
        whole = [name for name, entry in models.items() if not entry.settings.without]
        care = [name for name, entry in models.items() if entry.settings.model == Model.CARE]
        reference = next((name for name in care if name in whole), next(iter(models)))
        outcome = Run.load(self._folder(_as_trained(models[reference].settings))).outcome
        assert outcome
        tables = {
            "table2": paper_tables.graph_sizes(outcome.graph),
            "table3": paper_tables.corpus_sizes(outcome.pairs, len(self._tested[0]), self._tested[1]),
            "table4": paper_tables.with_costs({name: results[name].report for name in whole or models}),
            "table6": paper_tables.automatic_metrics({name: results[name].report for name in care}),
            "table7": paper_tables.case_study(self._experiment.cases, {name: results[name].cases for name in whole}),
        }
        sweeps = {
            setting: [(value, self._result(entry).report) for value, entry in sweep]
            for setting, sweep in self._experiment.sweeps.items()
        }
        if sweeps:
            tables["figure3"] = paper_tables.sweep_points(sweeps)
            paper_tables.plot_sweeps(sweeps, folder)
        for name, rows in tables.items():
            write_table(rows, folder, name)
        write_whole(folder / "metrics.json", json.dumps({name: one.report.to_dict() for name, one in results.items()}))

        rated = self._experiment.ratings.models or whole or list(models)
        sheet = Sheet({name: results[name].replies[: self._experiment.ratings.messages] for name in rated})
        self._write_ratings(sheet, reference if reference in rated else rated[0], folder)

    def _write_ratings(self, sheet: Sheet, reference: str, tables: Path) -> None:
        folder = self.out / "ratings"
        write_whole(folder / "sheet.csv", csv_text(sheet.rows()))
        if files := sorted(folder.glob("rated*.?sv")):
            ratings = sheet.read(files)
            write_table(sheet.means(ratings), tables, "table5")
            write_table(sheet.significance(ratings, reference), tables, "table5-tests")
        else:
            log.info(
                "For Table 5, have each rater save %s as rated-NAME.csv, then run this again.", folder / "sheet.csv"
            )


def _as_trained(settings: Training) -> Training:
    """CATD plays no part in training, so going without it needs no run of its own."""
    return replace(settings, without=tuple(sorted(set(settings.without) - {Ablation.CATD})))
