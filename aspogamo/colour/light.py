"""The light over a whole recording, so that dusk can be taken out of each picture before any colour is judged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from aspogamo.colour.grass import smooth_green_pixels
from aspogamo.colour.outfits import BLACK_LEVEL
from aspogamo.video.reader import Video

# A pan from shade into sun is no change of light, so each picture is judged with those this far on either side.
LEAST_NEIGHBOURS, LEAST_REACH_S = 4, 15.0
TINT_SHARE = 0.6  # of the grass's change of tint: its weak blue also moves with haze and with the angle of view
STEADY = 0.08  # log gain; the colour classes allow for less than this
MOST_GAIN = 3.0


@dataclass(frozen=True, eq=False)
class Light:
    """What brings the grass of some frames, and of those between, to its usual colour."""

    frames: np.ndarray
    gains: np.ndarray  # (frames, 3) BGR

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        frames = np.array(stored["frames"], int)
        return cls(frames, np.array(stored["gains_bgr"], float).reshape(len(frames), 3))

    def to_dict(self) -> dict[str, Any]:
        return {"frames": self.frames.tolist(), "gains_bgr": self.gains.tolist()}

    def gains_at(self, frame: int) -> np.ndarray:
        return np.array([np.interp(frame, self.frames, channel) for channel in self.gains.T])


def in_even_light(video: Video, light: Light | None) -> Video:
    return video.relit(light.gains_at) if light else video


def learn_light(pictures: Iterable[np.ndarray], frames: Sequence[int], frame_rate_hz: float) -> Light | None:
    """From BGR pictures spread over a video. None if the light holds steady, or the video is too short to tell."""
    if not _neighbours(frames, frame_rate_hz):
        return None
    samples = zip(frames, map(smooth_green_pixels, pictures), strict=True)
    colours = {frame: np.median(pixels, axis=0) for frame, pixels in samples if len(pixels)}
    if not (neighbours := _neighbours(list(colours), frame_rate_hz)):
        return None
    from scipy.ndimage import median_filter  # slow to import, and no short video gets here

    # A running median keeps a step sharp, as when the floodlights come on at half-time.
    levels = median_filter(np.log(np.array(list(colours.values())) + BLACK_LEVEL), (2 * neighbours + 1, 1))
    changes = np.median(levels, axis=0) - levels
    changes = changes[:, 1:2] + TINT_SHARE * (changes - changes[:, 1:2])
    if np.abs(changes).max() < STEADY:
        return None
    return Light(np.array(list(colours)), np.exp(changes).clip(1 / MOST_GAIN, MOST_GAIN).round(3))


def _neighbours(frames: Sequence[int], frame_rate_hz: float) -> int:
    """How many pictures on either side each is judged with; 0 if there are too few."""
    if len(frames) <= 2 * LEAST_NEIGHBOURS:
        return 0
    neighbours = max(LEAST_NEIGHBOURS, int(LEAST_REACH_S * frame_rate_hz / np.median(np.diff(frames))))
    return neighbours if len(frames) > 2 * neighbours else 0
