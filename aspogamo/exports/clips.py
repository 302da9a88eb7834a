"""One MP4 of chosen events, cut from the video and captioned."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.drawing.events import caption_of, draw_caption
from aspogamo.drawing.legend import Legend, clock_text
from aspogamo.errors import InputError
from aspogamo.game.highlights import Choice, highlights
from aspogamo.run.run import Run
from aspogamo.threads import one_thread
from aspogamo.video.ahead import read_ahead
from aspogamo.video.writer import QUICK, write_video

KINDS = ("shot", "corner")
WIDEST_PX = 1920


@one_thread()
def write_clips(run: Run, path: Path, choice: Choice, on_progress: Callable[[float], None]) -> None:
    """Clips that overlap become one, so no picture comes twice."""
    video, chosen = run.video, highlights(run, choice)
    if chosen.empty:
        whose = "".join(f" by {who}" for who in [choice.player or choice.team] if who)
        raise InputError(
            f"{run.folder} has no {' or '.join(choice.kinds)}{whose} with a confidence of {choice.least_confidence:g} "
            "or more: choose others with --events, or lower --confidence"
        )
    is_shown = np.zeros(video.frame_count, bool)
    for first, end in video.times_s.searchsorted(chosen[["start_s", "stop_s"]].to_numpy(float)):
        is_shown[first:end] = True
    write_video(path, _frames(run, chosen, np.flatnonzero(is_shown), on_progress), run.frame_rate_hz, QUICK)


def _frames(
    run: Run, chosen: pd.DataFrame, frames: np.ndarray, on_progress: Callable[[float], None]
) -> Iterator[np.ndarray]:
    legend, records = Legend.of(run), chosen.to_dict("records")
    moments_s, starts_s, stops_s = (chosen[name].to_numpy() for name in ("time_s", "start_s", "stop_s"))
    for done, (picture, bgr) in enumerate(read_ahead(run.video, frames, min(run.video.size_px[0], WIDEST_PX)), 1):
        is_running = (starts_s <= picture.time_s) & (picture.time_s <= stops_s)
        highlight = records[np.where(is_running, np.abs(moments_s - picture.time_s), np.inf).argmin()]
        when = clock_text(highlight["time_s"] / run.facts.video_speed)
        draw_caption(bgr, f"{when}  {caption_of(run, highlight['kind'], highlight)}", legend.colour(highlight["team"]))
        yield bgr
        on_progress(done / len(frames))
