"""Fit the ball's two networks and write them into the package. Needs PyTorch and onnx; about ten minutes of one core.

    python -m training.fit_ball STILLS

STILLS/people holds pictures and a labels.json that gives each one's `split`, `people` (left, top, width, height, ...)
and `ball` (its centre). Only the `train` split is read. STILLS/balls holds patches.jpg, a sheet of 96 px tiles around
real balls, and a labels.json that lists each one's match, u, v and height.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import torch
from scipy.spatial.distance import cdist
from torch import nn

from aspogamo.ball import candidates as ball
from aspogamo.video.picture import Picture
from training.drawn_balls import BALLS_PER_PICTURE, add_balls, broadcast, relit, repainted

SIEVE_VARIANTS, FURTHER_VARIANTS = 2, 4  # of each picture; the judge learns from both
REPAINTED_SHARE = 0.55
WIDTHS_PX = (1920, 1920, 1920, 1920, 1600, 1280, 1280, 960, 640)
CLEAR_DIAMETERS = 0.6  # a spot this far outside every ball is no ball; a nearer one is left out
FRAME_BALL_WEIGHT, TILE_BALL_WEIGHT = 6.0, 1.2  # one real ball teaches more than one drawn ball
TILE_PX, TILES_PER_PICTURE = 96, 32
BALL_PER_LABEL = 0.55  # the size that the people give, over the height of a labelled box
SPOTS_PER_PICTURE = 1200
JUDGED_PER_PICTURE = 130  # of the spots that are no ball, those that the sieve likes best
BATCH_SIZE = 128
SIEVE_STEPS, JUDGE_STEPS = 12000, 16000
ROUNDS = 4  # between rounds, the spots that are still judged wrongly become likelier to be drawn
EASY_SHARE = 0.03  # how often a spot judged rightly is drawn, against one judged wrongly
TURNED_SHARE = 0.25
COLOUR_JITTER = 0.06
LEARNING_RATE = 4e-3

Variant = tuple[np.ndarray, np.ndarray, np.ndarray]  # a picture, the ball's size by row, balls' u, v, reach and weight


@dataclass
class Examples:
    patches: np.ndarray
    is_ball: np.ndarray
    offsets: np.ndarray  # to the ball's centre, in diameters
    weights: np.ndarray

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        return cls(*(np.concatenate(column) for column in zip(*(vars(part).values() for part in parts), strict=True)))


class Network(nn.Module):
    """From uint8 BGR patches to log odds and offsets. Dividing by the patch's brightness evens out sun and shade."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        levels = patches.float()
        brightness = levels.flatten(1).mean(1).reshape(-1, 1, 1, 1)
        levels = (levels - brightness) * (3 / (brightness + 120))
        return self.layers(levels.permute(0, 3, 1, 2) if isinstance(self.layers[0], nn.Conv2d) else levels)


def _dense(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs), nn.BatchNorm1d(outputs), nn.ReLU()]


def _convolution(inputs: int, outputs: int, size: int, stride: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride), nn.BatchNorm2d(outputs), nn.ReLU()]


def make_sieve() -> Network:
    return Network(nn.Flatten(), *_dense(3 * ball.COARSE_PATCH_SIZE**2, 48), *_dense(48, 32), nn.Linear(32, 3))


def make_judge() -> Network:
    layers = [(3, 24, 4, 2), (24, 48, 3, 2), (48, 48, 3, 1)]
    convolutions = [module for layer in layers for module in _convolution(*layer)]
    return Network(*convolutions, nn.Flatten(), *_dense(48 * 4 * 4, 96), nn.Linear(96, 3))


def frame_variant(bgr: np.ndarray, labels: dict, random: np.random.Generator) -> Variant:
    scale = random.choice(WIDTHS_PX) / bgr.shape[1]
    bgr = relit(cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), random)
    is_repainted = random.random() < REPAINTED_SHARE
    bgr = repainted(bgr, random) if is_repainted else bgr
    boxes = np.array([person[:4] for person in labels["people"]]) * scale
    row_diameters = ball.diameters_by_people(boxes, (bgr.shape[1], bgr.shape[0]))
    balls = add_balls(bgr, boxes, row_diameters, random)
    if labels.get("ball"):
        u, v = np.array(labels["ball"]) * scale
        balls = np.r_[balls, [(u, v, 0.8 * row_diameters[int(v)], 0.0 if is_repainted else FRAME_BALL_WEIGHT)]]
    return broadcast(bgr, random), row_diameters * random.uniform(0.85, 1.2), balls


def tiles_variant(tiles: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> Variant:
    """Tiles around real balls, one below the other. A label's height includes blur, so it counts by half."""
    u, v, heights = labels.T
    diameters = BALL_PER_LABEL * np.sqrt(heights * np.median(heights)) * random.uniform(0.85, 1.45, len(tiles))
    balls = np.c_[u, v + TILE_PX * np.arange(len(tiles)), 0.45 * heights, np.full(len(tiles), TILE_BALL_WEIGHT)]
    return broadcast(relit(np.concatenate(list(tiles)), random), random), diameters.repeat(TILE_PX), balls


def variants(stills: Path, per_picture: int, random: np.random.Generator) -> Iterator[Variant]:
    for name, labels in json.loads((stills / "people/labels.json").read_text()).items():
        if labels["split"] == "train":
            bgr = np.asarray(cv2.imread(str(stills / "people" / name)))
            yield from (frame_variant(bgr, labels, random) for _ in range(per_picture))
    labels = np.array([row[1:] for row in json.loads((stills / "balls/labels.json").read_text())])
    sheet = np.asarray(cv2.imread(str(stills / "balls/patches.jpg")))
    tiles = np.concatenate(
        [np.split(row, sheet.shape[1] // TILE_PX, 1) for row in np.split(sheet, len(sheet) // TILE_PX)]
    )
    for _ in range(2 * per_picture):
        for chosen in np.array_split(random.permutation(len(labels)), len(labels) // TILES_PER_PICTURE):
            yield tiles_variant(tiles[chosen], labels[chosen], random)


def examples_of(variant: Variant, sieve: Network | None) -> Examples:
    """The spots of one variant of a picture: all of them for the sieve or, given the sieve, the hard ones in detail."""
    bgr, row_diameters, balls = variant
    picture = Picture.from_bgr(bgr)
    searched = ball.Searched.of(picture, row_diameters)
    spots = searched.spots()
    centres, diameters, patches = searched.cut_out(spots[np.argsort(-spots.clarity)[:SPOTS_PER_PICTURE]])
    outside = cdist(centres, balls[:, :2]) - balls[:, 2]
    nearest, is_ball = outside.argmin(axis=1), outside.min(axis=1) <= 0
    others = np.flatnonzero(outside.min(axis=1) > CLEAR_DIAMETERS * diameters)
    if sieve is not None:
        others = others[np.argsort(-log_odds(sieve, patches[others]))[:JUDGED_PER_PICTURE]]
    weights = np.where(is_ball, balls[nearest, 3], 1.0)
    used = np.r_[np.flatnonzero(is_ball & (weights > 0)), others]
    patches = patches[used] if sieve is None else ball.fine_patches(picture, centres[used], diameters[used])
    offsets = (balls[nearest, :2] - centres) / diameters[:, None]
    return Examples(patches, is_ball[used], offsets[used], weights[used])


def gather(pictures: Iterable[Variant], sieve: Network | None = None) -> Examples:
    return Examples.joined([examples_of(variant, sieve) for variant in pictures])


@torch.no_grad()
def log_odds(network: Network, patches: np.ndarray) -> np.ndarray:
    return torch.cat([network.eval()(batch)[:, 0] for batch in torch.from_numpy(patches).split(BATCH_SIZE)]).numpy()


def train(network: Network, examples: Examples, steps: int, random: np.random.Generator) -> Network:
    """Logistic loss and, on balls, a Huber loss of the offset; hard examples are drawn more often and weighed less."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    hardness = np.where(examples.is_ball, 1.0, 0.2)
    for _ in range(ROUNDS):
        chances = examples.weights * hardness
        network.train()
        for rows in random.choice(len(chances), (steps // ROUNDS, BATCH_SIZE), p=chances / chances.sum()):
            optimiser.zero_grad()
            _loss(network, examples, rows, 1 / hardness[rows], random).backward()
            optimiser.step()
            schedule.step()
        errors = np.abs(torch.sigmoid(torch.from_numpy(log_odds(network, examples.patches))).numpy() - examples.is_ball)
        hardness = np.clip(np.sqrt(errors), np.where(examples.is_ball, 0.3, EASY_SHARE), 1.0).astype(float)
        print(f"wrong: {(errors > 0.5).sum()} of {len(errors)} spots, {examples.is_ball.sum()} of them balls")
    network.layers[-1].bias.data[0] -= np.log(BALLS_PER_PICTURE)  # a real picture has one ball
    return network.eval()


def _loss(
    network: Network, examples: Examples, rows: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> torch.Tensor:
    patches, offsets = torch.from_numpy(examples.patches[rows]), torch.from_numpy(examples.offsets[rows]).float()
    is_changed = torch.from_numpy(~examples.is_ball[rows] & (random.random(len(rows)) < TURNED_SHARE))
    if random.random() < 0.5:
        patches, offsets = patches.flip(2), offsets * torch.tensor([-1, 1])
    is_ball = torch.from_numpy(examples.is_ball[rows]).float()
    patches[is_changed] = _turned(patches[is_changed], random)
    leak = random.normal(0, COLOUR_JITTER, (len(rows), 3, 3))
    mixing = (np.eye(3) + leak - leak.mean(axis=1, keepdims=True)) * random.uniform(0.8, 1.2, (len(rows), 1, 1))
    patches = (patches.flatten(1, 2).float() @ torch.from_numpy(mixing).float()).clip(0, 255).reshape(patches.shape)
    verdicts = network(patches)
    wrongness = nn.functional.binary_cross_entropy_with_logits(verdicts[:, 0], is_ball, torch.tensor(weights).float())
    misplacement = nn.functional.huber_loss(verdicts[:, 1:], offsets, reduction="none", delta=0.3).sum(1)
    return wrongness + (misplacement * is_ball).mean()


def _turned(patches: torch.Tensor, random: np.random.Generator) -> torch.Tensor:
    """What is no ball stays none when turned or dimmed."""
    patches = patches.rot90(int(random.integers(4)), (1, 2))
    return (patches * random.uniform(0.4, 1)).byte() if random.random() < 0.4 else patches


def export(network: Network, patch_size: int, name: str) -> None:
    patches = torch.zeros(2, patch_size, patch_size, 3, dtype=torch.uint8)
    path = Path(ball.__file__).with_name(ball.NETWORKS) / f"{name}.onnx"
    torch.onnx.export(
        network, (patches,), path, input_names=["patches"], dynamic_axes={"patches": {0: "count"}}, dynamo=False
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stills", type=Path)
    folder = parser.parse_args().stills
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    first = list(variants(folder, SIEVE_VARIANTS, random))
    sieve = train(make_sieve(), gather(first), SIEVE_STEPS, random)
    examples = gather(chain(first, variants(folder, FURTHER_VARIANTS, random)), sieve)
    judge = train(make_judge(), examples, JUDGE_STEPS, random)
    export(sieve, ball.COARSE_PATCH_SIZE, "sieve")
    export(judge, ball.PATCH_SIZE, "judge")


if __name__ == "__main__":
    main()
