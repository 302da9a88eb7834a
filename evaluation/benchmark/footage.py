"""The benchmark's videos: rendered play, or real footage, in each size, rate and length."""

import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evaluation.benchmark.timing import FFMPEG, PYTHON, ROOT

SEED = 2024
AS_BROADCAST = ["-an", "-c:v", "libx264", "-preset", "fast", "-g", "50", "-pix_fmt", "yuv420p"]
GROWTH = 10  # the long video is this many times the medium one


@dataclass(frozen=True)
class Size:
    clip_s: float
    medium_s: float


SIZES = {"tiny": Size(1, 1), "small": Size(10, 20), "large": Size(10, 120), "match": Size(10, 540)}


def render(path: Path, length_s: float, crowded: bool) -> None:
    """Open play at 1080p, or the same players drawn into one penalty area."""
    from aspogamo.video.writer import write_video
    from evaluation.rendering.broadcast import Broadcast, Shot
    from evaluation.rendering.cameras import Operator
    from evaluation.rendering.invented import invent_play

    play = invent_play(length_s + 1, seed=SEED)
    if crowded:
        squeeze, centre_m = 0.25, np.array([42.0, 0.0, 0.0])
        positions_m = np.where(
            (play.roles == "player")[:, None], squeeze * play.positions_m + centre_m[:2], play.positions_m
        )
        play = replace(play, positions_m=positions_m, ball_m=squeeze * play.ball_m + centre_m)
    write_video(path, Broadcast([Shot(Operator(play, (1920, 1080)), 0, length_s)]).frames(), 25)


class Footage:
    """The inputs, each made on first use."""

    def __init__(self, folder: Path, size: Size, video: Path | None, corner: Path | None) -> None:
        self.folder, self.size, self._given = folder, size, {"play": video, "corner": corner}

    def source(self, name: str) -> Path:
        path = self._given[name] or self.folder / f"{name}.mp4"
        if not path.exists():  # in a child, whose memory would otherwise count towards every later case
            code = f"from {__name__} import *; render(Path({str(path)!r}), {self.size.clip_s}, {name == 'corner'})"
            subprocess.run([*PYTHON, code], cwd=ROOT, check=True)
        return path

    def clip(self, height: int, rate_hz: int = 25, source: str = "play") -> Path:
        graph = f"scale=-2:{height},framerate={rate_hz}"
        encoding = ["-t", self.size.clip_s, "-vf", graph, "-b:v", f"{6 * height / 1080:.1f}M", *AS_BROADCAST]
        return self._made(f"{source}_{height}p{rate_hz}.mp4", "-i", self.source(source), *encoding)

    def looped(self, length_s: float, rate_hz: int = 25) -> Path:
        """The 1080p clip forwards and backwards, so that the play never jumps."""
        there_and_back = ["-filter_complex", "split[a][b];[b]reverse[r];[a][r]concat", "-b:v", "6M", *AS_BROADCAST]
        loop = self._made(f"loop_{rate_hz}.mp4", "-i", self.clip(1080, rate_hz), *there_and_back)
        return self._made(
            f"{length_s:g}s_{rate_hz}Hz.mp4", "-stream_loop", -1, "-i", loop, "-t", length_s, "-c", "copy"
        )

    def stills(self, count: int) -> list[Path]:
        moments_s = np.linspace(0, self.size.clip_s, count, endpoint=False)
        return [self._made(f"{at:.2f}.jpg", "-ss", at, "-i", self.clip(1080), "-frames:v", 1) for at in moments_s]

    def _made(self, name: str, *arguments: object) -> Path:
        if not (self.folder / name).exists():
            subprocess.run([*FFMPEG, *map(str, arguments), self.folder / name], check=True)
        return self.folder / name
