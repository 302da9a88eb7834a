"""Fit the network that reads the match clock: python -m training.fit_digits FONT_FOLDER... Needs the `train` extra.

It sees drawn graphics only. The shipped weights used these families from Google Fonts (SIL Open Font License), in
regular and, where there is one, bold: Anton, Archivo Black, Arimo, Barlow Condensed, Bebas Neue, Big Shoulders Display,
Chakra Petch, Exo 2, Fjalla One, Graduate, Jost, Lato, Montserrat, Open Sans, Orbitron, Oswald, Rajdhani, Roboto,
Russo One, Saira Condensed, Teko and Titillium Web.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aspogamo.broadcast.digits import ALPHABET, WEIGHTS, standardised
from training.drawn_clocks import Font, draw_strip

OUTPUT = Path(__file__).parents[1] / "aspogamo" / "broadcast" / WEIGHTS
STRIPS, HELD_OUT = 70_000, 1000
STEPS, BATCH, RATE = 6000, 48, 0.008
REPORT_STEPS = 500
LONGEST_LABEL = 24


def network() -> nn.Sequential:
    """From (n, 1, 20, width) to (n, classes, 1, width / 2). Each column sees about two digits."""

    def layer(inputs: int, outputs: int, *geometry: tuple[int, int]) -> list[nn.Module]:
        size, stride, padding = geometry
        return [nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]

    return nn.Sequential(
        *layer(1, 24, (4, 4), (2, 2), (1, 1)),
        *layer(24, 40, (3, 3), (2, 1), (1, 1)),
        *layer(40, 48, (3, 3), (1, 1), (0, 1)),
        *layer(48, 64, (3, 3), (1, 1), (0, 1)),
        *layer(64, 64, (1, 5), (1, 1), (0, 2)),
        nn.Conv2d(64, len(ALPHABET), 1),
    )


def loss(net: nn.Module, strips: Tensor, labels: Tensor) -> Tensor:
    logs = net(strips.contiguous(memory_format=torch.channels_last))[:, :, 0].permute(2, 0, 1).log_softmax(dim=2)
    columns = torch.full((len(strips),), len(logs))
    return functional.ctc_loss(logs, labels, columns, (labels > 0).sum(dim=1), reduction="sum") / len(strips)


def train(net: nn.Module, strips: np.ndarray, labels: Tensor, steps: int, random: np.random.Generator) -> None:
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    for step in range(1, steps + 1):
        rows = random.integers(HELD_OUT, len(strips), BATCH)
        gains = random.choice([-1, 1], (BATCH, 1, 1, 1)) * random.uniform(0.7, 1.3, (BATCH, 1, 1, 1))
        optimiser.zero_grad()
        loss(net, torch.from_numpy(standardised(strips[rows]) * gains.astype(np.float32)), labels[rows]).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5.0)
        optimiser.step()
        schedule.step()
        if step % REPORT_STEPS == 0:
            with torch.no_grad():
                held_out = loss(net.eval(), torch.from_numpy(standardised(strips[:HELD_OUT])), labels[:HELD_OUT])
            print(f"step {step}: held-out loss {held_out:.3f}", flush=True)
            net.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--strips", type=int, default=STRIPS)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    paths = [path for folder in arguments.folders for path in sorted(folder.iterdir())]
    fonts, random = [Font(path) for path in paths if path.suffix in (".ttf", ".woff")], np.random.default_rng(0)
    drawn, texts = zip(*(draw_strip(fonts, random) for _ in range(arguments.strips)), strict=True)
    labels = torch.tensor([[ALPHABET.index(each) for each in text.ljust(LONGEST_LABEL)] for text in texts])
    torch.manual_seed(0)
    net, strips = network(), np.array(drawn)
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    train(net, strips, labels, arguments.steps, random)
    torch.onnx.export(
        nn.Sequential(net, nn.Flatten(2), nn.Softmax(dim=1)).eval(),
        (torch.from_numpy(standardised(strips[:1])),),
        arguments.output,
        input_names=["strips"],
        output_names=["chances"],
        dynamic_axes={"strips": {0: "count", 3: "width"}, "chances": {0: "count", 2: "columns"}},
        dynamo=False,
    )


if __name__ == "__main__":
    main()
