"""The track pass, first half: smooth the cameras, follow the people and the ball, and find live play."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from aspogamo.ball.path import track_ball
from aspogamo.broadcast.edits import Edits
from aspogamo.broadcast.footage import Footage, runs_of
from aspogamo.broadcast.left_out import CODES, KEPT, parts_of
from aspogamo.broadcast.speed import speed_warnings
from aspogamo.broadcast.timeline import Timeline, build_timeline, ends_s
from aspogamo.camera.follow.path import CameraPath, smooth_cameras
from aspogamo.camera.model import Camera
from aspogamo.colour.words import colour_code
from aspogamo.errors import NoPitchError
from aspogamo.football.match import LeftOut, Match
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.analysis import Analyses
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.progress import OnProgress, logged_stage
from aspogamo.pipeline.witnesses import players_of, witnesses_of
from aspogamo.pipeline.workers import Job, Workers
from aspogamo.run.facts import Facts
from aspogamo.settings import Settings
from aspogamo.timing import usual_step_s
from aspogamo.tracking.tracks import track_people
from aspogamo.video.reader import Video

BATCH_FRAMES = 1000  # analysed frames; whole shots go to a worker in batches of about this many, to be worth sending

Followed = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]  # tracks, ball, views

log = logging.getLogger(__name__)


@logged_stage("Following people and the ball")
def gather(
    video: Video,
    calibration: Calibration,
    analyses: Analyses,
    frames: range,
    settings: Settings,
    workers: Workers,
    on_progress: OnProgress,
) -> Findings:
    on_progress("Finding the shots", 0)
    rig, all_frames = calibration.rig, np.array(frames)
    cameras = smooth_cameras(analyses.cameras, analyses.frames, all_frames, video.times_s, rig, video.size_px)
    mounts = cameras.mount[analyses.frames - frames.start]
    edits = Edits.find(Footage(analyses.frames, analyses.times_s, analyses.signatures, mounts), video.restarts)
    transitions = [edits.widest(rows) for rows in runs_of(edits.in_transition)]
    has_camera = (cameras.status == "tracked") & (_numbered(transitions, frames) < 0)
    shots = np.where(has_camera[analyses.frames - frames.start], edits.shot_numbers, -1)
    no_live_play = NoPitchError(f"{video.path} shows no live play from a camera that could be calibrated")
    if shots.max() < 0:
        raise no_live_play
    jobs = [
        partial(_follow_shots, analyses.between(start, stop), shots[start:stop], cameras, video.times_s, rig.pitch)
        for start, stop in _batches(shots)
    ]
    tracks, ball, views = _follow(jobs, workers, partial(on_progress, "Following players"))
    if tracks.empty:
        raise NoPitchError(f"{video.path} shows a pitch, but no player who could be followed")

    on_progress("Finding live play", 0)
    players = players_of(tracks)
    witnesses = witnesses_of(analyses, players, views, rig.pitch)
    timeline = build_timeline(edits, witnesses, settings.replays, video.pictures)
    status = np.where(timeline.is_live(all_frames), cameras.status.astype(str), "other")
    stretches = _numbered(timeline.stretches, frames)
    is_live = (status == "tracked") & (stretches >= 0)
    log.info("%.0f%% is live play with a camera, in %d stretches", 100 * is_live.mean(), len(timeline.stretches))
    if not is_live.any():
        raise no_live_play
    speeds_m_s = np.hypot(*players[["vx", "vy"]].to_numpy().T)[is_live[players["frame"] - frames.start]]
    of_speed = speed_warnings(timeline.clock, speeds_m_s, is_live.sum() / video.frame_rate_hz, video.frame_rate_hz)

    kit_colours = calibration.kits.display_bgr if calibration.kits else {}
    if calibration.kits and calibration.kits.home_is_painted and not settings.home_colour:
        settings = settings.model_copy(update={"home_colour": colour_code(kit_colours["home"])})
    clock = timeline.clock.spans(ends_s(stretches, video.times_s[all_frames]))
    left_out = _left_out(timeline, frames, video.times_s)
    facts = Facts(
        name=video.path.stem,
        frame_rate_hz=video.frame_rate_hz,
        match=Match(pitch=rig.pitch, kit_colours=kit_colours, clock=clock, left_out=left_out),
        videos=[str(path.resolve()) for path in video.paths],
        video_key=video.content_key,
        joined=settings.joined,
        video_speed=video.speed,
        size_px=video.size_px,
        speed_bands=settings.speed_bands,
        warnings=[*video.damage, *of_speed, *timeline.warnings, *_kit_warnings(calibration)],
    )
    return Findings(
        facts=facts,
        settings=settings,
        times_s=video.times_s,
        stored_per_square=video.to_stored_boxes(np.ones(4)),
        frames=all_frames,
        shots=timeline.shots(all_frames),
        status=status,
        parameters=np.where(has_camera[:, None], cameras.parameters, np.nan),
        homographies=cameras.homographies(),
        stretches=stretches,
        period_starts=_period_starts(video, settings),
        tracks=tracks,
        ball=ball[has_camera[ball["frame"] - frames.start]],
        views=views,
    )


def _left_out(timeline: Timeline, frames: range, times_s: np.ndarray) -> tuple[LeftOut, ...]:
    codes = np.full(len(frames), KEPT)
    for reason, parts in timeline.left_out.items():
        codes[_numbered(parts, frames) >= 0] = CODES[reason]
    return parts_of(codes, np.array(frames), times_s)


def _follow(jobs: Sequence[Job], workers: Workers, on_share: Callable[[float], None]) -> Followed:
    """The batches' tables joined, with the tracks numbered on from one to the next."""
    found: dict[int, Followed] = {}

    def keep(index: int, followed: Followed) -> None:
        found[index] = followed
        on_share(len(found) / len(jobs))

    on_share(0)
    workers.run(jobs, keep)
    tracks, balls, views = zip(*(found.pop(index) for index in range(len(jobs))), strict=True)
    numbered = 0
    for batch in tracks:
        batch["track"] += numbered
        numbered = int(batch["track"].to_numpy().max(initial=numbered - 1)) + 1
    return pd.concat(tracks, ignore_index=True), pd.concat(balls, ignore_index=True), pd.concat(views)


def _batches(shots: np.ndarray) -> Iterator[tuple[int, int]]:
    usable = np.flatnonzero(shots >= 0)
    shot_starts = usable[np.unique(shots[usable], return_index=True)[1]]
    batch_starts = shot_starts[np.unique(shot_starts // BATCH_FRAMES, return_index=True)[1]]
    return pairwise([*batch_starts.tolist(), len(shots)])


def _follow_shots(
    analyses: Analyses, shots: np.ndarray, cameras: CameraPath, times_s: np.ndarray, pitch: Pitch
) -> Followed:
    """`shots` has a row for each of the analyses: -1 where it is of no use."""
    rows = np.flatnonzero(shots >= 0).tolist()
    frames = analyses.frames[rows].tolist()
    scans = [
        (frame, float(times_s[frame]), int(shots[row]), camera)
        for row, frame in zip(rows, frames, strict=True)
        if (camera := cameras.camera(frame))
    ]
    # Generators, so that the people of a long shot are never all unpacked at once.
    with_people = ((*scan, analyses.people(row)) for row, scan in zip(rows, scans, strict=True))
    tracks = track_people(with_people, pitch, step_s=usual_step_s(analyses.times_s))
    with_balls = ((*scan, analyses.people(row), analyses.balls(row)) for row, scan in zip(rows, scans, strict=True))
    ball = track_ball(with_balls, cameras, times_s, pitch)
    return tracks, ball, _views({frame: camera for frame, _, _, camera in scans}, pitch)


def _views(cameras: dict[int, Camera], pitch: Pitch) -> pd.DataFrame:
    polygons = [camera.view_polygon(pitch) for camera in cameras.values()]
    x, y = np.concatenate(polygons, dtype=np.float32).T
    return pd.DataFrame({"frame": np.repeat(list(cameras), [len(polygon) for polygon in polygons]), "x": x, "y": y})


def _numbered(stretches: list[range], frames: range) -> np.ndarray:
    numbers = np.full(len(frames), -1)
    for number, stretch in enumerate(stretches):
        numbers[stretch.start - frames.start : stretch.stop - frames.start] = number
    return numbers


def _period_starts(video: Video, settings: Settings) -> np.ndarray:
    if settings.kick_offs:
        return np.searchsorted(video.times_s, settings.kick_offs)
    return video.part_starts if len(video.part_starts) > 1 else np.empty(0, int)


def _kit_warnings(calibration: Calibration) -> list[str]:
    if calibration.kits is None:
        return ["The kits could not be learned, so teams may be mixed up: paint them in `aspogamo calibrate`."]
    if calibration.kits.alike:
        return ["Two kits look alike, so teams may be mixed up: check them in the report."]
    return []
