"""How a match went: its periods and ends, its breaks, and who left the pitch when.

Whoever knows one of these facts writes it here, and nobody guesses it again. Times are on the observations' clock,
which may start again with each period.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from interpolation.errors import InputError

TEAMS = ("home", "away")
KEEPER_NUMBER, FIRST_OUTFIELD, FIRST_SUBSTITUTE = 1, 2, 12  # the ordinals in names like home_7


@dataclass(frozen=True)
class Period:
    number: int
    start_s: float
    end_s: float  # of its last moment
    home_attacks: int  # 1 to the right, -1 to the left


@dataclass(frozen=True)
class SendingOff:
    """From this moment the team has one outfield player fewer. `player` says who, where players are named."""

    team: str
    period: int
    time_s: float
    player: str | None = None
    new_keeper: str | None = None  # if he kept goal: who takes over, at the cost of an outfield player

    def __post_init__(self) -> None:
        if self.team not in TEAMS or not np.isfinite(self.time_s):
            raise InputError(f"a sending-off needs home or away and a time, not {self.team!r} at {self.time_s}")

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "TEAM,PERIOD,SECONDS" or "TEAM,PERIOD,SECONDS,PLAYER"."""
        try:
            team, period, time_s, *player = (word.strip() for word in text.split(",", 3))
            return cls(team.lower(), int(period), float(time_s), *player)
        except ValueError as error:
            raise InputError(f"write a sending-off as team,period,seconds, like away,2,1234.5; got {text!r}") from error


@dataclass(frozen=True)
class Substitution:
    team: str
    period: int
    time_s: float
    player: str
    substitute: str


@dataclass(frozen=True)
class Course:
    periods: tuple[Period, ...] = ()
    breaks_s: tuple[float, ...] = ()  # a time within each break or jump; play is unbroken between them
    sendings_off: tuple[SendingOff, ...] = ()
    substitutions: tuple[Substitution, ...] = ()
    numbers: dict[str, int] = field(default_factory=dict)  # on the shirts, by `player`

    @property
    def home_attacks(self) -> dict[int, int]:
        """By period."""
        return {period.number: period.home_attacks for period in self.periods}

    @property
    def handovers(self) -> list[Substitution]:
        """In order, each time that one player takes another's slot: substitutions, and keepers sent off."""
        keepers = [
            Substitution(off.team, off.period, off.time_s, off.player, off.new_keeper)
            for off in self.sendings_off
            if off.player and off.new_keeper
        ]
        return sorted([*self.substitutions, *keepers], key=lambda change: (change.period, change.time_s))

    def stretch_at(self, times_s: np.ndarray) -> np.ndarray:
        """A number that rises at each break. Two moments of a period that share it are joined by unbroken play."""
        return np.searchsorted(sorted(self.breaks_s), times_s, "right")
