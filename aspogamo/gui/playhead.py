"""The frame that a window shows, and the decoding that keeps stepping and playing quick."""

from collections.abc import Iterator

import numpy as np

from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

KEPT_PICTURES = 16  # 50 MB at 1080p
READ_BEHIND = 8  # stops decoded before a jump's target, so that stepping back need not start from a key frame again
READ_AHEAD_S = 2.0  # about one group of pictures: further ahead, seeking beats decoding on


class Playhead:
    """Rests only on `stops`, an ascending choice of the video's frames."""

    def __init__(self, video: Video, stops: np.ndarray) -> None:
        self.video, self.stops = video, stops
        self.is_playing = False
        self._times_s = video.times_s[stops]
        self._index = 0
        self._played_s = 0.0  # since the stop that is shown
        self._kept: dict[int, Picture] = {}
        self._upcoming: Iterator[Picture] = iter(())
        self._read_to_s = -np.inf
        self._shown: Picture | None = None

    @property
    def frame(self) -> int:
        return int(self.stops[self._index])

    @property
    def time_s(self) -> float:
        return float(self._times_s[self._index])

    @property
    def picture(self) -> Picture:
        if self._shown is None or self._shown.frame != self.frame:
            if self.frame not in self._kept:
                self._read()
            self._shown = self._kept[self.frame].kept()
        return self._shown

    def seek(self, frame: float) -> None:
        self._index = int(np.abs(self.stops - frame).argmin())

    def step(self, count: int) -> None:
        self._index = min(max(self._index + count, 0), len(self.stops) - 1)

    def skip(self, seconds: float) -> None:
        self._index = int(np.abs(self._times_s - self.time_s - seconds).argmin())

    def toggle_playing(self) -> None:
        self.is_playing, self._played_s = not self.is_playing, 0.0

    def play(self, elapsed_s: float) -> bool:
        """Let time pass; says whether the frame changed. A slow machine plays slowly and leaves no stop out."""
        self.is_playing &= self._index + 1 < len(self.stops)
        self._played_s += elapsed_s
        if not self.is_playing or self.time_s + self._played_s < self._times_s[self._index + 1]:
            return False
        self._index, self._played_s = self._index + 1, 0.0
        return True

    def _read(self) -> None:
        if not 0 < self.time_s - self._read_to_s <= READ_AHEAD_S:
            key_frame = self.video.key_frames[self.video.key_frames <= self.frame].max(initial=0)
            stops = self.stops[max(self._index - READ_BEHIND, 0) :]
            self._upcoming = self.video.pictures(stops[stops >= key_frame])
        while self.frame not in self._kept:
            picture = next(self._upcoming)
            self._kept[picture.frame], self._read_to_s = picture, picture.time_s
            if len(self._kept) > KEPT_PICTURES:
                del self._kept[next(iter(self._kept))]
