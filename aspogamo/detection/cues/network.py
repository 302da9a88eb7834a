"""The small learned part: a centre-point network, fitted by training/fit_people_net.py."""

from dataclasses import dataclass

import numpy as np

from aspogamo.networks import load_network

CELL_PX = 2  # of the maps; fine enough to part two people who half cover each other
SIZE_STEP_PX = 8  # a picture's sides must be multiples of the coarsest layer's cell
USUAL_HEIGHT_PX = 30.0  # the network knows people from half to nearly twice this
OUTPUTS = 5  # logit, offset across and down in cells, log width and log height over USUAL_HEIGHT_PX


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
    (outputs,) = load_network("aspogamo.detection.cues", "people_net.onnx").run(None, {"bgr": bgr[None]})
    return CentreMaps(outputs.reshape(OUTPUTS, 2, 2, *outputs.shape[2:]))
