"""What the camera estimation uses of one picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from aspogamo.camera.ridges import Ridges, find_ridges
from aspogamo.colour.grass import LIKELY_DISTANCE, Grass, field_hull
from aspogamo.colour.mixture import ColourClass, colour_codes
from aspogamo.football.people import People, Score
from aspogamo.video.picture import Picture

WIDTH_PX = 960  # far lines survive at this width; every pixel figure in this package refers to it
COARSE_WIDTH_PX = 480  # enough for masks and flow
TALLEST_PX = 800  # an upright picture is part of a wide one, and is enlarged no more than that would be
NARROWEST_WHOLE = 1.2  # width over height
LINE_CLOSING = np.ones((5, 5), np.uint8)  # fills a line in the mask only if it has grass on both sides
PAINT_CLOSING = np.ones((15, 15), np.uint8)
NEIGHBOURS = np.ones((3, 3), np.uint8)
LEAST_BLUE_SHARE = 0.5
BOX_MARGIN = 0.1  # of a person's height: arms and boots stick out of boxes
LEAST_FIELD_SHARE = 0.15
LEAST_RIDGES_PX = 300.0  # with less line in view no fit could be checked
TALLEST_PERSON_SHARE = 0.25  # of the picture's height
FEWEST_PLAYERS = 5
PLAYERS_OF_A_MAIN_VIEW, TALLEST_IN_A_MAIN_VIEW = 6, 0.15  # the latter as a share of the picture's height
SURROUND, HIDDEN, FIELD = 0, 128, 255


def line_image_size_px(size_px: tuple[int, int]) -> tuple[int, int]:
    width_px = min(WIDTH_PX, 2 * max(round(TALLEST_PX / 2 * size_px[0] / size_px[1]), 1))
    return width_px, max(round(size_px[1] * width_px / size_px[0]), 1)


def is_crop(size_px: tuple[int, int]) -> bool:
    """Whether a picture was cut from a wide one, by a window that may follow the ball."""
    return size_px[0] < NARROWEST_WHOLE * size_px[1]


@dataclass(eq=False)
class LineImage:
    """The brightness, and what each place shows: FIELD, SURROUND, or HIDDEN by a person or a graphic."""

    grey: np.ndarray
    coarse_grey: np.ndarray
    coarse_blue: np.ndarray
    on_grass: np.ndarray  # of the coarse size, as the next is
    regions: np.ndarray
    scale: float  # our pixels per pixel of the picture
    boxes: np.ndarray = field(default_factory=lambda: np.empty((0, 4)))  # people: left, top, width, height
    _clear_people: int = 0

    @classmethod
    def of(
        cls,
        picture: Picture,
        grass: Grass | None,
        graphics_mask: np.ndarray | None = None,
        lines: ColourClass | None = None,
    ) -> Self:
        """With the lines' colours known, even paint that is wide or smeared counts as field.

        With no grass, it shows no field, and serves only for the flow.
        """
        width_px = line_image_size_px(picture.size_px)[0]
        coarse_grey = picture.grey(width_px * COARSE_WIDTH_PX // WIDTH_PX)
        if grass is None:
            blue, on_grass, regions = coarse_grey, *np.zeros((2, *coarse_grey.shape), np.uint8)
        else:
            bgr = picture.bgr(coarse_grey.shape[1])
            blue, on_grass = cv2.extractChannel(bgr, 0), grass.mask(bgr)
            regions = cv2.morphologyEx(on_grass, cv2.MORPH_CLOSE, LINE_CLOSING)
            if lines is not None:
                painted = lines.distance_table[colour_codes(bgr)] < LIKELY_DISTANCE
                regions[painted & (cv2.morphologyEx(on_grass, cv2.MORPH_CLOSE, PAINT_CLOSING) > 0)] = FIELD
        if graphics_mask is not None:
            covered = cv2.resize(graphics_mask.astype(np.uint8), regions.shape[::-1], interpolation=cv2.INTER_NEAREST)
            regions[covered > 0] = HIDDEN
        return cls(picture.grey(width_px), coarse_grey, blue, on_grass, regions, width_px / picture.size_px[0])

    def hide_people(self, people: People) -> None:
        """Keep the people out of the line search and the flow."""
        self.boxes = people.boxes[people.scores >= Score.LIKELY] * self.scale
        self._clear_people = int((people.scores >= Score.CLEAR).sum())
        margins = BOX_MARGIN * self.boxes[:, 3:]
        corners = np.c_[self.boxes[:, :2] - margins, self.boxes[:, :2] + self.boxes[:, 2:] + margins]
        for left, top, right, bottom in (corners * COARSE_WIDTH_PX / WIDTH_PX).astype(int).tolist():
            cv2.rectangle(self.regions, (left, top), (right, bottom), HIDDEN, cv2.FILLED)
        if is_crop(self.size_px) and not self._clear_people:  # among so few people, socks may outvote them
            self.boxes = self.boxes[:0]

    @property
    def size_px(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    @property
    def shows_field(self) -> bool:
        return bool(np.mean(self.regions == FIELD) > LEAST_FIELD_SHARE)

    @property
    def could_be_fitted(self) -> bool:
        """Whether a first fit is worth trying: there are field and lines, and no close-up of people."""
        is_close = len(self.boxes) > 0 and np.median(self.boxes[:, 3]) > TALLEST_PERSON_SHARE * self.size_px[1]
        return self.shows_field and not is_close and self.ridges.weights_px.sum() > LEAST_RIDGES_PX

    @property
    def is_wide(self) -> bool:
        """Whether this looks like a view of play. In a close-up, boots and knees pass for people, but not clearly."""
        return self.shows_field and self._clear_people >= FEWEST_PLAYERS

    @property
    def shows_play(self) -> bool:
        """Whether there are as many people, and as small, as in a view that a whole match is filmed in."""
        tallest_px = TALLEST_IN_A_MAIN_VIEW * self.size_px[1]
        return len(self.boxes) >= PLAYERS_OF_A_MAIN_VIEW and bool(np.median(self.boxes[:, 3]) < tallest_px)

    @cached_property
    def ridges(self) -> Ridges:
        return find_ridges(self.grey, cv2.resize(self._on_field(), self.size_px, interpolation=cv2.INTER_NEAREST))

    @cached_property
    def uncluttered(self) -> Self:
        """The same, with long white lines alone for ridges, and the broad ones at the foot of a low camera too."""
        painted = cv2.morphologyEx(self._on_field(), cv2.MORPH_CLOSE, PAINT_CLOSING)
        painted[self.regions == HIDDEN] = 0
        view = replace(self)
        broad = find_ridges(self.coarse_grey, painted)
        ridges = self.ridges.with_broad(broad, WIDTH_PX / COARSE_WIDTH_PX).in_long_lines()
        white = ridges[~self._are_yellow(ridges)]
        view.ridges = white if white.weights_px.sum() > LEAST_RIDGES_PX else ridges
        return view

    def _are_yellow(self, ridges: Ridges) -> np.ndarray:
        """As other sports' lines are. White paint stands out from grass in blue at least as much as in brightness."""
        columns, rows = (ridges.centres_px * COARSE_WIDTH_PX / WIDTH_PX).astype(int).T
        rows = rows.clip(max=len(self.coarse_grey) - 1)
        grey, blue = (
            cv2.dilate(cv2.morphologyEx(plane, cv2.MORPH_TOPHAT, PAINT_CLOSING), NEIGHBOURS)[rows, columns]
            for plane in (self.coarse_grey, self.coarse_blue)
        )
        return blue < LEAST_BLUE_SHARE * grey

    def _on_field(self) -> np.ndarray:
        on_field = (self.regions == FIELD) * np.uint8(255)
        return on_field & field_hull(on_field)  # not green seats or boards
