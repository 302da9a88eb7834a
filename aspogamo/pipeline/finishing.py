"""The track pass, second half: link the tracks, estimate who is hidden, and write the files.

A correction reruns only this.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.errors import NoPitchError
from aspogamo.identity.filling import fill_frames
from aspogamo.identity.linking import Linked
from aspogamo.identity.periods import Period
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.results import estimate_paths, publish
from aspogamo.review.corrections import Corrections
from aspogamo.run.camera_table import camera_table
from aspogamo.run.folder import Folder
from aspogamo.run.run import Facts, Run
from aspogamo.run.tables import BALL_TRACK, BOX, COLUMNS, ROLES, TEAMS, player_id
from interpolation import SendingOff


def apply_corrections(folder: Path | str) -> Run:
    """Write a run's files again with its `corrections.json` as it now stands. The video is not analysed again."""
    findings = Findings.load(Path(folder))
    with Folder.locked(Path(folder)) as locked:
        return finish(locked, findings)


def finish(folder: Folder, findings: Findings) -> Run:
    corrections = Corrections.load(folder.path, findings.facts.kit_colours)
    findings = _without_replays(findings, corrections)
    tables, periods, warnings = _what_was_seen(findings, corrections)
    times = _output_times(findings, periods)
    if times.empty or tables["observations"].empty:
        raise NoPitchError(f"{findings.facts.name} shows no players in the time to be tracked")
    tables["tracking"] = estimate_paths(
        tables["observations"],
        tables["views"],
        findings.settings,
        findings.facts.pitch,
        times=times,
        breaks_s=_breaks_s(findings),
        sendings_off=_sendings_off(findings, corrections, periods),
    )
    return publish(folder, _facts(findings, corrections, warnings), tables)


def _what_was_seen(
    findings: Findings, corrections: Corrections
) -> tuple[dict[str, pd.DataFrame], list[Period], list[str]]:
    """Every table but `tracking`, the periods, and the linking's warnings."""
    linked, warnings = findings.link(corrections)
    tables = {
        "detections": _detections(findings, linked),
        "camera": _cameras(findings),
        "observations": _observations(findings, linked),
        "views": _in_play(findings.views, findings, linked.periods)[COLUMNS["views"]],
        "doubts": _doubts(findings, linked),
    }
    return tables, linked.periods, warnings


def _facts(findings: Findings, corrections: Corrections, warnings: list[str]) -> Facts:
    names = {player_id(*player): named for player, named in corrections.names.items()}
    return replace(
        findings.facts,
        names={player: named.name for player, named in names.items()},
        numbers={player: named.number for player, named in names.items() if named.number is not None},
        warnings=findings.facts.warnings + warnings,
    )


def _without_replays(findings: Findings, corrections: Corrections) -> Findings:
    ball, views = (
        table[~corrections.in_replay(table["frame"].to_numpy())] for table in (findings.ball, findings.views)
    )
    status = np.where(corrections.in_replay(findings.frames), "other", findings.status)
    return replace(findings, status=status, ball=ball, views=views)


def _period_of(frames: np.ndarray | pd.Series, periods: list[Period]) -> np.ndarray:
    """The period of each frame; 0 before, between and after them."""
    numbers = np.zeros(len(frames), np.int8)
    for period in periods:
        numbers[np.asarray((frames >= period.first_frame) & (frames <= period.last_frame))] = period.number
    return numbers


def _in_play(table: pd.DataFrame, findings: Findings, periods: list[Period]) -> pd.DataFrame:
    """The rows of a table by frame that lie in a period, with that period and their time."""
    frames = table["frame"].to_numpy()
    numbers = _period_of(frames, periods)
    is_in_play = (numbers > 0) & (findings.stretches[frames - findings.frames[0]] >= 0)
    return table.assign(period=numbers, time_s=findings.times_s[frames])[is_in_play]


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


def _observations(findings: Findings, linked: Linked) -> pd.DataFrame:
    """The players and the ball in the analysed frames."""
    players = linked.rows[linked.rows["team"] != "official"]
    players = players.assign(visible=players["detected"].astype(np.int8))
    ball = findings.ball[findings.ball["frame"].isin(findings.views["frame"])]
    rows = _with_ball(players, ball, ["frame", "team", "role", "x", "y", "track", "sigma_m", "player", "visible"])
    return _in_play(rows, findings, linked.periods)[COLUMNS["observations"]]


def _output_times(findings: Findings, periods: list[Period]) -> pd.DataFrame:
    """Every frame in play; at a lower rate, every multiple of its step, with the frame nearest to it."""
    times = _in_play(pd.DataFrame({"frame": findings.frames}), findings, periods)
    rate_hz, half_frame_s = findings.settings.rate_hz, 0.5 / findings.facts.frame_rate_hz
    if rate_hz is not None and rate_hz < findings.facts.frame_rate_hz:
        first_s, last_s = findings.times_s[findings.frames[[0, -1]]]
        times_s = np.arange(np.ceil(first_s * rate_hz), np.floor(last_s * rate_hz) + 1) / rate_hz
        nearest = pd.Series(times_s, np.searchsorted(findings.times_s, times_s - half_frame_s), name="time_s")
        times = times.drop(columns="time_s").join(nearest[~nearest.index.duplicated()], on="frame", how="inner")
    return times[["period", "frame", "time_s"]].reset_index(drop=True)


def _breaks_s(findings: Findings) -> list[float]:
    """A time between each stretch of play and the one before it."""
    starts = findings.frames[1:][(np.diff(findings.stretches) != 0) & (findings.stretches[1:] >= 0)]
    return ((findings.times_s[starts - 1] + findings.times_s[starts]) / 2).tolist()


def _sendings_off(findings: Findings, corrections: Corrections, periods: list[Period]) -> list[SendingOff]:
    """Those marked in the editor, which knows who it was."""
    return [
        SendingOff(
            gone.team,
            max((period.number for period in periods if period.first_frame <= gone.frame), default=periods[0].number),
            float(findings.times_s[gone.frame]),
            player_id(gone.team, gone.player),
        )
        for gone in corrections.departures
        if not gone.substituted
    ]


def _cameras(findings: Findings) -> pd.DataFrame:
    pitch = findings.facts.pitch
    frames = {"frame": findings.frames, "time_s": findings.times_s[findings.frames], "shot": findings.shots}
    table = pd.DataFrame(frames).assign(
        status=pd.Categorical(findings.status), pitch_length_m=pitch.length_m, pitch_width_m=pitch.width_m
    )
    return camera_table(table, findings.parameters, findings.homographies)


def _detections(findings: Findings, linked: Linked) -> pd.DataFrame:
    tracked = findings.status == "tracked"
    frames, parameters, shots = findings.frames[tracked], findings.parameters[tracked], findings.shots[tracked]
    people = fill_frames(linked.rows, frames, findings.times_s, parameters, shots, findings.facts.size_px)
    rows = _with_ball(people, findings.ball[findings.ball["visible"]], COLUMNS["detections"])
    rows[BOX] *= findings.stored_per_square.astype(np.float32)
    return rows


def _doubts(findings: Findings, linked: Linked) -> pd.DataFrame:
    links = linked.links[linked.links["team"] != "official"].sort_values(["first_frame", "track"], ignore_index=True)
    frames = links["first_frame"].to_numpy()
    return links.assign(frame=frames, time_s=findings.times_s[frames], player=_player_ids(links))[COLUMNS["doubts"]]
