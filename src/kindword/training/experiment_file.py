"""An experiment's TOML file: its data, and a list of models and sweeps."""

import re
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, ValidationInfo

from kindword.errors import InputError
from kindword.run_settings import Fields, Sources, Training
from kindword.settings import Sampling
from kindword.tables import as_text, open_bytes


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context or "") / path.expanduser()


File = Annotated[Path, AfterValidator(_beside_the_file)]


class Entry(NamedTuple):
    """One model to train and measure."""

    settings: Training
    gamma: float


class Sweep(BaseModel):
    model_config = ConfigDict(extra="allow")  # any other settings for its runs
    setting: str
    values: list[int | float] = Field(min_length=1)


class Named(BaseModel):
    model_config = ConfigDict(extra="allow")  # its settings
    name: str


class Ratings(BaseModel):
    model_config = ConfigDict(extra="forbid")
    models: list[str] | None = None  # None is all of Table 4
    messages: int = Field(default=200, ge=1)


class Experiment(BaseModel):
    model_config = ConfigDict(extra="forbid")
    out: File
    train: list[File] = Field(min_length=1)
    test: list[File] = Field(min_length=1)
    conceptnet: File | None = None
    vad: File | None = None
    glove: File | None = None
    lexicon: File | None = None
    judge_data: File | None = None
    columns: Fields = Fields()
    limit: int | None = Field(None, ge=1)
    cases: list[str] = Field(["Why do you avoid starbucks?"], min_length=1)
    defaults: dict[str, Any] = {}
    model: list[Named] = Field(min_length=1)
    sweep: list[Sweep] = []
    ratings: Ratings = Ratings()

    @property
    def sources(self) -> Sources:
        return Sources(tuple(self.train), self.columns, self.conceptnet, self.vad, self.glove, self.lexicon)

    @property
    def models(self) -> dict[str, Entry]:
        return {one.name: self._entry(one.model_extra or {}) for one in self.model}

    @property
    def sweeps(self) -> dict[str, list[tuple[float, Entry]]]:
        return {
            one.setting: [(x, self._entry({**(one.model_extra or {}), one.setting: x})) for x in one.values]
            for one in self.sweep
        }

    def _entry(self, own: dict[str, Any]) -> Entry:
        chosen = self.defaults | own
        known = ["gamma", *(field.name for field in fields(Training))]
        if unknown := sorted(set(chosen) - set(known)):
            raise InputError(f"There is no setting {unknown[0]!r}: choose from {', '.join(known)}.")
        gamma = Sampling(TypeAdapter(float).validate_python(chosen.pop("gamma", 1.0))).gamma
        return Entry(TypeAdapter(Training).validate_python(chosen), gamma)


def read_experiment(file: Path) -> Experiment:
    """Every model's settings are checked now, and not hours in."""
    with open_bytes(file) as stream, as_text(stream, file.name) as text:
        content = text.read()
    try:
        experiment = Experiment.model_validate(tomllib.loads(content), context=file.parent)
        if len(experiment.models) < len(experiment.model) or len(experiment.sweeps) < len(experiment.sweep):
            raise InputError("Each model needs its own name, and each sweep its own setting.")
        if unknown := sorted(set(experiment.ratings.models or ()) - set(experiment.models)):
            raise InputError(f"The ratings name {unknown[0]!r}, which is not one of the models.")
    except ValidationError as error:
        first = error.errors()[0]
        cause = re.sub("^Value error, ", "", first["msg"]).rstrip(".")
        raise InputError(f"{file}: {'.'.join(map(str, first['loc'])) or 'a model'}: {cause}.") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{file}: {error}") from None
    return experiment
