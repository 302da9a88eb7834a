"""Fit the networks that read shirt numbers: fit_shirt_nets.py PICTURES_FOLDER FONTS_FOLDER. Needs the `train` extra.

The pictures are those of fit_people_net.py, of which the train split gives the backgrounds. The fonts are .ttf files.
"""

import argparse
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from aspogamo.detection.shirts.patches import finder_input, reader_input
from aspogamo.football.shirts import Shown
from training.people.scenes import labelled_pictures
from training.shirts.networks import PLACE_UNITS, Finder, Reader, finder_loss, reader_loss
from training.shirts.torsos import Examples, Torsos

FOLDER = Path(__file__).parents[1] / "aspogamo" / "detection" / "shirts"
STEPS = 3200
SHEETS_PER_BATCH, KEPT_SHEETS = 16, 1500
BATCH = 192  # each step draws one new sheet of 64, so that a torso is used three times
MUON_RATE, ADAM_RATE = 0.012, 0.004
WARM_UP_STEPS = 50
REPORT_STEPS = 200
PLACE_JITTER = np.array([0.012, 0.012, 0.06, 0.05], np.float32)  # real shirts are found less exactly than drawn ones


def batches(torsos: Torsos) -> Iterator[Examples]:
    random, kept = torsos.random, deque((torsos.draw() for _ in range(SHEETS_PER_BATCH)), KEPT_SHEETS)
    while True:
        kept.append(torsos.draw())
        sheets = [kept[index] for index in random.integers(len(kept), size=SHEETS_PER_BATCH)]
        yield Examples.joined([each[random.permutation(len(each))[: BATCH // SHEETS_PER_BATCH]] for each in sheets])


def losses(finder: Finder, reader: Reader, batch: Examples, random: np.random.Generator) -> Tensor:
    """The reader looks where the finder points, but never so far off that the label would be untrue."""
    shown, true_places = torch.from_numpy(batch.shown), torch.from_numpy(batch.places)
    places, logits = finder(torch.from_numpy(finder_input(batch.torsos)))
    errors = (places.detach() - true_places).clip(-PLACE_UNITS, PLACE_UNITS)
    looked_at = np.where((batch.shown == Shown.NOTHING)[:, None], places.detach(), true_places + errors)
    looked_at += random.normal(size=looked_at.shape) * PLACE_JITTER
    rows = np.flatnonzero(batch.is_blank | (batch.shown != Shown.NOTHING))[: 15 * BATCH // 16]
    readings = reader(torch.from_numpy(reader_input(batch.torsos[rows], looked_at[rows])))
    reading = reader_loss(readings, torch.from_numpy(batch.numbers[rows]), shown[rows])
    return torch.stack([finder_loss(places, logits, true_places, shown), reading])


def train(finder: Finder, reader: Reader, torsos: Torsos, steps: int) -> Iterator[int]:
    nets = nn.ModuleList([finder, reader]).to(memory_format=torch.channels_last)
    kernels = [weight for net in (finder, reader) for weight in net.body.parameters() if weight.ndim > 1]
    others = [weight for weight in nets.parameters() if all(weight is not kernel for kernel in kernels)]
    momenta = [torch.zeros_like(kernel) for kernel in kernels]
    adam = torch.optim.AdamW(others, ADAM_RATE)
    recent = torch.zeros(2)
    for step, batch in zip(range(1, steps + 1), batches(torsos), strict=False):
        pace = min(step / WARM_UP_STEPS, 1, (1 - (step - 1) / steps) / 0.7)
        nets.zero_grad()
        each = losses(finder, reader, batch, torsos.random)
        each.sum().backward()
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        for kernel, momentum in zip(kernels, momenta, strict=True):
            _muon_step(kernel, momentum, MUON_RATE * pace)
        recent += each.detach() / REPORT_STEPS
        if step % REPORT_STEPS == 0:
            print(f"step {step}: finder {recent[0]:.3f}, reader {recent[1]:.3f}", flush=True)
            recent.zero_()
            yield step


@torch.no_grad()
def _muon_step(kernel: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon (Jordan et al. 2024) in 32 bits: PyTorch's own works in bfloat16, which most processors only emulate."""
    assert kernel.grad is not None
    update = kernel.grad.lerp(momentum.lerp_(kernel.grad, 0.07), 0.93).reshape(len(kernel), -1)
    update /= update.norm() + 1e-7
    for _ in range(4):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    kernel.mul_(1 - 0.05 * rate).sub_(update.view(kernel.shape), alpha=rate)


def export(net: nn.Module, example: np.ndarray, path: Path) -> None:
    free = {"patches": {0: "count"}}
    torch.onnx.export(net, (torch.from_numpy(example),), path, input_names=["patches"], dynamic_axes=free, dynamo=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--output", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    pictures = [path for path, _ in labelled_pictures(arguments.pictures, set(), wanted=False)]
    torsos, finder, reader = Torsos(pictures, arguments.fonts, seed=0), Finder(), Reader()
    example = torsos.draw()
    for _ in train(finder, reader, torsos, arguments.steps):
        export(finder, finder_input(example.torsos), arguments.output / "finder.onnx")
        export(reader, reader_input(example.torsos, example.places), arguments.output / "reader.onnx")


if __name__ == "__main__":
    main()
