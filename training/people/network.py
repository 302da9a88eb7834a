"""The centre-point network (after Zhou et al. 2019, Objects as Points), its targets and its loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aspogamo.detection.cues.network import CELL_PX, OUTPUTS, USUAL_HEIGHT_PX
from training.people.scenes import HEIGHT_PX, WIDTH_PX

PEAK_SPREAD = (0.055, 0.085)  # of the target around a centre, across and down, in heights


def layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CentreNet(nn.Module):
    """Detail at a quarter of the picture's size, context at an eighth. Each output cell holds 2 x 2 map cells."""

    def __init__(self) -> None:
        super().__init__()
        self.detail = nn.Sequential(layer(3, 16, 4, 2), layer(16, 32, 3, 2), layer(32, 32))
        self.down = layer(32, 48, 3, 2)
        self.context = nn.Sequential(layer(48, 48), layer(48, 48), layer(48, 48))
        self.up = nn.Sequential(layer(48, 32, 1), nn.Upsample(scale_factor=2))
        self.merge = layer(32, 32)
        self.head = nn.Conv2d(32, OUTPUTS * 4, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[:4], -4.0)  # nearly every cell is empty

    def forward(self, bgr: Tensor) -> Tensor:
        """From (n, height, width, 3) bytes to (n, OUTPUTS * 4, height / 4, width / 4)."""
        detail = self.detail(bgr.permute(0, 3, 1, 2).float())
        coarse = self.down(detail)
        return self.head(self.merge(detail + self.up(coarse + self.context(coarse))))


def targets(people: np.ndarray) -> np.ndarray:
    """(OUTPUTS, rows, columns): a peak of exactly 1 at each centre, and each cell's nearest person's box."""
    maps = np.zeros((OUTPUTS, HEIGHT_PX // CELL_PX, WIDTH_PX // CELL_PX), np.float32)
    if len(people):
        centres = people[:, :2] / CELL_PX
        spreads = np.maximum(people[:, 2:].max(axis=1, keepdims=True) * PEAK_SPREAD / CELL_PX, 0.7)
        columns, rows = np.arange(maps.shape[2]), np.arange(maps.shape[1])
        across = np.exp(-0.5 * ((columns - np.floor(centres[:, :1])) / spreads[:, :1]) ** 2)
        down = np.exp(-0.5 * ((rows - np.floor(centres[:, 1:])) / spreads[:, 1:]) ** 2)
        peaks = down[:, :, None] * across[:, None, :]
        maps[0] = np.where(peaks.max(axis=0) > 1e-3, peaks.max(axis=0), 0)
        maps[1:] = np.c_[centres - 0.5, np.log(people[:, 2:] / USUAL_HEIGHT_PX)].T[:, peaks.argmax(axis=0)]
        maps[1] -= columns
        maps[2] -= rows[:, None]
    return maps


def loss(outputs: Tensor, wanted: Tensor) -> Tensor:
    """The penalty-reduced focal loss on the heat map, and L1 on the boxes near the centres; per scene."""
    maps = functional.pixel_shuffle(outputs.float(), 2)
    logits, heat = maps[:, 0], wanted[:, 0]
    probability = logits.sigmoid()
    hit = (1 - probability).square() * functional.softplus(-logits)
    empty = (1 - heat).square().square() * probability.square() * functional.softplus(logits)
    box_errors = (maps[:, 1:] - wanted[:, 1:]).abs() * torch.tensor([0.06, 0.06, 0.15, 0.4])[:, None, None]
    return (torch.where(heat == 1, hit, empty) + heat.square() * box_errors.sum(dim=1)).sum() / len(outputs)
