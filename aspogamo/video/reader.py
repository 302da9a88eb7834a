"""Videos and stills, as Pictures."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from aspogamo.errors import InputError
from aspogamo.files import file_errors
from aspogamo.video.file import VideoFile, check_file, check_size
from aspogamo.video.index import CLOCK_RESET_S, MISSING_S, frame_rate_hz
from aspogamo.video.picture import Picture
from aspogamo.video.planes import planes_of

SHAPE_TOLERANCE = 0.02  # 848 x 478 and 1280 x 720 are one shape; 4:3 and 16:9 are not
LONGEST_BRIDGED_GAP_S = 15.0  # of lost signal; a longer one may hide anything


class Video:
    """A video file, or several that follow one another: one a period or, if `joined`, the chapters of one recording.

    Frames and times run on from file to file, and every picture has the size of the very first. With `true_fps`, the
    rate at which the frames were filmed, times are in true seconds and not in the file's.
    """

    def __init__(
        self, path: str | Path, *more: str | Path, joined: bool = False, true_fps: float | None = None
    ) -> None:
        self._files = [VideoFile(each) for each in (path, *more)]
        self.paths = [file.path for file in self._files]
        self.path = self.paths[0]
        self.size_px = self._files[0].size_px
        for file in self._files:
            if not np.isclose(np.divide(*file.size_px), np.divide(*self.size_px), rtol=SHAPE_TOLERANCE):
                raise InputError(f"the pictures of {file.path} and {self.path} differ in shape; track them separately")
        self._file_starts = np.cumsum([0, *(file.frame_count for file in self._files[:-1])])
        self.part_starts = (
            self._file_starts[:1] if joined else self._file_starts
        )  # the first frame of each period's file
        file_rate_hz = frame_rate_hz(self._files[0].times_s)
        self.frame_rate_hz = true_fps or file_rate_hz
        self.speed = file_rate_hz / self.frame_rate_hz  # at which the file plays: 0.5 in slow motion
        lost_s = [_lost_between_s(*pair, 1 / file_rate_hz) if joined else 0.0 for pair in pairwise(self._files)]
        starts_s = np.cumsum([0, *np.add([file.times_s[-1] + 1 / file_rate_hz for file in self._files[:-1]], lost_s)])
        file_times_s = [file.times_s + start_s for file, start_s in zip(self._files, starts_s, strict=True)]
        self.times_s = np.concatenate(file_times_s) * self.speed
        self.frame_count = len(self.times_s)
        after_gaps = np.flatnonzero(np.diff(self.times_s) > LONGEST_BRIDGED_GAP_S) + 1
        self.restarts = np.union1d(self.part_starts, after_gaps)  # the frames into which play does not run on
        self.key_frames = np.concatenate([file.key_frames + start for file, start in self._parts()])
        self.is_reference = np.concatenate([file.is_reference for file in self._files])  # so always decoded
        self.content_key = "+".join(file.content_key for file in self._files)
        self.damage = [f"{file.path.name}: {message}" for file in self._files for message in file.damage]
        self.damage += [
            f"{length_s:.0f} s of pictures are missing before {path.name}"
            for length_s, path in zip(lost_s, self.paths[1:], strict=True)
            if length_s > MISSING_S
        ]
        self._stored_per_square = np.tile(np.divide(self._files[0].stored_size_px, self.size_px), 2)
        self._gains_at: Callable[[int], np.ndarray] | None = None
        self._is_rough = False

    def relit(self, gains_at: Callable[[int], np.ndarray]) -> Self:
        """The same video, with each frame's blue, green and red multiplied by its gains."""
        video = copy(self)
        video._gains_at = gains_at
        return video

    def rough(self) -> Self:
        """The same video, decoded with less care where its compression is slight. For analysis, not for showing."""
        video = copy(self)
        video._is_rough = True
        return video

    def pictures(self, frames: Iterable[int] | None = None) -> Iterator[Picture]:
        """One picture for each of the ascending frames (default: all). One that cannot be decoded is not `readable`."""
        wanted = np.arange(self.frame_count) if frames is None else np.fromiter(frames, int)
        if len(wanted) and (wanted[0] < 0 or wanted[-1] >= self.frame_count or (np.diff(wanted) <= 0).any()):
            raise ValueError(f"frames must ascend within 0 to {self.frame_count - 1}")
        for file, start in self._parts():
            inside = wanted[(wanted >= start) & (wanted < start + file.frame_count)]
            yield from map(partial(self._picture, file), inside.tolist(), file.decoded(inside - start, self._is_rough))

    def picture(self, frame: int) -> Picture:
        """One picture, decoded from the key frame before it. For neighbouring frames, `pictures` is far quicker."""
        return next(self.pictures([frame]))

    def to_stored_boxes(self, boxes: np.ndarray) -> np.ndarray:
        """(n, 4) boxes in the video's own pixels: upright, as other tools decode it, but not made square."""
        return boxes * self._stored_per_square

    def from_stored_boxes(self, boxes: np.ndarray) -> np.ndarray:
        return boxes / self._stored_per_square

    def _parts(self) -> Iterator[tuple[VideoFile, int]]:
        return zip(self._files, self._file_starts.tolist(), strict=True)

    def _picture(self, file: VideoFile, frame: int, decoded: av.VideoFrame | None) -> Picture:
        time_s = float(self.times_s[frame])
        if decoded is None:
            return Picture(frame, time_s, self.size_px, (np.zeros((2, 2, 3), np.uint8),), readable=False)
        picture = Picture(frame, time_s, self.size_px, *planes_of(decoded, file.has_lone_fields))
        return picture.relit(self._gains_at(frame)) if self._gains_at else picture


def _lost_between_s(chapter: VideoFile, following: VideoFile, frame_s: float) -> float:
    """Where their clock runs on, it tells what is missing: a split between key frames, or a chapter left out."""
    lost_s = following.start_s - (chapter.start_s + chapter.times_s[-1] + frame_s)
    return lost_s if frame_s / 2 < lost_s <= CLOCK_RESET_S else 0.0


def read_still(path: str | Path, frame: int = 0) -> Picture:
    """A photograph or screenshot, upright."""
    path = Path(path)
    check_file(path)
    with file_errors("read", path):
        encoded = np.fromfile(path, np.uint8)  # imread fails on Windows where a path is not ASCII
    try:
        bgr = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
    except cv2.error as error:
        raise InputError(f"{path} is too large or too damaged to open") from error
    if bgr is None:
        raise InputError(f"{path} is not a picture, or is too damaged to open")
    check_size(path, bgr.shape[1], bgr.shape[0])
    return Picture.from_bgr(bgr, frame)
