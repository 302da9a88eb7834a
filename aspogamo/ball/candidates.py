"""What may be the ball in one picture. Which candidate is the ball is decided later, along a path.

Three steps, each dearer and given fewer places than the last: bright spots, a small network that sieves them on coarse
patches, and a convolutional one that judges the rest at full size. `training/fit_ball.py` fits both.
In a video, spots that have moved against their background go first.
"""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from aspogamo.ball.spots import SURROUNDINGS_PX, Spots, coarse_patches, find_spots, motions, search_levels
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

COMPARED_SPOTS = 1500  # with the picture before; a crowd gives thousands
SIEVED_SPOTS = 600  # nearly every ball on grass ranks above this
CLARITY_WEIGHT = 0.5  # log odds for each e-fold of a spot's rank, which the sieve does not know
# A spot is favoured once for having moved, and once for being where the ball may just have been.
FAVOURED_CLARITY, FAVOURED_LOG_ODDS = 2.0, 2.0
FOLLOWED_CANDIDATES, FOLLOWED_DIAMETERS = 2, 3.0
JUDGED_SPOTS, FIRST_JUDGED_SPOTS = 32, 8  # the rest are spared if one of the first is plainly a moving ball
PLAIN_SCORE, PLAIN_MOTION = 0.9, 0.5
GLANCE_EFFORT, NEARBY_EFFORT = 0.6, 0.25
GLANCE_DIAMETERS = 18.0  # a hard kick takes the ball this far between two analysed pictures
MOST_CANDIDATES = 12
LEAST_SCORE = 0.0005  # a path can still use a candidate this weak, between stronger ones
COARSE_PATCH_SIZE, COARSE_PATCH_DIAMETERS = 9, 3.4
PATCH_SIZE, PATCH_DIAMETERS = 28, 5.6  # over a metre across: room for the leg that a boot belongs to
NETWORKS = "networks"


@dataclass(frozen=True, eq=False)
class BallCandidates(Rows):
    """One row a candidate, best first, in the picture's pixels."""

    centres: np.ndarray  # (n, 2)
    diameters: np.ndarray  # (n,) that a ball would have there
    scores: np.ndarray  # (n,) the probability, from this picture alone, that this is a ball
    motions: np.ndarray  # (n,) 0 if it was there in the picture before, 1 if not; NaN with no such picture

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 2)), np.empty(0), np.empty(0), np.empty(0))

    @property
    def boxes(self) -> np.ndarray:
        """(n, 4) left, top, width, height."""
        return _squares(self.centres, self.diameters)

    def are_plain(self, may_rest: bool = False) -> np.ndarray:
        """Which are plainly a ball, and a moving one unless it may be at rest."""
        return (self.scores > PLAIN_SCORE) & (may_rest | (self.motions > PLAIN_MOTION))


@dataclass(frozen=True, eq=False)
class Searched:
    """A picture, or a square of it, at the size that it is searched at."""

    bgr: np.ndarray
    levels: np.ndarray
    scale: float  # of its pixels to the picture's
    corner_px: np.ndarray  # in the picture
    row_diameters: np.ndarray  # in its own pixels

    @classmethod
    def of(cls, picture: Picture, row_diameters: np.ndarray, around_px: np.ndarray | None = None) -> Self:
        """The whole picture, or as far from a place as a ball goes between two pictures."""
        width, height = picture.size_px
        search_width = min(width, SEARCH_WIDTH_PX)
        if row_diameters[height // 2] * search_width / width > LARGEST_SEARCHED_DIAMETER_PX:
            search_width //= 2
        scale, corner, size = search_width / width, np.zeros(2), np.array(picture.size_at(search_width))
        if around_px is None:
            bgr = picture.bgr(search_width)
        else:
            around_px = around_px.clip(0, (width - 1, height - 1))
            reach = GLANCE_DIAMETERS * row_diameters[int(around_px[1])] * scale + SURROUNDINGS_PX
            corner = np.floor(around_px * scale - reach).clip(0)
            size = np.minimum(np.ceil(around_px * scale + reach), size) - corner
            bgr = picture.bgr_patches(np.r_[corner, size][None] / scale, (int(size[0]), int(size[1])))[0]
        diameters = np.interp((corner[1] + np.arange(len(bgr))) / scale, np.arange(height), row_diameters) * scale
        return cls(bgr, search_levels(bgr), scale, corner / scale, diameters)

    def spots(self) -> Spots:
        return find_spots(self.bgr, self.levels, self.row_diameters)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return points / self.scale + self.corner_px

    def cut_out(self, spots: Spots) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The spots' centres and diameters in the picture's pixels, and their coarse patches."""
        diameters = self.row_diameters[spots.centres[:, 1].astype(int)]
        steps_px = diameters * COARSE_PATCH_DIAMETERS / COARSE_PATCH_SIZE
        coarse = coarse_patches(self.bgr, spots.centres, steps_px, COARSE_PATCH_SIZE)
        return self.to_picture(spots.centres), diameters / self.scale, coarse


class BallFinder:
    """Finds the candidates in a still, or in a shot's pictures one after another."""

    def __init__(self, graphics_mask: np.ndarray | None = None) -> None:
        self._graphics_mask = graphics_mask
        self._earlier: tuple[Camera, Searched] | None = None  # the last picture that was searched all over
        self._latest = BallCandidates.none()  # in that picture's pixels, though they may be of a later one

    def find(self, picture: Picture, camera: Camera | None, people: People, effort: float = 1.0) -> BallCandidates:
        """The few places that look most like a ball. With no camera, the people's heights give the ball's size.

        `effort` is the share of the usual spots that the networks see.
        """
        sizes = diameters_by_people(people.boxes, picture.size_px) if camera is None else _diameters_by_camera(camera)
        searched = Searched.of(picture, sizes)
        self._latest = self._candidates(picture, searched, camera, effort)
        self._earlier = None if camera is None else (camera, searched)
        return self._latest

    def glance(self, picture: Picture, camera: Camera, is_calm: bool) -> BallCandidates:
        """A quicker search, between two full ones. A ball that was plain to see is first sought where it was.

        One at rest may be a spare, so it counts only while the players are calm.
        """
        lead = self._latest[self._latest.are_plain(is_calm)][:1]
        if self._earlier and len(lead):
            place_px = np.nan_to_num(self._earlier[0].to_view_of(camera, lead.centres)[0])
            searched = Searched.of(picture, _diameters_by_camera(camera), place_px)
            found = self._candidates(picture, searched, camera, NEARBY_EFFORT)
            if found.are_plain(is_calm).any():
                self._latest = replace(found, centres=camera.to_view_of(self._earlier[0], found.centres))
                return found
        return self.find(picture, camera, People.nobody(), GLANCE_EFFORT)

    def _candidates(self, picture: Picture, searched: Searched, camera: Camera | None, effort: float) -> BallCandidates:
        spots = searched.spots()
        spots = spots[_largest(spots.clarity, COMPARED_SPOTS)]
        if (mask := self._graphics_mask) is not None:
            columns, rows = (searched.to_picture(spots.centres) * mask.shape[::-1] / picture.size_px).astype(int).T
            spots = spots[mask[rows.clip(max=len(mask) - 1), columns] == 0]
        moved, expected = self._since_earlier(searched, spots, camera)
        favour = np.nan_to_num(moved) + expected
        clearest = np.argsort(-spots.clarity * (1 + FAVOURED_CLARITY * favour))[: int(effort * SIEVED_SPOTS)]
        centres, diameters, coarse = searched.cut_out(spots[clearest])
        promise = _run("sieve", coarse)[:, 0] - CLARITY_WEIGHT * np.log1p(np.arange(len(coarse)))
        best = np.argsort(-promise - FAVOURED_LOG_ODDS * favour[clearest])[: int(effort * JUDGED_SPOTS)]
        found = BallCandidates.none()
        for batch in np.split(best, [FIRST_JUDGED_SPOTS]):
            if len(batch) and not found.are_plain().any():
                found = found.joined([found, _judge(picture, centres[batch], diameters[batch], moved[clearest[batch]])])
        return _distinct(found)

    def _since_earlier(self, searched: Searched, spots: Spots, camera: Camera | None) -> tuple[np.ndarray, np.ndarray]:
        """Each spot's motion, and whether it is near one of the best candidates of the picture before."""
        if camera is None or self._earlier is None:
            return np.full(len(spots), np.nan), np.zeros(len(spots), bool)
        (earlier_camera, earlier), best = self._earlier, self._latest[:FOLLOWED_CANDIDATES]
        earlier_px = camera.to_view_of(earlier_camera, searched.to_picture(spots.centres))
        gaps_px = np.hypot(earlier_px[:, 0] - best.centres[:, :1], earlier_px[:, 1] - best.centres[:, 1:])
        is_near = gaps_px < FOLLOWED_DIAMETERS * best.diameters[:, None]
        moved = motions(spots.centres, spots.contrasts, searched.levels, earlier.levels, earlier_px * earlier.scale)
        return moved, is_near.any(axis=0)


def diameters_by_people(boxes: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """The ball's size in each row of a picture, from a line through the people's heights against their feet's rows."""
    width, height = size_px
    if not len(boxes):
        return np.full(height, USUAL_DIAMETER_PER_WIDTH * width)
    person_px = Sizes.from_boxes(boxes).at_feet(np.maximum(np.arange(height), (boxes[:, 1] + boxes[:, 3]).min()))
    return person_px * BALL_DIAMETER_M / PERSON_HEIGHT_M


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


def _judge(picture: Picture, centres: np.ndarray, diameters: np.ndarray, moved: np.ndarray) -> BallCandidates:
    """The network gives the log odds of a ball, and the way from the spot to its centre, in diameters."""
    verdicts = _run("judge", fine_patches(picture, centres, diameters))
    scores = (1 + np.tanh(verdicts[:, 0] / 2)) / 2
    return BallCandidates(centres + verdicts[:, 1:] * diameters[:, None], diameters, scores, moved)


def _distinct(candidates: BallCandidates) -> BallCandidates:
    """The best few, without those that are the same ball as a better one."""
    reach = _squares(candidates.centres, 2 * candidates.diameters)
    kept = cv2.dnn.NMSBoxes(reach.tolist(), candidates.scores.tolist(), LEAST_SCORE, nms_threshold=0.3)
    return candidates[np.array(kept, int)[:MOST_CANDIDATES]]


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """Their indices, in the order given."""
    return np.flatnonzero(values >= (np.partition(values, -count)[-count] if len(values) > count else -np.inf))


def _squares(centres: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return np.c_[centres - sides[:, None] / 2, sides, sides]


def _run(network: str, patches: np.ndarray) -> np.ndarray:
    if not len(patches):
        return np.empty((0, 3))
    return load_network("aspogamo.ball", f"{NETWORKS}/{network}.onnx").run(None, {"patches": patches})[0].astype(float)
