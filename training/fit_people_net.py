"""Fit the network that finds people: fit_people_net.py PICTURES_FOLDER. Needs the `train` extra.

The folder holds the pictures and a labels.json that gives each one's `match`, `split` and `people` (rows that
start with left, top, width, height). Only the train split is read.
"""

import argparse
import tempfile
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from onnxruntime import quantization
from torch import Tensor

from training.people.network import CentreNet, loss, targets
from training.people.scenes import Scenes, labelled_pictures

HELD_OUT_MATCHES = {"cd987c", "55c9d1"}
WEIGHTS = Path(__file__).parents[1] / "aspogamo" / "detection" / "cues" / "people_net.onnx"
STEPS = 36_000
BATCH = 24
NEW_SCENES_PER_BATCH = 8  # drawing a scene costs more than learning from it, so each is used three times
KEPT_SCENES = 3000
MUON_RATE, ADAM_RATE = 0.012, 0.004
WARM_UP_STEPS = 100
REPORT_STEPS = 1000

Batch = tuple[Tensor, Tensor]


def batches(scenes: Scenes, new_per_batch: int) -> Iterator[Batch]:
    kept: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=KEPT_SCENES)
    while True:
        for _ in range(new_per_batch):
            image, people = scenes.draw()
            kept.append((image, targets(people)))
        images, wanted = zip(*(kept[index] for index in scenes.random.integers(len(kept), size=BATCH)), strict=True)
        yield torch.from_numpy(np.stack(images)), torch.from_numpy(np.stack(wanted))


def train(net: CentreNet, training: Iterator[Batch], validation: list[Batch], steps: int) -> None:
    """Muon on the hidden convolutions, seen as matrices; AdamW on the rest."""
    kernels = [weight for weight in net.parameters() if weight.ndim == 4 and weight is not net.head.weight]
    matrices = [kernel.data.permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in kernels]
    others = [weight for weight in net.parameters() if weight.ndim < 4 or weight is net.head.weight]
    optimisers = [torch.optim.Muon(matrices, MUON_RATE, weight_decay=0.03), torch.optim.AdamW(others, ADAM_RATE)]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps))
        for each in optimisers
    ]
    for step in range(1, steps + 1):
        images, wanted = next(training)
        net.zero_grad()
        with torch.autocast("cpu", torch.bfloat16):
            outputs = net(images)
        loss(outputs, wanted).backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        if step % REPORT_STEPS == 0:
            print(f"step {step}: held-out loss {held_out_loss(net, validation):.3f}", flush=True)


@torch.no_grad()
def held_out_loss(net: CentreNet, validation: list[Batch]) -> float:
    net.eval()
    mean = np.mean([loss(net(images), wanted).item() for images, wanted in validation])
    net.train()
    return float(mean)


class Calibration(quantization.CalibrationDataReader):
    """Scenes from which the quantiser takes each layer's range."""

    def __init__(self, examples: list[Batch]) -> None:
        self.images = (image[None].numpy() for images, _ in examples for image in images)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"bgr": image} for image in self.images), None)


def export(net: CentreNet, examples: list[Batch], path: Path) -> None:
    """Write the network as ONNX in 8-bit integers. Weights use seven bits, which no processor's sums overflow."""
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        free = {"bgr": {1: "height", 2: "width"}}
        torch.onnx.export(
            net.eval(), (examples[0][0][:1],), exact, input_names=["bgr"], dynamic_axes=free, dynamo=False
        )
        quantization.quantize_static(
            exact,
            path,
            Calibration(examples),
            quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=["/head/Conv"],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    training, held_out = (
        Scenes(labelled_pictures(arguments.folder, HELD_OUT_MATCHES, wanted), np.random.default_rng(wanted))
        for wanted in (False, True)
    )
    validation = list(islice(batches(held_out, 100), 16))
    net = CentreNet()
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    train(net, batches(training, NEW_SCENES_PER_BATCH), validation, arguments.steps)
    export(net, validation, arguments.output)


if __name__ == "__main__":
    main()
