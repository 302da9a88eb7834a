"""Each compiled or closed-form estimator against the plain way of getting the same number."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import truncnorm
from statsmodels.tsa.arima.model import ARIMA

from interpolation import interpolate
from interpolation.best import detail
from interpolation.best.hiding import unseen
from interpolation.best.hungarian import assign
from interpolation.best.smoother import AxisFilter, JointMotion, Sharing, layout_of
from interpolation.match import Sightings
from interpolation.paper.assignment import defensive_line
from interpolation.paper.forecast import Armax, Forecaster, Model
from interpolation.views import Views


def conditioned(covariance, cross, values, noise):
    """A zero-mean Gaussian process: the posterior mean, and how much the variance falls."""
    gain = np.linalg.solve(covariance + np.diag(noise), cross.T).T
    return gain @ values, (gain * cross).sum(axis=1)


def test_the_hungarian_algorithm_matches_scipy():
    random = np.random.default_rng(0)
    for _ in range(200):
        rows, columns = np.sort(random.integers(1, 13, 2))
        costs = random.normal(size=(rows, columns)).round(1)
        chosen = assign(costs, rows, columns)
        assert len(set(chosen)) == rows
        assert costs[np.arange(rows), chosen].sum() == pytest.approx(costs[linear_sum_assignment(costs)].sum())


def test_the_joint_smoother_matches_dense_conditioning():
    steps, teams, random = 12, np.array([0, 0, 1]), np.random.default_rng(0)
    motion = JointMotion(30.0, 4.0, 2.0, Sharing(3, 1, 0, 0, 5), Sharing(7, 2, 0, 0, 11), 10.0, np.inf)
    nowhere = np.zeros((steps, 3, 2))
    values, noise = random.normal(0, 4, (steps, 3)), random.choice([0.1, 50], (steps, 3))
    mean, variance = AxisFilter(motion, layout_of(teams, nowhere, nowhere, nowhere[:, 0]), 0, noise).smooth(values)

    powers = np.array([np.linalg.matrix_power(motion.transition(), lag) for lag in range(steps)])
    lags = np.abs(np.subtract.outer(range(steps), range(steps)))
    covariance = sum(
        np.kron(
            powers[lags, state, state],
            share.everyone + share.team * (teams[:, None] == teams) + share.alone * np.eye(3),
        )
        for state, share in enumerate((motion.slow, motion.fast))
    )
    expected, explained = conditioned(covariance, covariance, values.ravel(), noise.ravel())
    assert mean.ravel() == pytest.approx(expected, abs=1e-4)
    assert variance.ravel() == pytest.approx(np.diag(covariance) - explained, abs=1e-4)


def test_the_detail_matches_a_matern_process():
    random = np.random.default_rng(0)
    seen_s, times_s, xy = np.sort(random.uniform(0, 6, 15)), np.linspace(0, 8, 33), random.normal(size=(15, 2))
    seen = Sightings(seen_s, xy, np.full(15, np.nan), *np.zeros((4, 15), int))
    path = detail.draw_path(np.arange(9.0), np.zeros((9, 2)), np.zeros(9), seen, np.full(15, 0.3), times_s)

    def matern(first_s, second_s):
        lag = np.abs(np.subtract.outer(first_s, second_s)) / detail.RESIDUAL_S
        return detail.RESIDUAL_M2 * (1 + lag) * np.exp(-lag)

    expected, explained = conditioned(matern(seen_s, seen_s), matern(times_s, seen_s), xy, np.full(15, 0.09))
    assert path.xy == pytest.approx(expected, abs=1e-6)
    assert path.error_m == pytest.approx(2.146 * np.sqrt(detail.RESIDUAL_M2 - explained), abs=1e-6)


def test_being_unseen_cuts_a_belief_at_the_nearest_edge_that_leads_somewhere():
    """The far edge is nearer, but it lies off the pitch."""
    corners = np.array([(-20, 0), (8, 0), (8, 36), (-20, 36)], float)
    edges = Views(np.zeros(4), corners).edges_at(np.zeros(1), 0.5)[0]
    guess, site = np.array([(0, 25), (29, 0.5)], float), np.empty((2, 2))
    chance = unseen(edges, np.array([(-52.5, 52.5), (-34, 34)]), 0.0, guess, site)
    cut, gain = truncnorm(8 / 5, np.inf, scale=5), 25 / (25 + site[0, 1])
    assert chance == pytest.approx(0.0548, abs=1e-4)
    assert (gain * site[0, 0], (1 - gain) * 25) == pytest.approx((cut.mean(), cut.var()))


def test_the_armax_forecast_matches_statsmodels_after_one_step():
    armax = Armax(constant=0.0, ar=[1.4, -0.5], ball=[0.0], ma=[0.2], noise_m2=1.5, one_step_m2=4.0)
    past = np.cumsum(np.random.default_rng(0).normal(size=30))
    reference = ARIMA(past, order=(2, 0, 1), trend="n").filter([1.4, -0.5, 0.2, 1.5]).get_forecast(6)
    model = Model((armax, armax))
    forecaster = Forecaster(model, np.arange(40.0), np.zeros((40, 2)), attack=1)
    mean = forecaster.mean(np.arange(30.0), np.c_[past, past], np.arange(30.0, 36))[:, 0]
    assert mean == pytest.approx([past[-1], *reference.predicted_mean[1:]], abs=1e-3)
    assert model.variance(np.arange(1.0, 7)) == pytest.approx([4.0, *reference.var_pred_mean[1:]], abs=1e-3)


def test_the_armax_forecast_follows_the_ball():
    armax = Armax(constant=-1.0, ar=[0.5], ball=[0.3], ma=[0.0], noise_m2=1.0, one_step_m2=1.0)
    ball = np.where(np.arange(40)[:, None] < 10, 0.0, [20.0, 10.0])
    forecaster = Forecaster(Model((armax, armax)), np.arange(40.0), ball, attack=-1)
    assert forecaster.mean(np.zeros(1), np.zeros((1, 2)), np.array([39.0]))[0] == pytest.approx((14, 8), abs=1e-3)


def test_equation_7_bends_a_hidden_path_by_half_the_visible_velocity():
    """The seen player runs 12 m out and back, so the hidden one, who ends where he began, goes half as far."""
    time_s = np.arange(15.0)
    runner = pd.DataFrame({"time_s": time_s, "x": np.interp(time_s, [1, 5, 9, 13], [0, 12, 12, 0]), "team": "home"})
    hidden = pd.DataFrame({"time_s": [0.0, 14.0], "x": 30.0, "team": "away"})
    rows = pd.concat([runner, hidden]).assign(period=1, role="player", y=0.0, player="7")
    path = interpolate(rows, method="paper", rate_hz=1).query("team == 'away' and player == '7'")
    assert path.x.iloc[[0, 7, 14]].tolist() == pytest.approx([30, 36, 30], abs=0.05)


def test_the_unseen_start_in_a_line_behind_those_in_view():
    line = defensive_line(np.array([(40.0, 3.0), (10.0, 0.0)]), 4, attack=-1, half_pitch_m=np.array([52.5, 34]))
    assert (line[:, 0] == 40).all()
    assert line[:, 1] == pytest.approx([-15.3, -5.1, 5.1, 15.3])
