"""Fit the learned correction for hidden players, and write `interpolation/parameters/correction.json`. Needs PyTorch.

Each file is Parquet, as for `fit_back_end`, and must hold everyone. Players are hidden by many simulated cameras, the
smoother is run with their true names, and the network learns what it got wrong. With `--held-out`, those files are
only scored, and nothing is written.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d

from aspogamo.football.pitch import Pitch
from evaluation.rendering.cameras import aimed_camera
from interpolation import parameters
from interpolation.best.correction import Situations, situations
from interpolation.best.grid import Grid
from interpolation.best.method import estimate_identified
from interpolation.best.model import load_model
from interpolation.match import NOBODY, Sightings, Stretch
from interpolation.views import Views
from training.fit_back_end import read_stretches

CAMERAS = 16  # for each stretch; every fourth is a circle round the ball, as in event data
WIDTH, EPOCHS, BATCH = 48, 3, 512
LEARNING_RATE, WEIGHT_DECAY, DROPOUT, INPUT_NOISE = 3e-3, 0.6, 0.2, 0.2
TRUST = 0.75  # of what is learned on one match, about this much holds in another
CUTAWAY_EVERY_S, CUTAWAY_S = 45.0, (3.0, 16.0)

Examples = tuple[torch.Tensor, torch.Tensor, torch.Tensor]  # inputs, errors in metres, spreads in metres


def filmed(stretch: Stretch, random: np.random.Generator, is_circle: bool) -> Stretch:
    """What one camera, with cutaways, shows of a stretch once a second."""
    frames_s = np.unique(stretch.outfield.sightings.time_s)
    frames_s = frames_s[np.unique(np.floor(frames_s + random.random()), return_index=True)[1]][1:]
    ball = stretch.ball_at(frames_s)
    if is_circle:
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        outlines = list(ball[:, None] + random.uniform(20, 32) * np.c_[np.cos(angles), np.sin(angles)])
        on_air = np.ones(len(frames_s), bool)
    else:
        aims = gaussian_filter1d(ball + random.normal(0, 4, ball.shape), 1, axis=0) * (0.85, 0.6)
        view_m, side = random.uniform(32, 50), random.choice((-1, 1))
        stand_m = (0.0, side * random.uniform(55, 80), random.uniform(15, 28))
        outlines = [aimed_camera(aim, view_m, stand_m).view_polygon(Pitch()) for aim in aims]
        starts_s = random.uniform(frames_s[0], frames_s[-1], int(np.ptp(frames_s) / CUTAWAY_EVERY_S))
        since_s = frames_s[:, None] - starts_s
        on_air = ~((since_s > 0) & (since_s < random.uniform(*CUTAWAY_S, len(starts_s)))).any(axis=1)
    shown = [outline for outline, is_on in zip(outlines, on_air, strict=True) if is_on]
    views = Views(np.repeat(frames_s[on_air], [len(outline) for outline in shown]), np.concatenate(shown))

    def in_view(seen: Sightings) -> Sightings:
        seen = seen[np.isin(seen.time_s, frames_s[on_air])]
        edges = views.edges_at(seen.time_s, 0.01)
        return seen[((edges[..., :2] * seen.xy[:, None]).sum(axis=-1) <= edges[..., 2]).all(axis=1)]

    outfield = replace(stretch.outfield, sightings=in_view(stretch.outfield.sightings))
    return replace(
        stretch, outfield=outfield, ball=stretch.ball[np.isin(stretch.ball.time_s, frames_s[on_air])], views=views
    )


def mistakes(stretch: Stretch, random: np.random.Generator) -> Iterator[tuple[Situations, np.ndarray]]:
    for camera in range(CAMERAS):
        shown = filmed(stretch, random, camera % 4 == 0)
        grid = Grid(shown)
        found = estimate_identified(grid, shown.outfield, load_model("outfield"))
        truth = grid.measurements(stretch.outfield.sightings, grid.rows_of_slots(stretch.outfield))[0]
        errors = (truth - found.xy) * stretch.attack[stretch.outfield.teams, None]
        yield situations(grid, shown.outfield, found), errors[found.rows == NOBODY]


def examples(paths: list[Path]) -> Examples:
    random = np.random.default_rng(0)
    found = [each for path in paths for stretch in read_stretches(path) for each in mistakes(stretch, random)]
    parts = [(known.inputs(wing), errors * (1, wing), known.spread_m) for known, errors in found for wing in (1, -1)]
    inputs, errors, spreads = (
        torch.tensor(np.concatenate(part), dtype=torch.float32) for part in zip(*parts, strict=True)
    )
    is_known = errors.isfinite().all(dim=1)
    return inputs[is_known], errors[is_known], spreads[is_known, None]


def fit(inputs: torch.Tensor, errors: torch.Tensor, spreads: torch.Tensor) -> torch.nn.Sequential:
    """Least mean distance. The data is a few matches, so the network is kept on a short rein."""
    torch.manual_seed(0)
    linear, rectify = torch.nn.Linear, (torch.nn.ReLU(), torch.nn.Dropout(DROPOUT))
    network = torch.nn.Sequential(
        linear(inputs.shape[1], WIDTH), *rectify, linear(WIDTH, WIDTH), *rectify, linear(WIDTH, 2)
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(inputs)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=len(batches))
    for batch in batches:
        noisy = inputs[batch] + INPUT_NOISE * torch.randn(len(batch), inputs.shape[1])
        optimiser.zero_grad()
        (errors[batch] - network(noisy) * spreads[batch]).norm(dim=1).mean().backward()
        optimiser.step()
        schedule.step()
    for values in network.requires_grad_(False)[-1].parameters():
        values *= TRUST
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--held-out", nargs="+", type=Path, default=[])
    arguments = parser.parse_args()
    network = fit(*examples(arguments.files))
    for path in arguments.held_out:
        inputs, errors, spreads = examples([path])
        before_m, after_m = (each.norm(dim=1).mean() for each in (errors, errors - network(inputs) * spreads))
        print(f"{path.name}: {before_m:.2f} m without the correction, {after_m:.2f} m with it")
    if not arguments.held_out:
        layers = [layer for layer in network if isinstance(layer, torch.nn.Linear)]
        parameters.save(
            "correction", [{"weights": each.weight.T.tolist(), "bias": each.bias.tolist()} for each in layers]
        )


if __name__ == "__main__":
    main()
