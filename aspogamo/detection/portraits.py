"""A few bytes on how each person looks from crown to boots, from which a match can learn to tell team-mates apart."""

import cv2
import numpy as np

from aspogamo.football.people import PORTRAIT_SIZE, People, Score
from aspogamo.video.picture import Picture

WIDTH_PX, HEIGHT_PX = 32, 56
MARGIN = 0.05  # in heights, above and below the box
# Hair, face, neck, shoulders, arms, shorts, thighs, knees, socks and boots, in heights below the crown.
ZONE_EDGES = np.array([0, 0.05, 0.1, 0.16, 0.3, 0.52, 0.65, 0.74, 0.82, 0.91, 1])
CLEAR, SOLID = 6.0, 22.0  # distances from the ground's colour between which a pixel becomes the person's
LIGHTNESS_WEIGHT = 0.3  # in that distance: shadows and mown stripes change little else
LEAST_BREADTH_PX = 1.2  # of a row that is part of the person
BREADTH_STEPS_PER_PX = 12

# How far from the middle of the box each row of a person reaches.
_HALF_WIDTHS = np.interp(np.arange(HEIGHT_PX) / HEIGHT_PX, [0.1, 0.3, 0.6, 0.9], [0.13, 0.2, 0.2, 0.26]) * HEIGHT_PX
_REACH = (np.abs(np.arange(WIDTH_PX) + 0.5 - WIDTH_PX / 2) < _HALF_WIDTHS[:, None]).astype(np.float32)


def portraits(picture: Picture, people: People, is_covered: np.ndarray | bool = False) -> np.ndarray:
    """(n, PORTRAIT_SIZE) bytes, all zeros for doubtful detections and for those whom someone covers."""
    found = np.zeros((len(people), PORTRAIT_SIZE), np.uint8)
    rows = np.flatnonzero((people.scores >= Score.NEUTRAL) & np.logical_not(is_covered))
    if len(rows):
        boxes = people.boxes[rows]
        sizes = boxes[:, 3:] * (1 + 2 * MARGIN) * np.array([WIDTH_PX / HEIGHT_PX, 1])
        patches = picture.bgr_patches(np.c_[boxes[:, :2] + (boxes[:, 2:] - sizes) / 2, sizes], (WIDTH_PX, HEIGHT_PX))
        strip = cv2.cvtColor(patches.reshape(-1, WIDTH_PX, 3), cv2.COLOR_BGR2YCrCb)
        found[rows] = _described(strip.reshape(patches.shape))
    return found


def _described(patches: np.ndarray) -> np.ndarray:
    """Each zone's mean colour, its breadth, and how light, red and like skin its most telling pixels are."""
    count, colours = len(patches), patches.transpose(3, 0, 1, 2).astype(np.float32, order="C")
    ground = np.median(colours[:, :, HEIGHT_PX // 3 :, [0, -1]].reshape(3, count, -1), axis=2)
    contrasts = colours - ground[..., None, None]
    light, red, blue = contrasts
    distances = np.sqrt((LIGHTNESS_WEIGHT * light) ** 2 + red**2 + blue**2)
    cover = np.clip((distances - CLEAR) / (SOLID - CLEAR), 0, 1) * _REACH
    zones = _zones(cover)

    def by_zone(values: np.ndarray) -> np.ndarray:
        return (zones @ (values @ np.ones((WIDTH_PX, 1), np.float32)))[..., 0]

    areas = by_zone(cover) + 0.5
    means = by_zone(contrasts * cover) / areas + ground[..., None]
    leanings = np.maximum(np.stack([light, red, red - np.abs(blue) / 2]), 0) * cover
    extremes = (by_zone(np.square(np.square(leanings))) / areas) ** 0.25
    features = np.concatenate([means, extremes, BREADTH_STEPS_PER_PX * areas[None] / zones.sum(axis=2)])
    return np.clip(np.rint(features), 0, 255).astype(np.uint8).transpose(1, 2, 0).reshape(count, -1)


def _zones(cover: np.ndarray) -> np.ndarray:
    """(n, zones, rows): 1 where a row is in a zone. They are measured on the body, which a box fits only roughly."""
    is_body = cover.sum(axis=2) > LEAST_BREADTH_PX
    crowns = np.minimum(is_body.argmax(axis=1), HEIGHT_PX // 6)
    soles = HEIGHT_PX - np.minimum(is_body[:, ::-1].argmax(axis=1), HEIGHT_PX // 5)
    depths = ((np.arange(HEIGHT_PX) + 0.5 - crowns[:, None]) / (soles - crowns)[:, None])[:, None]
    return ((depths >= ZONE_EDGES[:-1, None]) & (depths < ZONE_EDGES[1:, None])).astype(np.float32)
