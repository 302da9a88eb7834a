"""The track pass, first half: smooth the cameras, follow the people and the ball, and find live play."""

import logging
from functools import partial

import numpy as np

from aspogamo.broadcast.edits import Edits
from aspogamo.broadcast.footage import runs_of
from aspogamo.broadcast.left_out import CODES, KEPT, parts_of
from aspogamo.broadcast.speed import speed_warnings
from aspogamo.broadcast.timeline import Timeline, build_timeline, ends_s
from aspogamo.colour.words import colour_code
from aspogamo.errors import NoPitchError
from aspogamo.football.match import LeftOut, Match
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.chunk_files import ChunkFiles
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.overview import overview_of
from aspogamo.pipeline.pieces import follow_in_pieces
from aspogamo.pipeline.progress import OnProgress, logged_stage
from aspogamo.pipeline.witnesses import players_of, witnesses_of
from aspogamo.pipeline.workers import Workers
from aspogamo.run.facts import Facts
from aspogamo.settings import Settings
from aspogamo.video.reader import Video

log = logging.getLogger(__name__)


@logged_stage("Following people and the ball")
def gather(
    video: Video,
    calibration: Calibration,
    files: ChunkFiles,
    frames: range,
    settings: Settings,
    workers: Workers,
    on_progress: OnProgress,
) -> Findings:
    rig, all_frames = calibration.rig, np.arange(frames.start, frames.stop)
    overview = overview_of(files, all_frames, rig, video.size_px, workers, partial(on_progress, "Finding the shots"))
    cameras, footage = overview.cameras, overview.footage
    edits = Edits.find(footage, video.restarts)
    transitions = [edits.widest(rows) for rows in runs_of(edits.in_transition)]
    has_camera = (cameras.status == "tracked") & (_numbered(transitions, frames) < 0)
    shots = np.where(has_camera[footage.frames - frames.start], edits.shot_numbers, -1)
    no_live_play = NoPitchError(f"{video.path} shows no live play from a camera that could be calibrated")
    if shots.max() < 0:
        raise no_live_play
    on_share = partial(on_progress, "Following players")
    tracks, ball, views = follow_in_pieces(files, footage, shots, cameras, video.times_s, rig.pitch, workers, on_share)
    if not len(tracks):
        raise NoPitchError(f"{video.path} shows a pitch, but no player who could be followed")

    on_progress("Finding live play", 0)
    players = players_of(tracks)
    witnesses = witnesses_of(files, overview, players, views, rig.pitch)
    timeline = build_timeline(edits, witnesses, settings.replays, video.pictures)
    status = np.where(timeline.is_live(all_frames), cameras.status, "other")
    stretches = _numbered(timeline.stretches, frames)
    is_live = (status == "tracked") & (stretches >= 0)
    log.info("%.0f%% is live play with a camera, in %d stretches", 100 * is_live.mean(), len(timeline.stretches))
    if not is_live.any():
        raise no_live_play
    speeds_m_s = np.hypot(players["vx"].to_numpy(), players["vy"].to_numpy())[is_live[players["frame"] - frames.start]]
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
    cameras.parameters[~has_camera] = np.nan
    return Findings(
        facts=facts,
        settings=settings,
        times_s=video.times_s,
        stored_per_square=video.to_stored_boxes(np.ones(4)),
        frames=all_frames,
        shots=timeline.shots(all_frames),
        status=status,
        parameters=cameras.parameters,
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
