"""The network that finds a number on a torso, the one that reads it, and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from aspogamo.football.shirts import READING_SIZE, SHOWN, TENS, UNITS, Shown
from training.people.network import layer

PLACE_UNITS = torch.tensor([0.05, 0.05, 0.2, 0.25])  # errors of a place that matter about equally to the reader


def _flat(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Flatten(), nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Finder(nn.Module):
    """From `finder_input` to the place of the person's own number, and the logit that any of it shows."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            layer(3, 16, 4, 2), layer(16, 24, 3, 2), layer(24, 24), layer(24, 32, 3, 2), _flat(32 * 4 * 4, 96)
        )
        self.head = nn.Linear(96, 5)

    def forward(self, torsos: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.head(self.body(torsos))
        return outputs[:, :4] * PLACE_UNITS, outputs[:, 4]


class Reader(nn.Module):
    """From `reader_input` to the logarithms of a reading's chances."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(layer(3, 24, 4, 2), layer(24, 32)),
            *(layer(32, 64, 3, 2), layer(64, 64)),
            *(layer(64, 96, 3, 2), _flat(96 * 3 * 3, 192)),
        )
        self.head = nn.Linear(192, READING_SIZE)

    def forward(self, numbers: Tensor) -> Tensor:
        logits = self.head(self.body(numbers))
        return torch.cat([logits[:, part].log_softmax(dim=1) for part in (SHOWN, TENS, UNITS)], dim=1)


def finder_loss(places: Tensor, logits: Tensor, true_places: Tensor, shown: Tensor) -> Tensor:
    shows = (shown != Shown.NOTHING).float()
    errors = functional.smooth_l1_loss(places / PLACE_UNITS, true_places / PLACE_UNITS, reduction="none", beta=0.3)
    return (errors.sum(dim=1) * shows).mean() + functional.binary_cross_entropy_with_logits(logits, shows)


def reader_loss(readings: Tensor, numbers: Tensor, shown: Tensor) -> Tensor:
    """The cross entropy of what is shown, and of each digit that is."""
    rows = torch.arange(len(numbers))
    shows_tens = (shown == Shown.BOTH_DIGITS) | (shown == Shown.TENS)
    shows_units = (shown != Shown.NOTHING) & (shown != Shown.TENS)
    tens, units = readings[:, TENS][rows, numbers // 10], readings[:, UNITS][rows, numbers % 10]
    return -(readings[:, SHOWN][rows, shown] + tens * shows_tens + units * shows_units).mean()
