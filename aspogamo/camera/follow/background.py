"""Tell that a camera has not moved, by patches of its background. No error adds up, however long it stands."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aspogamo.camera.follow.flow import LEAST_INLIERS, TO_VIEW, corners
from aspogamo.camera.line_image import LineImage

PATCH_RADIUS_PX = 5  # in the coarse picture
STILL_PX = 0.12
LEAST_CORRELATION = 0.7
LEAST_STILL_SHARE = 0.5  # of the patches; players cross some of the rest, and graphics stand still in fewer


@dataclass(frozen=True, eq=False)
class Background:
    rows: np.ndarray  # (patches, pixels)
    columns: np.ndarray
    patches: np.ndarray  # less their means, of unit length
    to_shift: np.ndarray  # (patches, 2, pixels): from a small change of a patch to the shift that would cause it

    @classmethod
    def of(cls, view: LineImage) -> Self | None:
        """None if the picture has too little detail."""
        grey, reach = view.coarse_grey.astype(np.float32), PATCH_RADIUS_PX + 1
        centres = np.clip(corners(view) / TO_VIEW, reach, np.array(grey.shape[::-1]) - reach - 1).astype(int)
        if len(centres) < LEAST_INLIERS:
            return None
        down, across = np.mgrid[1 - reach : reach, 1 - reach : reach].reshape(2, -1)
        rows, columns = centres[:, 1:] + down, centres[:, :1] + across
        patches, lengths = _normalised(grey[rows, columns])
        steps = grey[rows, columns + 1] - grey[rows, columns - 1], grey[rows + 1, columns] - grey[rows - 1, columns]
        return cls(rows, columns, patches, np.linalg.pinv(np.stack(steps, axis=2) / (2 * lengths[:, :, None])))

    def is_shown_by(self, view: LineImage) -> bool:
        patches = _normalised(view.coarse_grey[self.rows, self.columns])[0]
        shifts_px = np.linalg.norm(np.einsum("pij,pj->pi", self.to_shift, patches - self.patches), axis=1)
        is_alike = np.einsum("pj,pj->p", patches, self.patches) > LEAST_CORRELATION
        return bool(np.mean(is_alike & (shifts_px < STILL_PX)) >= LEAST_STILL_SHARE)


def _normalised(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """So that a cloud changes nothing. Also returns the lengths that they had."""
    centred = patches - patches.mean(axis=1, keepdims=True)
    lengths = np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1.0)
    return centred / lengths, lengths
