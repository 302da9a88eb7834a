"""Fit the network that places a lost ball, and write `interpolation/parameters/lost_ball.json`. Needs PyTorch.

    python -m training.fit_lost_ball TRACKING.parquet ...

Each file has period, time_s, team, role, x and y. One that holds everyone is shown through several cameras, and one
that holds only the players on camera is taken as it is.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy.signal import lfilter

from interpolation import parameters
from interpolation.course import Course
from interpolation.inputs import even_times, tidy_observations, tidy_views
from interpolation.lost_ball import Options, options_in, weigh
from interpolation.match import STANDARD_PITCH_M, Group, Stretch, resample
from interpolation.stretches import periods_in, split_match
from interpolation.timing import nearest

EVERYONE = 20  # players in most frames of a file that was not filmed
# Half a view's length and width in metres, and whether it follows the ball. The last two stand still.
CAMERAS = (((17, 20), True), ((24, 30), True), ((99, 99), False), ((25, 40), False))
GAPS_S = ((0.6, 3.0), (0.6, 3.0), (1.0, 10.0), (5.0, 60.0), (1e4, 2e4))  # from and to; the last is never seen
SEEN_S = 1.5
PLAYER_NOISE_M, BALL_NOISE_M, AIM_NOISE_M = 0.12, 0.3, 4.0
MISSED_SHARE = 0.02
KEPT_SHARE = 0.12  # of the frames: neighbours teach much the same
COVERED = 0.9
HIDDEN_UNITS, STEPS, BATCH_SIZE, LEARNING_RATE = 32, 5000, 192, 1e-2


def read_stretches(path: Path) -> list[Stretch]:
    rows = tidy_observations(pd.read_parquet(path).drop(columns="player"))
    parts = split_match(rows, tidy_views(None), even_times(rows, 1), STANDARD_PITCH_M, Course(periods_in(rows)))
    return [part.stretch for part in parts]


def drifting(times_s: np.ndarray, sigma_m: float, random: np.random.Generator) -> np.ndarray:
    """Noise that lasts about a second."""
    grid_s = np.arange(0, times_s.max() + 1, 0.1)
    noise = lfilter([np.sqrt(1 - 0.9**2)], [1, -0.9], random.normal(0, sigma_m, (len(grid_s), 2)), axis=0)
    return resample(noise, grid_s, times_s)


def filmed(true: Stretch, half_view_m: tuple[int, int], follows: bool, random: np.random.Generator) -> Stretch:
    aims_m = pd.DataFrame(true.ball.xy + drifting(true.ball.time_s, AIM_NOISE_M, random))
    aims_m = aims_m.rolling(21, center=True, min_periods=1).mean().clip(-40, 40).to_numpy() * (1, 0.5)
    if not follows:
        aims_m = random.uniform(-35, 35, (999, 2))[(true.ball.time_s // 60).astype(int)] * (1, 0)

    def in_view(group: Group) -> Group:
        seen = group.sightings
        is_shown = (np.abs(seen.xy - resample(aims_m, true.ball.time_s, seen.time_s)) < half_view_m).all(axis=1)
        seen = seen[is_shown & (random.random(len(seen)) > MISSED_SHARE)]
        return replace(group, sightings=replace(seen, xy=seen.xy + random.normal(0, PLAYER_NOISE_M, seen.xy.shape)))

    return replace(true, outfield=in_view(true.outfield), keepers=in_view(true.keepers))


def with_gaps(stretch: Stretch, gaps_s: tuple[float, float], random: np.random.Generator) -> Stretch:
    ball, count = stretch.ball, int(stretch.end_s) + 1
    spells_s = np.c_[
        np.exp(random.uniform(np.log(gaps_s[0]), np.log(gaps_s[1]), count)), random.exponential(SEEN_S, count)
    ]
    ball = replace(ball, xy=ball.xy + drifting(ball.time_s, random.uniform(0.3, 1) * BALL_NOISE_M, random))
    return replace(stretch, ball=ball[np.searchsorted(spells_s.cumsum(), ball.time_s) % 2 == 1])


def examples(true: Stretch, random: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Places, which are real, features and the truth."""
    is_whole = np.median(np.unique(true.outfield.sightings.time_s, return_counts=True)[1]) >= EVERYONE
    for shown in [filmed(true, *camera, random) for camera in CAMERAS] if is_whole else [true]:
        for gaps_s in GAPS_S:
            for options in options_in(with_gaps(shown, gaps_s, random)):
                rows = nearest(true.ball.time_s, options.times_s, 0.05)
                is_kept = (rows >= 0) & (random.random(len(rows)) < KEPT_SHARE * (1 if is_whole else 3))
                columns = options.places_m, options.is_real, options.features, true.ball.xy[rows].astype(np.float32)
                yield tuple(column[is_kept] for column in columns)


def fit(places_m: torch.Tensor, is_real: torch.Tensor, features: torch.Tensor, truth_m: torch.Tensor) -> dict:
    """The loss is the error over the radius, so that short gaps count too, and a quantile loss for the radius."""
    square, column = (HIDDEN_UNITS, HIDDEN_UNITS), (HIDDEN_UNITS, 1)
    shapes = {"first": (features.shape[2], HIDDEN_UNITS), "second": square, "context": square}
    shapes |= {"choice": column, "radius": column}
    weights = {name: (0.7 * torch.randn(shape) / shape[0] ** 0.5).requires_grad_() for name, shape in shapes.items()}
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=STEPS, pct_start=0.1)
    for rows in torch.randint(len(features), (STEPS, BATCH_SIZE)):
        xy, radii_m = weigh(Options(rows, places_m[rows], is_real[rows], features[rows]), weights, torch)
        errors_m = ((xy - truth_m[rows]).square().sum(1) + 0.01).sqrt()
        excess = errors_m.detach().log() - radii_m.log()
        loss = errors_m / radii_m.detach() + torch.maximum(COVERED * excess, (COVERED - 1) * excess)
        optimiser.zero_grad()
        loss.mean().backward()
        optimiser.step()
        schedule.step()
    return {name: values.tolist() for name, values in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracking", type=Path, nargs="+")
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    stretches = [stretch for path in parser.parse_args().tracking for stretch in read_stretches(path)]
    parts = [part for stretch in stretches for part in examples(stretch, random)]
    columns = [torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True)]
    parameters.save("lost_ball", fit(*columns))


if __name__ == "__main__":
    main()
