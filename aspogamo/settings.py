"""The user's settings. `configs/default.toml` holds the defaults and explains each."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError, model_validator

from aspogamo.errors import InputError
from aspogamo.files import file_errors
from aspogamo.football.speed_bands import SpeedBands

CONFIGS = Path(__file__).with_name("configs")
HIGHEST_RATE_HZ = 120  # no broadcast is faster, and a slip of the finger should not fill the disk
FASTEST_KM_H = 40  # no footballer has been timed at this
LAWFUL_LENGTHS_M, LAWFUL_WIDTHS_M = (90, 120), (45, 90)  # Law 1


def _seconds(time: Any) -> Any:
    if not isinstance(time, str):
        return time
    if not re.fullmatch(r"\d+(:[0-5]?\d){0,2}(\.\d+)?", time.strip()):
        raise ValueError("give seconds, MM:SS or H:MM:SS")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))


def _pitch_size(size: Any) -> tuple[float, float]:
    try:
        length, width = map(float, size.lower().split("x") if isinstance(size, str) else size)
    except (TypeError, ValueError):
        raise ValueError("give length and width in metres, such as 105x68") from None
    if not (LAWFUL_LENGTHS_M[0] <= length <= LAWFUL_LENGTHS_M[1] and LAWFUL_WIDTHS_M[0] <= width <= LAWFUL_WIDTHS_M[1]):
        raise ValueError("a pitch is {} to {} m long and {} to {} m wide".format(*LAWFUL_LENGTHS_M, *LAWFUL_WIDTHS_M))
    return length, width


def _team_period_time(sending_off: Any) -> Any:
    if not isinstance(sending_off, str):
        return sending_off
    match [part.strip() for part in sending_off.lower().split(",")]:
        case [team, time]:
            return team, None, time
        case [team, period, time]:
            return team, period, time
    raise ValueError("give the team and the time, such as away,63:10, or the team, the period and the time")


def _path_text(path: Any) -> Any:
    return str(path) if isinstance(path, Path) else path


Seconds = Annotated[float, BeforeValidator(_seconds), Field(ge=0)]
Rate = Annotated[float, Field(gt=0, le=HIGHEST_RATE_HZ)]
Speed = Annotated[float, Field(gt=0, le=FASTEST_KM_H)]
SendingOff = Annotated[tuple[Literal["home", "away"], PositiveInt | None, Seconds], BeforeValidator(_team_period_time)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    replays: bool
    joined: bool = False
    true_fps: Annotated[float, Field(ge=1, le=1000)] | None = None
    analysis_rate_hz: Annotated[Rate, Field(ge=2)]  # slower, and a sprinter cannot be followed from frame to frame
    rate_hz: Rate | None = None
    method: Literal["best", "paper"]
    start: Seconds | None = None
    end: Seconds | None = None
    kick_offs: tuple[Seconds, ...]
    period_ends: tuple[Seconds, ...] = ()
    pitch: Annotated[tuple[float, float], BeforeValidator(_pitch_size)] | None = None
    home_name: Annotated[str, Field(min_length=1)]
    away_name: Annotated[str, Field(min_length=1)]
    home_colour: str | None = None
    line_up: Annotated[str, BeforeValidator(_path_text)] | None = None
    sendings_off: tuple[SendingOff, ...]
    jog_km_h: Speed = SpeedBands.jog_km_h
    run_km_h: Speed = SpeedBands.run_km_h
    fast_km_h: Speed = SpeedBands.fast_km_h
    sprint_km_h: Speed = SpeedBands.sprint_km_h
    workers: Annotated[int, Field(ge=0)]
    scheduler: str | None = None

    @model_validator(mode="after")
    def _times_are_in_order(self) -> Self:
        if self.end is not None and self.end <= (self.start or 0):
            raise ValueError("end must come after start")
        if list(self.kick_offs) != sorted(set(self.kick_offs)):
            raise ValueError("each kick-off must come after the one before")
        if self.kick_offs and self.period_ends and min(self.period_ends) <= self.kick_offs[0]:
            raise ValueError("a period's end must come after its kick-off")
        return self

    def in_true_seconds(self, speed: float) -> Self:
        """The user reads times off a player. `speed` is that at which the file plays."""
        return self.model_copy(
            update={
                "start": self.start and self.start * speed,
                "end": self.end and self.end * speed,
                "kick_offs": tuple(time_s * speed for time_s in self.kick_offs),
                "period_ends": tuple(time_s * speed for time_s in self.period_ends),
                "sendings_off": tuple((team, period, time_s * speed) for team, period, time_s in self.sendings_off),
            }
        )

    @model_validator(mode="after")
    def _speeds_are_in_order(self) -> Self:
        for slower, faster in (("jog_km_h", "run_km_h"), ("fast_km_h", "sprint_km_h")):
            if getattr(self, slower) >= getattr(self, faster):
                raise ValueError(
                    f"{faster} ({getattr(self, faster):g}) must be above {slower} ({getattr(self, slower):g})"
                )
        return self

    @property
    def speed_bands(self) -> SpeedBands:
        return SpeedBands(self.jog_km_h, self.run_km_h, self.fast_km_h, self.sprint_km_h)

    @property
    def team_names(self) -> dict[str, str]:
        return {"home": self.home_name, "away": self.away_name}


def load_settings(config: Path | str | None = None, **options: Any) -> Settings:
    """The defaults, then a TOML file or a preset by name, then those options that are not None."""
    values = _read(CONFIGS / "default.toml")
    if config is not None:
        values |= _read(_config_path(str(config)))
    values |= {name: value for name, value in options.items() if value is not None}
    for name in sorted(values.keys() - Settings.model_fields.keys()):
        similar = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
        raise InputError(f"There is no setting called {name!r}" + (f": did you mean {similar[0]}?" if similar else ""))
    try:
        return Settings(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        what = f"setting {fault['loc'][0]} = {fault['input']!r}" if fault["loc"] else "settings"
        raise InputError(f"Bad {what}: {fault['msg'].removeprefix('Value error, ')}") from error


def _config_path(config: str) -> Path:
    presets = {path.stem: path for path in sorted(CONFIGS.glob("*.toml"))}
    if Path(config).is_file():
        return Path(config)
    if config not in presets:
        raise InputError(f"{config} is neither a settings file nor a preset ({', '.join(presets)})")
    return presets[config]


def _read(path: Path) -> dict[str, Any]:
    try:
        with file_errors("read", path):
            return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not a TOML file in UTF-8: {error}") from error
