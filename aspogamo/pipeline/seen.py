"""What a video shows, once its tracks are linked: every table but `tracking`, made a window of frames at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from aspogamo.football.match import Match
from aspogamo.football.players import player_id
from aspogamo.identity.filling import LONGEST_BRIDGE_S, fill_frames
from aspogamo.identity.linking import Linked
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.progress import logged_stage
from aspogamo.pipeline.sides import KEEPER_COLUMNS, with_keepers_kits
from aspogamo.review.corrections import Corrections
from aspogamo.run.camera_table import camera_table
from aspogamo.run.facts import Facts
from aspogamo.run.folder import Folder
from aspogamo.run.spool import Spool, Windowed
from aspogamo.run.tables import BALL_TRACK, BOX, COLUMNS, ROLES, TEAMS
from aspogamo.settings import Settings
from interpolation.windows import between

WINDOW_FRAMES = 3000

OnLinked = Callable[[Linked, list[str], Corrections], None]  # with the linking's warnings


@dataclass(frozen=True, eq=False)
class WhatWasSeen:
    """All that the rest of the pass needs, so that the findings and their linking can be let go."""

    facts: Facts  # with the match as the linking leaves it, and its warnings
    settings: Settings
    corrections: Corrections
    tables: dict[str, Windowed]
    times: pd.DataFrame  # at which `tracking` is wanted
    frames_s: np.ndarray  # the time of every frame of the video


@logged_stage("Linking")
def what_was_seen(folder: Folder, findings: Findings, on_linked: OnLinked | None = None) -> WhatWasSeen:
    """With the folder's corrections."""
    corrections = Corrections.load(folder.path, findings.facts.match.kit_colours)
    findings = findings.without_replays(corrections)
    linked, warnings = findings.link(corrections)
    if on_linked:
        on_linked(linked, warnings, corrections)
    makers = {"detections": _detections, "camera": _cameras, "observations": _observations, "views": _views}
    tables: dict[str, Windowed] = {
        name: Spool(folder.private, (rows_of(findings, linked, window) for window in _windows(findings)))
        for name, rows_of in makers.items()
    }
    tables["doubts"] = _doubts(findings, linked)
    match = with_keepers_kits(linked.match, linked.columns(KEEPER_COLUMNS), findings.tracks)
    facts = replace(findings.facts, match=match, warnings=findings.facts.warnings + warnings)
    return WhatWasSeen(facts, findings.settings, corrections, tables, _output_times(findings, match), findings.times_s)


def _windows(findings: Findings) -> Iterator[slice]:
    """Of `findings.frames`."""
    return (slice(start, start + WINDOW_FRAMES) for start in range(0, len(findings.frames), WINDOW_FRAMES))


def _within(table: pd.DataFrame, frames: np.ndarray) -> pd.DataFrame:
    """The rows from the first of the frames to the last, of a table in order of frame."""
    return between(table, "frame", frames[0], frames[-1] + 1)


def _in_a_stretch(table: pd.DataFrame, findings: Findings, match: Match) -> pd.DataFrame:
    """The rows of a table by frame that lie in a period's stretches, with that period and their time."""
    frames = table["frame"].to_numpy()
    times_s = findings.times_s[frames]
    periods = match.period_at(times_s)
    is_kept = (periods > 0) & (findings.stretches[frames - findings.frames[0]] >= 0)
    return table.assign(period=periods.astype(np.int16), time_s=times_s)[is_kept]


def _player_ids(people: pd.DataFrame) -> "pd.Categorical[str]":
    """From a team and a number in it to the `player` of the files, without making a string for each row."""
    count = int(people["player"].to_numpy().max(initial=0)) + 1
    ids = [player_id(team, number) for team in TEAMS.categories[:-1] for number in range(count)]
    codes = people["team"].astype(TEAMS).cat.codes.to_numpy(np.int16) * count + people["player"].to_numpy(np.int16)
    return pd.Categorical.from_codes(codes, pd.Index([*ids, "ball"]))


def _with_ball(people: pd.DataFrame, ball: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """One table, in order of frame, with the labels of the files."""
    people = people.astype({"team": TEAMS, "role": ROLES}).assign(player=_player_ids(people))[columns]
    ball = ball.assign(team="ball", role="ball", player="ball", track=BALL_TRACK)[columns].astype(people.dtypes)
    return pd.concat([people, ball]).sort_values("frame", kind="stable", ignore_index=True)


def _observations(findings: Findings, linked: Linked, window: slice) -> pd.DataFrame:
    """The players and the ball in the analysed frames."""
    frames = findings.frames[window]
    people = linked.rows_between(frames[0], frames[-1])
    ball, views = _within(findings.ball, frames), _within(findings.views, frames)
    players = people[people["team"] != "official"]
    players = players.assign(visible=players["detected"].astype(np.int8), z=np.float32(np.nan))
    ball = ball[ball["frame"].isin(views["frame"])]
    ball = ball.assign(number=np.float32(np.nan), name_confidence=np.float32(np.nan))
    rows = _with_ball(
        players, ball, ["frame", *(name for name in COLUMNS["observations"] if name not in ("period", "time_s"))]
    )
    return _in_a_stretch(rows, findings, linked.match)[COLUMNS["observations"]]


def _views(findings: Findings, linked: Linked, window: slice) -> pd.DataFrame:
    return _in_a_stretch(_within(findings.views, findings.frames[window]), findings, linked.match)[COLUMNS["views"]]


def _output_times(findings: Findings, match: Match) -> pd.DataFrame:
    """Every frame in play; at a lower rate, every multiple of its step, with the frame nearest to it."""
    times = _in_a_stretch(pd.DataFrame({"frame": findings.frames}), findings, match)
    rate_hz, half_frame_s = findings.settings.rate_hz, 0.5 / findings.facts.frame_rate_hz
    if rate_hz is not None and rate_hz < findings.facts.frame_rate_hz:
        first_s, last_s = findings.times_s[findings.frames[[0, -1]]]
        times_s = np.arange(np.ceil(first_s * rate_hz), np.floor(last_s * rate_hz) + 1) / rate_hz
        nearest = pd.Series(times_s, np.searchsorted(findings.times_s, times_s - half_frame_s), name="time_s")
        times = times.drop(columns="time_s").join(nearest[~nearest.index.duplicated("last")], on="frame", how="inner")
    return times[["period", "frame", "time_s"]].reset_index(drop=True)


def _cameras(findings: Findings, linked: Linked, window: slice) -> pd.DataFrame:
    pitch, frames = linked.match.pitch, findings.frames[window]
    table = pd.DataFrame({"frame": frames, "time_s": findings.times_s[frames], "shot": findings.shots[window]}).assign(
        status=pd.Categorical(findings.status[window]), pitch_length_m=pitch.length_m, pitch_width_m=pitch.width_m
    )
    return camera_table(table, findings.parameters[window], findings.homographies[window])


def _detections(findings: Findings, linked: Linked, window: slice) -> pd.DataFrame:
    own, times_s = findings.frames[window], findings.times_s
    reach_s = times_s[own[[0, -1]]] + (-2 * LONGEST_BRIDGE_S, 2 * LONGEST_BRIDGE_S)
    near = slice(*findings.frames.searchsorted(times_s.searchsorted(reach_s)))
    frames = findings.frames[near]
    tracked = (findings.status[near] == "tracked") & (linked.match.period_at(times_s[frames]) > 0)
    cameras = findings.parameters[near][tracked], findings.shots[near][tracked], findings.facts.size_px
    rows_near = linked.rows_between(frames[0], frames[-1])
    people = _within(fill_frames(rows_near, frames[tracked], times_s, *cameras), own)
    ball = _within(findings.ball, own)
    rows = _with_ball(people, ball[ball["visible"]], COLUMNS["detections"])
    rows[BOX] *= findings.stored_per_square.astype(np.float32)
    return rows


def _doubts(findings: Findings, linked: Linked) -> pd.DataFrame:
    links = linked.links[linked.links["team"] != "official"].sort_values(["first_frame", "track"], ignore_index=True)
    frames = links["first_frame"].to_numpy()
    return links.assign(frame=frames, time_s=findings.times_s[frames], player=_player_ids(links))[COLUMNS["doubts"]]
