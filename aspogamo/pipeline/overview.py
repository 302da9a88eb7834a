"""The first look through the pixel pass's files: the smoothed cameras, and a few numbers for each analysed frame."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from aspogamo.broadcast.footage import Footage
from aspogamo.broadcast.measures import MEASURING_REACH_S, measure_pictures
from aspogamo.camera.follow.path import SMOOTHING_REACH_S, CameraPath, camera_path, smooth_records
from aspogamo.camera.mount import Rig
from aspogamo.pipeline.analysis import Analyses
from aspogamo.pipeline.chunk_files import ChunkFiles
from aspogamo.pipeline.in_order import divided, run_in_order, with_margins
from aspogamo.pipeline.workers import Workers
from aspogamo.scratch import ScratchArray
from aspogamo.timing import usual_step_s


class Overview(NamedTuple):
    cameras: CameraPath
    footage: Footage
    shown_s: np.ndarray  # these two are as in `Witnesses`
    has_people: np.ndarray


def overview_of(
    files: ChunkFiles,
    all_frames: np.ndarray,
    rig: Rig,
    size_px: tuple[int, int],
    workers: Workers,
    on_share: Callable[[float], None],
) -> Overview:
    small: list[tuple[np.ndarray, ...]] = []

    def signatures_of(chunk: Analyses) -> np.ndarray:
        has_people = (chunk.counts["people"] > 0) & ~chunk.columns["is_glance"]
        small.append((chunk.frames, chunk.times_s, chunk.columns["clock_s"], has_people))
        return chunk.signatures

    signatures = ScratchArray.joined(map(signatures_of, files.each("signature", "clock_s", "people", "is_glance")))
    frames, times_s, shown_s, has_people = map(np.concatenate, zip(*small, strict=True))
    smooth = partial(smooth_records, rig=rig, size_px=size_px, step_s=usual_step_s(times_s))
    jobs = []
    for own in divided(0, len(files)):
        heard, compared = (with_margins(own, times_s, reach_s) for reach_s in (SMOOTHING_REACH_S, MEASURING_REACH_S))
        jobs.append(partial(_look, files, own, heard, compared, smooth))
    found: list[tuple[np.ndarray, np.ndarray]] = []
    run_in_order(jobs, workers, found.append, on_share)
    smoothed, measures = map(np.concatenate, zip(*found, strict=True))
    found.clear()
    cameras = camera_path(smoothed, frames, all_frames, rig, size_px)
    footage = Footage(frames, times_s, signatures, cameras.mount[frames - all_frames[0]], measures)
    return Overview(cameras, footage, shown_s, has_people)


def _look(
    files: ChunkFiles, own: slice, heard: slice, compared: slice, smooth: Callable[[np.ndarray, slice], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The smoothed cameras and the measures of the `own` rows. The other two slices have the margins of each."""
    smoothed = smooth(files.read(heard, "camera").cameras, slice(own.start - heard.start, own.stop - heard.start))
    pictures = files.read(compared, "signature", "likeness")
    measures = measure_pictures(pictures.signatures, pictures.times_s, pictures.columns["likeness"])
    return smoothed, measures[own.start - compared.start : own.stop - compared.start]
