"""The small learned part: a centre-point network, fitted by training/fit_people_net.py."""

from dataclasses import dataclass

import cv2
import numpy as np

from aspogamo.networks import load_network

CELL_PX = 2  # of the maps; fine enough to part two people who half cover each other
BLOCK_PX = 2 * CELL_PX  # each of the network's outputs holds four cells
SIZE_STEP_PX = 8  # a picture's sides must be multiples of the coarsest layer's cell
USUAL_HEIGHT_PX = 30.0  # the network knows people from half to nearly twice this
OUTPUTS = 5  # logit, offset across and down in cells, log width and log height over USUAL_HEIGHT_PX
UNSEEN_LOGIT = -10.0
CONTEXT = (0.2, 0.4)  # heights that the network is shown beside, and above and below, the places that it is asked about


@dataclass(frozen=True, eq=False)
class CentreMaps:
    """The network's answer for one picture."""

    _outputs: np.ndarray  # (OUTPUTS, 2, 2, rows / 2, columns / 2)

    @property
    def logits(self) -> np.ndarray:
        """By cell, the evidence that a person's box has its centre there."""
        blocks = self._outputs[0].transpose(2, 0, 3, 1)
        return blocks.reshape(2 * len(blocks), -1)

    def boxes(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Left, top, width and height of the person centred in each cell."""
        values = self._outputs[1:, rows % 2, columns % 2, rows // 2, columns // 2].T
        centres = (np.c_[columns, rows] + 0.5 + values[:, :2]) * CELL_PX
        sizes = USUAL_HEIGHT_PX * np.exp(values[:, 2:])
        return np.c_[centres - sizes / 2, sizes]


def centre_maps(bgr: np.ndarray) -> CentreMaps:
    return CentreMaps(_outputs(bgr))


def centre_maps_near(bgr: np.ndarray, centres_px: np.ndarray, height_px: float) -> CentreMaps:
    """The maps within a step or so of (n, 2) centres, and nobody elsewhere. Most of a picture is empty grass."""
    rows, columns = bgr.shape[0] // SIZE_STEP_PX, bgr.shape[1] // SIZE_STEP_PX
    asked = np.zeros((rows + 2, columns + 2), np.uint8)  # with a border, for centres just outside
    steps = np.floor(centres_px[np.isfinite(centres_px[:, 0])] / SIZE_STEP_PX).astype(int) + 1
    steps = steps[((steps >= 0) & (steps < (columns + 2, rows + 2))).all(axis=1)]
    asked[steps[:, 1], steps[:, 0]] = 1
    asked = cv2.dilate(asked, np.ones((3, 3), np.uint8))[1:-1, 1:-1]
    across, down = (2 * max(round(share * height_px / SIZE_STEP_PX), 1) + 1 for share in CONTEXT)
    shown = cv2.dilate(asked, np.ones((down, across), np.uint8))
    windows = map(cv2.boundingRect, cv2.findContours(shown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    outputs = np.zeros((OUTPUTS, 2, 2, 2 * rows, 2 * columns), np.float32)
    # A small window may lie within a large one's bounds, and then the large one shows its people better.
    for window in sorted(windows, key=lambda window: window[2] * window[3]):
        left, top, width, height = (SIZE_STEP_PX * side for side in window)
        blocks = np.s_[top // BLOCK_PX : (top + height) // BLOCK_PX, left // BLOCK_PX : (left + width) // BLOCK_PX]
        outputs[..., *blocks] = _outputs(bgr[top : top + height, left : left + width])
    np.copyto(outputs[0], UNSEEN_LOGIT, where=asked.repeat(2, axis=0).repeat(2, axis=1) == 0)
    return CentreMaps(outputs)


def _outputs(bgr: np.ndarray) -> np.ndarray:
    (outputs,) = load_network("aspogamo.detection.cues", "people_net.onnx").run(None, {"bgr": bgr[None]})
    return outputs.reshape(OUTPUTS, 2, 2, *outputs.shape[2:])
