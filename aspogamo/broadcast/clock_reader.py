"""Find the burned-in clock by its tick, and read it in each analysed frame.

A clock is a spot that changes at once, about every second, while what stands to its left does not.
"""

from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np

from aspogamo.broadcast.digits import STRIP_SIZE_PX, UNREAD, read_times
from aspogamo.broadcast.footage import spread
from aspogamo.broadcast.graphics import middle_of
from aspogamo.football.match import PERIOD_ENDS_S
from aspogamo.video.picture import Picture

WIDTH_PX = 960  # the lengths below are at this width
WINDOW_S = 3.2  # holds a tick even at half speed
LONG_SILENT_WINDOWS = 6  # after so many, the video probably has no clock, and it is sought less often
CELL_PX = 4  # of the map of changes
MINUTES_CELLS = 5  # from the last digit back to digits that seldom change
LEAST_TICK = 3.0  # grey levels, over a digit's worth of cells
# Lettering: grey levels from pixel to pixel, and the share of that by which it may change from picture to picture.
LEAST_STROKE, STRAY_STROKE = 5.0, 0.3
STEADY_PICTURES = 6
CANDIDATES = 5
SCALES = (0.72, 0.95, 1.25, 1.65, 2.2)  # pixels to a strip's pixel: digits from 1.2% to 6% of the picture's height
LAST_DIGIT_PX = 16.0  # from a strip's right edge
ZOOMS, RISES_PX = (0.8, 1, 1.25), (-4, -2, 0, 2, 4)  # tried round the first strip that reads
TRIED_PICTURES = 8
SURE = 0.5
ODD_MINUTES = 0.4  # the vote of a reading with one digit of minutes or three: one may be lost, or be the score's
# In added time some clocks stand at the period's end, while a second one beside them counts from 0.
LONGEST_ADDED_S = 20 * 60
BESIDE_PX = (range(-120, 121, 15), range(-36, 37, 4))  # in a strip's pixels


@dataclass(frozen=True)
class _Place:
    u_px: float  # of the last digit
    v_px: float
    scale: float
    added_s: int = 0

    def strip(self, grey: np.ndarray) -> np.ndarray:
        (width, height), scale = STRIP_SIZE_PX, self.scale
        left, top = self.u_px - scale * (width - LAST_DIGIT_PX), self.v_px - scale * (height - 1) / 2
        to_grey, flags = np.array([[scale, 0, left], [0, scale, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(grey, to_grey, STRIP_SIZE_PX, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def read(self, greys: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        seconds, sureness, _ = read_times(np.array([self.strip(grey) for grey in greys]))
        return np.where(sureness > SURE, seconds + self.added_s, UNREAD), sureness


class _Fit(NamedTuple):
    place: _Place
    shown_s: int
    worth: float
    grey: np.ndarray  # a picture that shows it


class ClockReader:
    """Give it pictures in order. It looks for the clock afresh wherever the one that it knows does not tick."""

    def __init__(self) -> None:
        self._shown_s: list[int] = []
        self._earlier: list[np.ndarray] = []  # the top and bottom of each picture of the window before
        self._window: list[np.ndarray] = []
        self._window_start_s = 0.0
        self._place: _Place | None = None
        self._silent_windows = 0  # in a row, with no tick

    def add(self, picture: Picture) -> None:
        if self._window and picture.time_s - self._window_start_s > WINDOW_S:
            self._read_window()
        if not self._window:
            self._window_start_s = picture.time_s
        grey = picture.grey(WIDTH_PX)
        self._window.append(np.delete(grey, middle_of(grey.shape)[0], axis=0))

    def shown_s(self) -> list[int]:
        """For each picture, or UNREAD."""
        if self._window:
            self._read_window(is_last=True)
        return self._shown_s

    def _read_window(self, is_last: bool = False) -> None:
        count, greys = len(self._window), self._earlier + self._window
        shown_s = self._place.read(self._window)[0] if self._place else np.full(count, UNREAD)
        shown_s = np.array([*self._shown_s[len(self._shown_s) - len(self._earlier) :], *shown_s])
        self._silent_windows = 0 if _ticks(shown_s[-count - 1 :]) else self._silent_windows + 1
        # A search covers the window before too, so after one in vain the next window can wait.
        every = 2 if self._silent_windows < LONG_SILENT_WINDOWS else 4
        is_due = self._silent_windows % every == 1 or (is_last and self._silent_windows > 0)
        if is_due and (found := _find_clock(greys)):
            anew_s = found.read(greys)[0]
            if _ticks(anew_s[-count - 1 :]):
                is_better = (shown_s == UNREAD) | (np.arange(len(greys)) >= len(self._earlier))
                self._place, shown_s, self._silent_windows = found, np.where(is_better, anew_s, shown_s), 0
        self._shown_s[len(self._shown_s) - len(self._earlier) :] = shown_s.tolist()
        self._earlier, self._window = self._window, []


def _ticks(shown_s: np.ndarray) -> int:
    return int((np.abs(np.diff(shown_s[shown_s != UNREAD])) == 1).sum())


def _find_clock(greys: list[np.ndarray]) -> _Place | None:
    """Of several that tick, the match's shows the most: the others count added time."""
    fits = [fit for spot in _ticking_spots(greys) if (fit := _best_fit(greys, *spot))]
    if not fits:
        return None
    latest_s = max(fit.shown_s for fit in fits)
    fit = max((fit for fit in fits if fit.shown_s > latest_s - LONGEST_ADDED_S), key=lambda fit: fit.worth)
    return replace(fit.place, added_s=_standing_beside(fit.place, fit.grey) if fit.shown_s < LONGEST_ADDED_S else 0)


def _ticking_spots(greys: list[np.ndarray]) -> list[tuple[float, float, int]]:
    """Each spot's column and row, and the picture that follows its clearest tick."""
    if len(greys) < 6:
        return []
    changes = np.array([_in_cells(cv2.absdiff(*pair)) for pair in pairwise(greys)]).astype(np.int16)
    around = np.pad(changes, ((2, 2), (0, 0), (0, 0)))
    spikes = changes - np.minimum(np.maximum(around[:-4], around[4:]), np.maximum(around[1:-3], around[3:-1]))
    for first in range(0, len(changes), STEADY_PICTURES):
        steps, grey = np.s_[first : first + STEADY_PICTURES], greys[first]
        strokes = _in_cells(cv2.absdiff(grey, np.roll(grey, 1, axis=1)))
        is_lettering = (strokes > LEAST_STROKE) & (changes[steps].mean(axis=0) < STRAY_STROKE * strokes)
        spikes[steps] *= np.roll(is_lettering, MINUTES_CELLS, axis=1) & (strokes > LEAST_STROKE)
    clearest = spikes.max(axis=0)
    scores = (clearest + 2 * np.where(spikes < clearest, spikes, 0).max(axis=0)).astype(np.float32) / 3
    rows, columns = np.nonzero((scores > LEAST_TICK) & (scores == cv2.dilate(scores, np.ones((7, 7), np.uint8))))
    best = np.argsort(-scores[rows, columns], kind="stable")[:CANDIDATES]
    return [
        ((column + 0.5) * CELL_PX, (row + 0.5) * CELL_PX, int(spikes[:, row, column].argmax()) + 1)
        for row, column in zip(rows[best].tolist(), columns[best].tolist(), strict=True)
    ]


def _in_cells(levels: np.ndarray) -> np.ndarray:
    """The mean over about a digit, round each cell."""
    cells = levels[: len(levels) // CELL_PX * CELL_PX]
    for _ in range(CELL_PX.bit_length() - 1):  # OpenCV halves far more quickly than it quarters
        cells = cv2.resize(cells, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.blur(cells, (3, 3))


def _best_fit(greys: list[np.ndarray], u_px: float, v_px: float, tick: int) -> _Fit | None:
    """The strip that reads a spot most surely, with room to spare above and below. None unless it ticks."""
    grey, places = greys[min(tick + 1, len(greys) - 1)], [_Place(u_px, v_px, scale) for scale in SCALES]
    seconds, sureness, last_digits_px = read_times(np.array([place.strip(grey) for place in places]))
    if seconds.max() == UNREAD:
        return None
    scale, tried = SCALES[sureness.argmax()], spread(greys[max(tick - 12, 0) : tick + 12], TRIED_PICTURES)
    u_px += scale * (last_digits_px[sureness.argmax()] - STRIP_SIZE_PX[0] + LAST_DIGIT_PX)
    places = [_Place(u_px, v_px + rise * scale, zoom * scale) for zoom, rise in product(ZOOMS, RISES_PX)]
    shown_s, sureness = np.array([place.read(tried) for place in places]).transpose(1, 0, 2)
    if shown_s.max() == UNREAD:
        return None
    read_s, votes = shown_s[shown_s != UNREAD], sureness[shown_s != UNREAD]
    votes = votes * np.where((read_s >= 10 * 60) & (read_s < 100 * 60), 1, ODD_MINUTES)
    is_usual = np.abs(shown_s - read_s[((np.abs(read_s[:, None] - read_s) < 10) @ votes).argmax()]) < 10
    worths = (sureness * is_usual).mean(axis=1).reshape(len(ZOOMS), -1)
    best = (worths + cv2.blur(worths, (3, 3), borderType=cv2.BORDER_CONSTANT)).argmax()
    return _Fit(places[best], int(shown_s[best].max()), worths.flat[best], grey) if _ticks(shown_s[best]) else None


def _standing_beside(counter: _Place, grey: np.ndarray) -> int:
    """The end of a period, if one is shown near a clock; else 0."""
    u_px, v_px, scale = counter.u_px, counter.v_px, counter.scale
    strips = [_Place(u_px + scale * u, v_px + scale * v, 1.1 * scale).strip(grey) for u, v in product(*BESIDE_PX)]
    seconds, sureness, _ = read_times(np.array(strips))
    ends_s = seconds[np.isin(seconds, list(PERIOD_ENDS_S.values())) & (sureness > SURE)]
    return int(np.median(ends_s)) if len(ends_s) and np.ptp(ends_s) == 0 else 0
