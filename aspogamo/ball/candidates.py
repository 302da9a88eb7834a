"""What may be the ball in one picture. Which candidate is the ball is decided later, along a path.

Three steps, each dearer and given fewer places than the last: bright spots, a small network that sieves them on coarse
patches, and a convolutional one that judges the rest at full size. `training/fit_ball.py` fits both.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from aspogamo.ball.spots import coarse_patches, find_spots
from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.detection.cues.sizes import Sizes
from aspogamo.football.people import People
from aspogamo.networks import load_network
from aspogamo.rows import Rows
from aspogamo.video.picture import Picture

BALL_DIAMETER_M = 0.22
FAR_CORNER_M = 60.0  # how much further from the camera than the centre spot the ground of play can be
HIGH_BALL_M = 15.0  # the same, for the usual ball that is seen against the stands
USUAL_DIAMETER_PER_WIDTH = 1 / 200  # of a main camera, for a picture with no camera and nobody in it
SEARCH_WIDTH_PX = 960
LARGEST_SEARCHED_DIAMETER_PX = 9.0  # a larger ball breaks up into its panels, so the picture is halved

SIEVED_SPOTS = 800  # a crowd gives thousands, and nearly every ball on grass ranks above this
CLARITY_WEIGHT = 0.5  # log odds for each e-fold of a spot's rank, which the sieve does not know
JUDGED_SPOTS = 40
MOST_CANDIDATES = 10
LEAST_SCORE = 0.0005  # a path can still use a candidate this weak, between stronger ones
COARSE_PATCH_SIZE, COARSE_PATCH_DIAMETERS = 9, 3.4
PATCH_SIZE, PATCH_DIAMETERS = 24, 4.8  # a metre across: room for the leg that a boot belongs to
NETWORKS = "networks"


@dataclass(frozen=True, eq=False)
class BallCandidates(Rows):
    """One row a candidate, best first, in the picture's pixels."""

    centres: np.ndarray  # (n, 2)
    diameters: np.ndarray  # (n,) that a ball would have there
    scores: np.ndarray  # (n,) the probability, from this picture alone, that this is a ball

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 2)), np.empty(0), np.empty(0))

    @property
    def boxes(self) -> np.ndarray:
        """(n, 4) left, top, width, height."""
        return _squares(self.centres, self.diameters)


def find_ball_candidates(
    picture: Picture, camera: Camera | None, people: People, graphics_mask: np.ndarray | None = None
) -> BallCandidates:
    """The few places that look most like a ball. With no camera, the people's heights give the ball's size."""
    size_px = picture.size_px
    row_diameters = diameters_by_people(people.boxes, size_px) if camera is None else _diameters_by_camera(camera)
    centres, diameters, coarse = propose(picture, row_diameters, SIEVED_SPOTS)
    promise = _run("sieve", coarse)[:, 0] - CLARITY_WEIGHT * np.log1p(np.arange(len(coarse)))
    if graphics_mask is not None:
        columns, rows = (centres * graphics_mask.shape[::-1] / size_px).astype(int).T
        promise[graphics_mask[rows, columns] > 0] = -np.inf
    best = np.argsort(-promise)[: min(JUDGED_SPOTS, np.isfinite(promise).sum())]
    return _distinct(_judge(picture, centres[best], diameters[best]))


def diameters_by_people(boxes: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """The ball's size in each row of a picture, from a line through the people's heights against their feet's rows."""
    width, height = size_px
    if not len(boxes):
        return np.full(height, USUAL_DIAMETER_PER_WIDTH * width)
    person_px = Sizes.from_boxes(boxes).at_feet(np.maximum(np.arange(height), (boxes[:, 1] + boxes[:, 3]).min()))
    return person_px * BALL_DIAMETER_M / PERSON_HEIGHT_M


def propose(picture: Picture, row_diameters: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centres, diameters and coarse patches of the clearest spots."""
    width, height = picture.size_px
    search_width = min(width, SEARCH_WIDTH_PX)
    if row_diameters[height // 2] * search_width / width > LARGEST_SEARCHED_DIAMETER_PX:
        search_width //= 2
    bgr, scale = picture.bgr(search_width), search_width / width
    searched_diameters = np.interp(np.arange(len(bgr)) / scale, np.arange(height), row_diameters) * scale
    centres = find_spots(bgr, searched_diameters, count)
    diameters = searched_diameters[centres[:, 1].astype(int)]
    coarse = coarse_patches(bgr, centres, diameters * COARSE_PATCH_DIAMETERS / COARSE_PATCH_SIZE, COARSE_PATCH_SIZE)
    return centres / scale, diameters / scale, coarse


def fine_patches(picture: Picture, centres: np.ndarray, diameters: np.ndarray) -> np.ndarray:
    return picture.bgr_patches(_squares(centres, PATCH_DIAMETERS * diameters), (PATCH_SIZE, PATCH_SIZE))


def _diameters_by_camera(camera: Camera) -> np.ndarray:
    """The size of a ball on the ground is linear in the row, so two rows give all."""
    width, height = camera.size_px
    rays = camera.rays(np.array([(width / 2, 0.0), (width / 2, height)]))  # of depth 1
    inverse_depths = np.linspace(-rays[0, 2], -rays[1, 2], height) / camera.position_m[2]
    centre_m = np.linalg.norm(camera.position_m)
    inverse_depths[inverse_depths < 1 / (centre_m + FAR_CORNER_M)] = 1 / (centre_m + HIGH_BALL_M)
    return camera.focal_px * BALL_DIAMETER_M * inverse_depths


def _judge(picture: Picture, centres: np.ndarray, diameters: np.ndarray) -> BallCandidates:
    """The network gives the log odds of a ball, and the way from the spot to its centre, in diameters."""
    verdicts = _run("judge", fine_patches(picture, centres, diameters))
    scores = (1 + np.tanh(verdicts[:, 0] / 2)) / 2
    return BallCandidates(centres + verdicts[:, 1:] * diameters[:, None], diameters, scores)


def _distinct(candidates: BallCandidates) -> BallCandidates:
    """The best few, without those that are the same ball as a better one."""
    reach = _squares(candidates.centres, 2 * candidates.diameters)
    kept = cv2.dnn.NMSBoxes(reach.tolist(), candidates.scores.tolist(), LEAST_SCORE, nms_threshold=0.3)
    return candidates[np.array(kept, int)[:MOST_CANDIDATES]]


def _squares(centres: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return np.c_[centres - sides[:, None] / 2, sides, sides]


def _run(network: str, patches: np.ndarray) -> np.ndarray:
    if not len(patches):
        return np.empty((0, 3))
    return load_network("aspogamo.ball", f"{NETWORKS}/{network}.onnx").run(None, {"patches": patches})[0].astype(float)
