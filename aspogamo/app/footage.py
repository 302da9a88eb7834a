"""A run's video for a browser: the file itself where browsers play it true to time, else pieces made as needed."""

import threading
from functools import lru_cache
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
import pandas as pd

from aspogamo.report.pictures import clearest_row, jpeg, portrait
from aspogamo.run.facts import Facts
from aspogamo.run.footage import find_video
from aspogamo.run.tables import BOX
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video
from aspogamo.video.writer import FRAGMENTED, Encoding, write_video

PIECE_S, PIECE_WIDTH_PX, PIECE_ENCODING = 2, 1280, Encoding(24, "ultrafast")
HIGHEST_RATE_HZ = 30
KEPT_PIECES, KEPT_PICTURES, KEPT_PORTRAITS = 30, 8, 500
STILL_WIDTH_PX = 480


class Footage:
    def __init__(self, folder: Path, facts: Facts) -> None:
        self.folder, self.facts = folder, facts
        self._video: Video | None = None
        self._opening, self._decoding = threading.Lock(), threading.Lock()
        self.piece = lru_cache(KEPT_PIECES)(self._piece)
        self._picture = lru_cache(KEPT_PICTURES)(lambda frame: self.video.picture(frame).kept())
        self._portrait = lru_cache(KEPT_PORTRAITS)(self._cut_out)

    @property
    def video(self) -> Video:
        """Opening reads the whole file, to be sure that it is the one that was tracked."""
        with self._opening:
            self._video = self._video or find_video(self.folder, self.facts)
            return self._video

    def is_plain(self) -> bool:
        """Whether it is one undamaged H.264 MP4 of whole, upright pictures, whose clock starts with the first."""
        video = self.video
        if len(video.paths) > 1 or video.damage or video.speed != 1:
            return False
        with av.open(str(video.path.resolve()), metadata_errors="ignore") as container:
            if "mp4" not in container.format.name or len(container.streams.video) > 1:
                return False
            stream = container.streams.video[0]
            first = next(container.decode(stream))
            return (
                (stream.codec_context.name, first.format.name) == ("h264", "yuv420p")
                and (first.width, first.height) == video.size_px
                and not (first.pts or first.interlaced_frame or first.rotation)
            )

    def still(self, time_s: float) -> bytes:
        with self._decoding:
            return jpeg(self._picture(int(_nearest(self.video.times_s, np.array([time_s]))[0])).bgr(STILL_WIDTH_PX))

    def portrait(self, rows: pd.DataFrame) -> bytes:
        """Of the person in some rows of one track."""
        row = clearest_row(rows, self.video.key_frames)
        with self._decoding:  # one at a time, since many share a picture
            return self._portrait(int(row["frame"]), tuple(row[BOX]))

    def _cut_out(self, frame: int, box: tuple[float, ...]) -> bytes:
        picture: Picture = self._picture(frame)
        return jpeg(portrait(picture, np.array(box, float)))

    def _piece(self, number: int) -> bytes:
        """At a steady whole rate, so that pieces meet exactly, and missing pictures leave no hole to stall in."""
        video = self.video
        rate_hz = max(round(video.frame_rate_hz / ceil(round(video.frame_rate_hz) / HIGHEST_RATE_HZ)), 1)
        shown = _nearest(video.times_s, number * PIECE_S + np.arange(PIECE_S * rate_hz) / rate_hz)
        frames, repeats = np.unique(shown, return_counts=True)
        width_px = min(video.size_px[0], PIECE_WIDTH_PX)
        pictures = zip(video.pictures(frames), repeats, strict=True)
        images = (picture.bgr(width_px) for picture, count in pictures for _ in range(count))
        with TemporaryDirectory(prefix="aspogamo-") as scratch:
            write_video(path := Path(scratch, "piece.mp4"), images, rate_hz, PIECE_ENCODING, FRAGMENTED)
            return path.read_bytes()


def _nearest(times_s: np.ndarray, wanted_s: np.ndarray) -> np.ndarray:
    return np.interp(wanted_s, times_s, np.arange(len(times_s))).round().astype(int)
