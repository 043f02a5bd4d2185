"""What a researcher may choose. This imports nothing heavy, so that `--help` can show the defaults."""

import math
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from kindword.errors import InputError

LEAST_PAIRS = 20
LABEL_SMOOTHING = 0.1


class Backbone(StrEnum):
    PAPER = "paper"
    PRETRAINED = "pretrained"


class Model(StrEnum):
    CARE = "care"
    SEQ2SEQ = "seq2seq"
    TRANSFORMER = "transformer"
    CCM = "ccm"
    CONCEPTFLOW = "conceptflow"
    ECM = "ecm"
    EMODS = "emods"
    CTRL = "ctrl"

    @property
    def takes_an_emotion(self) -> bool:
        return self in (Model.CARE, Model.ECM, Model.EMODS, Model.CTRL)


class Ablation(StrEnum):
    """The rows of the paper's Table 6."""

    ET_EL = "et+el"
    TRANSE = "transe"
    EAGA = "eaga"
    DLS = "dls"
    DLS_LS = "dls+ls"
    CATD = "catd"


@dataclass(frozen=True)
class Fields:
    """A corpus's names for things."""

    message: str = "message"
    response: str = "response"
    emotion: str | None = None  # "emotion", if there is one
    listener: str | None = None  # in conversations, the one speaker whose turns are responses


@dataclass(frozen=True)
class Sources:
    corpus: tuple[Path, ...]
    fields: Fields = Fields()
    conceptnet: Path | None = None
    vad: Path | None = None
    glove: Path | None = None
    lexicon: Path | None = None


@dataclass(frozen=True)
class Training:
    model: Model = Model.CARE
    backbone: Backbone = Backbone.PAPER
    without: tuple[Ablation, ...] = ()
    base: str = "360m"  # the pretrained backbone: 360m, 135m or a folder
    steps: int | None = None  # None suits it to the corpus
    rate: float | None = None  # the peak; None is the backbone's own
    batch: int = 64
    words: int = 30_000
    concepts: int = 40  # m of equation 3, of which a quarter are emotional
    smoothing: float = 0.08  # the latent concepts' total in DLS
    graph_epochs: int = 30
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in {"steps": 1, "batch": 1, "words": 10, "concepts": 1, "graph_epochs": 1, "seed": 0}.items():
            if (value := getattr(self, name)) is not None and not least <= value < 2**31:
                raise InputError(f"{name} must be from {least} to {2**31 - 1:,}, not {value}.")
        if self.rate is not None and not (math.isfinite(self.rate) and self.rate > 0):
            raise InputError(f"rate must be more than 0, not {self.rate}.")
        if not 0 <= self.smoothing <= LABEL_SMOOTHING:
            raise InputError(f"smoothing must be from 0 to {LABEL_SMOOTHING}, not {self.smoothing}.")
        if self.without and self.model != Model.CARE:
            raise InputError(f"Only CARE has parts to go without, and this model is {self.model}.")
        if self.backbone == Backbone.PRETRAINED and self.model not in (Model.CARE, Model.CTRL):
            raise InputError(f"{self.model} has only the paper backbone.")

    @property
    def pretrained(self) -> bool:
        return self.backbone == Backbone.PRETRAINED or self.model == Model.CTRL

    @property
    def walks_the_graph(self) -> bool:
        return self.model in (Model.CCM, Model.CONCEPTFLOW) or Ablation.TRANSE in self.without

    @property
    def can_reply(self) -> bool:
        """The rest are for measuring only, and are never exported."""
        return self.model == Model.CARE and not self.walks_the_graph
