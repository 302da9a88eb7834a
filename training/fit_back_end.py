#!/usr/bin/env python3
"""Fit both back-end methods to tracking data with identities, and write `interpolation/parameters/`.

Each file is Parquet, with columns period, time_s, team, player, role, x and y in metres. It may hold everyone, or
only the players on camera. Names that start with `track_` are unidentified people, and are left out.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import asdict, astuple, replace
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.tsa.arima.model import ARIMA

from interpolation import parameters
from interpolation.best.estimate import Estimate
from interpolation.best.grid import Grid
from interpolation.best.method import estimate_identified
from interpolation.best.model import Model
from interpolation.best.motion import SoloMotion
from interpolation.best.shape import FORMATION_M
from interpolation.best.smoother import AxisFilter, JointMotion, Layout, Sharing, layout_of
from interpolation.course import Course
from interpolation.inputs import even_times, tidy_observations, tidy_views
from interpolation.match import NOBODY, STANDARD_PITCH_M, Group, Stretch
from interpolation.paper.forecast import Armax
from interpolation.stretches import periods_in, split_match

FROZEN_M = 0.01  # a player whose position varies less than this is a fault in the data
JUMP_SLACK_M, TOP_SPEED_M_S = 2.0, 8.5
RUN_GAP_S = 0.5  # a longer gap between sightings starts a new run
AR_ORDER, MA_ORDER, BALL_LAGS = 3, 1, 4
ONE_STEP_REACH = 2.0  # the paper leaves s open. At the RMS step itself, a sprinter is handed to a hidden team-mate.
ROUNDS = 3  # of estimating the hidden players, then refitting
SCORING_STEPS = 2  # of Fisher's method, each round
WEIGHT_SPREAD = 0.05  # prior of each weight about its start, in half-pitches
LOG_SPREAD = 1.0  # damping of a scoring step: no parameter moves by much more than a factor e
NUDGE = 1e-2  # of a parameter's logarithm, for derivatives
DRIFT_S = 90.0  # not fitted: left free, the drift becomes a random walk that hides the pull of the ball
UNINFORMATIVE_M2 = 1e6
MAX_SURPRISE = 5.0  # standard deviations: larger innovations are wrong identities in the data

OUTFIELD_START = JointMotion(DRIFT_S, 5.0, 3.0, Sharing(8, 2, 2, 4, 12), Sharing(15, 2, 4, 15, 15), 12.0, 80.0)
KEEPER_START = JointMotion(DRIFT_S, 4.0, 2.0, Sharing(0, 0, 0, 0, 4), Sharing(0, 0, 0, 0, 6), 12.0, 200.0)
SOLO_START = SoloMotion(DRIFT_S, 4.0, 3.0, 10.0, 15.0)

Sample = tuple[Grid, Group]


def read_tracking(path: Path) -> pd.DataFrame:
    rows = pd.read_parquet(path)
    players = rows.groupby(["period", "team", "player"])
    sound = (players.x.transform("std") > FROZEN_M) & ~rows.player.str.startswith("track_")
    return pd.concat(_without_jumps(own) for _, own in rows[sound].groupby(["period", "team", "player"]))


def _without_jumps(own: pd.DataFrame) -> pd.DataFrame:
    """Where one player leaps further than anyone can run, the shorter of the two runs is somebody else's."""
    while own.team.iloc[0] != "ball":
        gap_s = own.time_s.diff()
        leaps = np.hypot(own.x.diff(), own.y.diff()) > JUMP_SLACK_M + TOP_SPEED_M_S * gap_s
        if not leaps.any():
            break
        run = ((gap_s > RUN_GAP_S) | leaps).cumsum()
        sizes, after = run.value_counts(), run[leaps].to_numpy()
        own = own[~run.isin(after - (sizes[after - 1].to_numpy() < sizes[after].to_numpy()))]
    return own


def read_stretches(path: Path) -> Iterator[Stretch]:
    rows = tidy_observations(read_tracking(path))
    for part in split_match(rows, tidy_views(None), even_times(rows, 1), STANDARD_PITCH_M, Course(periods_in(rows))):
        yield part.stretch


def fit_armax(samples: list[Sample], axis: int) -> Armax:
    """One model of every trajectory, appended together. Lagged positions enter as regressors, beside the ball."""
    blocks = []
    for grid, group in samples:
        attack = grid.play.attack[group.teams]
        x = grid.measurements(group.sightings, grid.rows_of_slots(group))[0][..., axis] * attack
        ball = grid.play.ball[:, axis, None] * attack
        lags = [np.roll(x, lag, 0) for lag in range(AR_ORDER + 1)] + [
            np.roll(ball, lag, 0) for lag in range(BALL_LAGS + 1)
        ]
        blocks.append(np.transpose(lags)[:, max(AR_ORDER, BALL_LAGS) :].reshape(-1, len(lags)))
    table = np.concatenate(blocks)
    table = table[np.isfinite(table).all(axis=1)]
    model = ARIMA(table[:, 0], exog=table[:, 1:], order=(0, 0, MA_ORDER), trend="c")
    fitted = model.fit(method="hannan_rissanen", gls=True, return_params=True)
    constant, ar, ball, ma, noise_m2 = np.split(fitted, np.cumsum([1, AR_ORDER, BALL_LAGS + 1, MA_ORDER]))
    one_step_m2 = ONE_STEP_REACH**2 * np.mean((table[:, 0] - table[:, 1]) ** 2)
    return Armax(constant[0], list(ar), list(ball), list(ma), noise_m2[0], one_step_m2)


def fit_model(samples: list[Sample], start: JointMotion, advance: float, follow: float) -> Model:
    """Alternate between estimating the hidden players and maximising the likelihood, from a rule of thumb."""
    first_weights = tuple(_rule_of_thumb(samples[0][0], axis, advance, follow) for axis in (0, 1))
    model = Model(first_weights, (start, start), (SOLO_START, SOLO_START))
    for _ in range(ROUNDS):
        found = [estimate_identified(grid, group, model) for grid, group in samples]
        sightings = [_without_absences(each) for each in found]
        model = Model(
            tuple(_fit_weights(samples, found, model.joint[axis], axis, first_weights[axis]) for axis in (0, 1)),
            tuple(_fit_joint(samples, sightings, model.joint[axis], axis) for axis in (0, 1)),
            tuple(_fit_solo(samples, sightings, model.solo[axis], axis) for axis in (0, 1)),
        )
    return model


def _without_absences(found: Estimate) -> Estimate:
    """The stand-ins for absences correct the means for who is in view, but would bias the variances."""
    sites, hidden = found.sites.copy(), found.rows == NOBODY
    sites[hidden, :, 0], sites[hidden, :, 1] = found.expected[hidden], UNINFORMATIVE_M2
    return replace(found, sites=sites)


def _rule_of_thumb(grid: Grid, axis: int, advance: float, follow: float) -> np.ndarray:
    """Weights for: his usual place, `advance` of the way up the pitch, and `follow` of the way to the ball."""
    teams, places_m = np.repeat([0, 1], len(FORMATION_M)), np.tile(FORMATION_M, (len(grid.times_s), 2, 1))
    own_frame = places_m[..., axis] + advance * grid.half_pitch_m[0] * (axis == 0)
    target = own_frame * grid.play.attack[teams] + follow * grid.play.ball[:, axis, None]
    regressors = grid.play.regressors(axis, teams, places_m)
    return np.linalg.lstsq(regressors.reshape(len(regressors), -1).T, target.ravel())[0]


def _fit_weights(
    samples: list[Sample], found: list[Estimate], motion: JointMotion, axis: int, prior: np.ndarray
) -> np.ndarray:
    """Generalised least squares: the filter's innovations whiten the regressors and the positions alike."""
    normal, target = np.eye(len(prior)) / WEIGHT_SPREAD**2, prior / WEIGHT_SPREAD**2
    for (grid, group), each in zip(samples, found, strict=True):
        whiten = AxisFilter(motion, _layout(grid, group, each), axis, each.sites[..., axis, 1])
        columns = [
            each.sites[..., axis, 0],
            *grid.play.regressors(axis, group.teams, each.offsets_m * grid.play.attack[group.teams, None]),
        ]
        white = np.array([(whiten.innovations(column) / np.sqrt(whiten.variances)).ravel() for column in columns])
        normal, target = normal + white[1:] @ white[1:].T, target + white[1:] @ white[0]
    return np.linalg.solve(normal, target)


def _layout(grid: Grid, group: Group, found: Estimate) -> Layout:
    return layout_of(group.teams, found.offsets_m, found.rough, grid.play.ball)


def _fit_joint(samples: list[Sample], found: list[Estimate], motion: JointMotion, axis: int) -> JointMotion:
    layouts = [_layout(*sample, each) for sample, each in zip(samples, found, strict=True)]

    def build(values: list[float]) -> JointMotion:
        return JointMotion(DRIFT_S, values[0], values[1], Sharing(*values[2:7]), Sharing(*values[7:12]), *values[12:])

    def innovations(values: list[float]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for each, layout in zip(found, layouts, strict=True):
            gains = AxisFilter(build(values), layout, axis, each.sites[..., axis, 1])
            yield gains.innovations(each.sites[..., axis, 0] - each.expected[..., axis]), gains.variances

    return build(_likeliest(np.hstack(astuple(motion)[1:]), innovations))


def _fit_solo(samples: list[Sample], found: list[Estimate], motion: SoloMotion, axis: int) -> SoloMotion:
    """All players' strayings from their shifted teams, laid end to end as one player's."""
    strayings = [
        each.sites[..., axis, 0] - (each.expected + each.team_shift(group.teams, each.offsets_m))[..., axis]
        for (_, group), each in zip(samples, found, strict=True)
    ]
    values = np.concatenate([straying.T.ravel() for straying in strayings])[:, None]
    noise_m2 = np.concatenate([each.sites[..., axis, 1].T.ravel() for each in found])[:, None]
    nowhere = np.zeros((len(values), 1, 2))
    layout = layout_of(np.zeros(1), nowhere, nowhere, nowhere[:, 0])

    def innovations(solo: list[float]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        slow, fast = (Sharing(0, 0, 0, 0, variance) for variance in solo[2:])
        joint = replace(OUTFIELD_START, swing_s=solo[0], coast_s=solo[1], slow=slow, fast=fast)
        gains = AxisFilter(joint, layout, axis, noise_m2)
        yield gains.innovations(values), gains.variances

    return SoloMotion(DRIFT_S, *_likeliest(np.array(astuple(motion)[1:]), innovations))


def _likeliest(
    start: np.ndarray, innovations: Callable[[list[float]], Iterator[tuple[np.ndarray, np.ndarray]]]
) -> list[float]:
    """Fisher scoring on the parameters' logarithms, from the innovations v and their variances S. Zeros stay zero."""

    def evaluate(values: np.ndarray) -> np.ndarray:
        return np.hstack(
            [(errors.ravel(), np.log(variances).ravel()) for errors, variances in innovations(values.tolist())]
        )

    values = start.astype(float)
    for _ in range(SCORING_STEPS):
        errors, log_variances = here = evaluate(values)
        spreads = np.exp(log_variances / 2)
        slopes = np.array([(evaluate(values * np.exp(nudge)) - here) / NUDGE for nudge in NUDGE * np.eye(len(values))])
        of_errors, of_variances = slopes[:, 0] / spreads, slopes[:, 1]
        surprise = np.clip(errors / spreads, -MAX_SURPRISE, MAX_SURPRISE)
        gradient = of_variances @ (surprise**2 - 1) / 2 - of_errors @ surprise
        information = of_errors @ of_errors.T + of_variances @ of_variances.T / 2
        step = np.linalg.solve(information + np.eye(len(values)) / LOG_SPREAD**2, gradient)
        values = values * np.exp(np.clip(step, -LOG_SPREAD, LOG_SPREAD))
    return values.tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    stretches = [stretch for path in parser.parse_args().files for stretch in read_stretches(path)]
    grids = [Grid(stretch) for stretch in stretches]
    outfield = [(grid, stretch.outfield) for grid, stretch in zip(grids, stretches, strict=True)]
    keepers = [(grid, stretch.keepers) for grid, stretch in zip(grids, stretches, strict=True)]
    roles = {"outfield": outfield, "keepers": keepers}
    parameters.save("armax", {role: [asdict(fit_armax(roles[role], axis)) for axis in (0, 1)] for role in roles})
    parameters.save("outfield", asdict(fit_model(outfield, OUTFIELD_START, advance=-0.05, follow=0.5)))
    parameters.save("keepers", asdict(fit_model(keepers, KEEPER_START, advance=-0.8, follow=0.15)))


if __name__ == "__main__":
    main()
