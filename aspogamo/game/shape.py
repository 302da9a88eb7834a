"""Each team's shape with and without the ball, and how sure that is.

A measure is taken from the outfield players who were seen lately, so a mere guess never sets it. Its error comes from
drawing everyone, the guesses included, from their error circles.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from aspogamo.game.scene import lengths
from aspogamo.game.signals import last_true, next_true
from aspogamo.game.zones import ZONES, third_of
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS
from interpolation.match import RADIUS_PER_SIGMA

MEASURES = ("line_height_m", "length_m", "width_m", "compactness_m")
ERRORS = tuple(f"{measure[:-2]}_error_m" for measure in MEASURES)
PHASES = ("in_possession", "out_of_possession")
RATE_HZ = 1.0
KNOWN_WITHIN_S = 45.0  # of a sighting
FEWEST_KNOWN = 7
DRAWS = 40
LASTING_S = 20.0  # for how long a hidden player's error stays much the same
SHARED = 0.5  # of its variance, with his team-mates
ERROR_SCALES = np.array([1, 1, 1.6, 1.3])  # hidden players stand wider than their circles say
LEAST_ERROR_M = 0.5  # the camera's, which no number of frames averages away


def team_shapes(run: Run, period: int | None = None) -> pd.DataFrame:
    """A row for each team, phase and `zone` of the ball (`all`, or a third of the pitch) that was seen in play.

    Each measure is a mean over `seconds`, and its error is meant to hold the true mean nine times in ten.
    """
    return Shapes(run).of_teams(period)


def mean_places(run: Run, period: int | None = None) -> pd.DataFrame:
    """Where each player stood on average in each phase, attacking to the right, while his place was known."""
    return Shapes(run).mean_places(period)


class Shapes:
    """What those two need of a run, worked out once for any number of periods."""

    def __init__(self, run: Run) -> None:
        self._positions, self._pitch = Positions.of(run, RATE_HZ), run.pitch
        self._play, self._is_known = self._positions.play(run), _is_known(self._positions)

    @cached_property
    def _measured(self) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
        return {team: _measured(self._positions, self._is_known, team, self._pitch.length_m) for team in TEAMS}

    def _phases(self, period: int | None) -> Iterator[tuple[str, str, np.ndarray]]:
        """Each team and phase, with its times."""
        is_counted = (self._play["in_play"] == 1).to_numpy() & ((self._positions.periods == period) | (period is None))
        for team, opponent in (TEAMS, TEAMS[::-1]):
            for phase, owner in zip(PHASES, (team, opponent), strict=True):
                yield team, phase, is_counted & (self._play["possession"] == owner).to_numpy()

    def of_teams(self, period: int | None) -> pd.DataFrame:
        positions, rows = self._positions, []
        for team, phase, is_counted in self._phases(period):
            thirds = third_of(positions.attacks(team) * positions.places_m[:, BALL, 0], self._pitch)
            zones = {"all": True} | {zone: thirds == third for third, zone in enumerate(ZONES)}
            for zone, is_in_zone in zones.items() if is_counted.any() else ():
                values, draws, known = self._measured[team]
                chosen = is_counted & is_in_zone & (known >= FEWEST_KNOWN)
                if chosen.any():
                    means = values[chosen].mean(axis=0)
                    misses = np.quantile(np.abs(draws[:, chosen].mean(axis=1) - means), 0.9, axis=0)
                    errors = np.hypot(ERROR_SCALES * misses, LEAST_ERROR_M)
                    seconds = positions.durations_s[chosen].sum()
                    rows.append((team, phase, zone, seconds, known[chosen].mean(), *means, *errors))
        return pd.DataFrame(rows, columns=["team", "phase", "zone", "seconds", "players_known", *MEASURES, *ERRORS])

    def mean_places(self, period: int | None) -> pd.DataFrame:
        positions, rows = self._positions, []
        for team, phase, is_counted in self._phases(period):
            places_m = positions.places_m * positions.attacks(team)[:, None, None]
            for column in positions.columns_of(team):
                if (chosen := is_counted & self._is_known[:, column]).any():
                    who = team, phase, positions.players["player"][column]
                    rows.append((*who, positions.durations_s[chosen].sum(), *places_m[chosen, column].mean(axis=0)))
        return pd.DataFrame(rows, columns=["team", "phase", "player", "seconds", "x", "y"])


def _is_known(positions: Positions) -> np.ndarray:
    """Whether each player was seen lately, or soon will be, with no break between."""
    stretches, columns = np.cumsum(np.r_[0, ~positions.runs_on[:-1]]), np.arange(positions.visible.shape[1])
    is_known = np.zeros_like(positions.visible)
    for sighting in (last_true(positions.visible), next_true(positions.visible)):
        is_soon = np.abs(positions.clock_s[sighting] - positions.clock_s[:, None]) <= KNOWN_WITHIN_S
        is_known |= positions.visible[sighting, columns] & is_soon & (stretches[sighting] == stretches[:, None])
    return is_known & positions.present


def _measured(
    positions: Positions, is_known: np.ndarray, team: str, pitch_length_m: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (times, measures) values, the same for each draw, and how many players are known at each time."""
    columns, random = positions.columns_of(team, "player"), np.random.default_rng(0)
    places_m = positions.places_m[:, columns] * positions.attacks(team)[:, None, None] + (pitch_length_m / 2, 0)
    is_known, is_present = is_known[:, columns], positions.present[:, columns]
    sigmas_m = positions.errors_m[:, columns, None] / RADIUS_PER_SIGMA
    blocks = ((positions.clock_s - positions.clock_s[0]) // LASTING_S).astype(int)
    draws = []
    for _ in range(DRAWS):
        own, shared = (random.normal(size=(blocks[-1] + 1, count, 2)) for count in (len(columns), 1))
        noise = np.sqrt(1 - SHARED) * own + np.sqrt(SHARED) * shared
        draws.append(_measures(places_m + sigmas_m * noise[blocks], is_present).astype(np.float32))
    return _measures(places_m, is_known), np.array(draws), is_known.sum(axis=1)


def _measures(places_m: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """x is from the team's own goal line."""
    where, count = counted[..., None], np.maximum(counted.sum(axis=1), 1)
    least, most = places_m.min(axis=1, where=where, initial=1e3), places_m.max(axis=1, where=where, initial=-1e3)
    centre_m = places_m.sum(axis=1, where=where) / count[:, None]
    return np.c_[least[:, 0], most - least, lengths(places_m - centre_m[:, None]).sum(axis=1, where=counted) / count]
