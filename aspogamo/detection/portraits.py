"""A few bytes on how each person looks from crown to boots, from which a match can learn to tell team-mates apart."""

import cv2
import numpy as np

from aspogamo.football.people import PORTRAIT_SIZE
from aspogamo.video.picture import Picture

WIDTH_PX, HEIGHT_PX = 32, 56
MARGIN = 0.05  # in heights, above and below the box
# Hair, face, shoulders, chest, waist, shorts, knees, socks and boots, in heights below the crown.
ZONE_EDGES = np.array([0, 0.07, 0.15, 0.27, 0.4, 0.52, 0.63, 0.75, 0.88, 1.0])
CLEAR_AND_SOLID = (6.0, 22.0)  # distances from the ground's colour between which a pixel becomes the person's
LIGHTNESS_WEIGHT = 0.3  # in that distance: shadows and mown stripes change little else
LEAST_BREADTH_PX = 1.2  # of a row that is part of the person

# How far from the middle of the box each row of a person reaches.
_HALF_WIDTHS = np.interp(np.arange(HEIGHT_PX) / HEIGHT_PX, [0.1, 0.3, 0.6, 0.9], [0.13, 0.2, 0.2, 0.26]) * HEIGHT_PX
_REACH = (np.abs(np.arange(WIDTH_PX) + 0.5 - WIDTH_PX / 2) < _HALF_WIDTHS[:, None]).astype(np.float32)


def portraits(picture: Picture, boxes: np.ndarray) -> np.ndarray:
    """(n, PORTRAIT_SIZE): for each zone of the body, its mean colour, its extreme colours and its breadth."""
    count = len(boxes)
    if not count:
        return np.empty((0, PORTRAIT_SIZE), np.uint8)
    sizes = boxes[:, 3:] * (1 + 2 * MARGIN) * np.array([WIDTH_PX / HEIGHT_PX, 1])
    patches = picture.bgr_patches(np.c_[boxes[:, :2] + (boxes[:, 2:] - sizes) / 2, sizes], (WIDTH_PX, HEIGHT_PX))
    colours = cv2.cvtColor(patches.reshape(-1, WIDTH_PX, 3), cv2.COLOR_BGR2YCrCb).reshape(patches.shape)
    return described(colours)


def described(patches: np.ndarray) -> np.ndarray:
    colours = patches.transpose(3, 0, 1, 2).astype(np.float32, order="C")
    count = len(patches)
    ground = np.median(colours[..., [0, 1, -2, -1]][:, :, HEIGHT_PX // 3 :].reshape(3, count, -1), axis=2)
    contrasts = colours - ground[..., None, None]
    distances = np.sqrt((LIGHTNESS_WEIGHT * contrasts[0]) ** 2 + contrasts[1] ** 2 + contrasts[2] ** 2)
    clear, solid = CLEAR_AND_SOLID
    cover = np.clip((distances - clear) / (solid - clear), 0, 1) * _REACH

    rows = cover.sum(axis=2)
    is_body = rows > LEAST_BREADTH_PX
    crowns = np.minimum(is_body.argmax(axis=1), HEIGHT_PX // 6)
    soles = HEIGHT_PX - np.minimum(is_body[:, ::-1].argmax(axis=1), HEIGHT_PX // 5)
    depths = (np.arange(HEIGHT_PX) + 0.5 - crowns[:, None]) / (soles - crowns)[:, None]
    zones = (depths[:, None] >= ZONE_EDGES[:-1, None]) & (depths[:, None] < ZONE_EDGES[1:, None])

    def by_zone(values: np.ndarray) -> np.ndarray:
        return (zones.astype(np.float32) @ values.sum(axis=-1)[..., None])[..., 0]

    areas = by_zone(cover) + 0.5
    means = by_zone(contrasts * cover) / areas
    light, red, blue = contrasts
    skin = np.clip(red - np.abs(blue) / 2, 0, None)
    leanings = np.stack([light, -light, red, blue, skin]).clip(0) * cover
    extremes = np.sqrt(np.sqrt(by_zone(np.square(np.square(leanings))) / areas))
    breadths = areas / zones.sum(axis=2)
    features = np.concatenate([means + ground[..., None], extremes, 12 * breadths[None]])
    return np.clip(np.rint(features), 0, 255).astype(np.uint8).transpose(1, 2, 0).reshape(count, -1)
