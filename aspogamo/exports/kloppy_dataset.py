"""A run as a kloppy `TrackingDataset`, built in memory."""

import math
from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import pandas as pd
from kloppy import domain

from aspogamo.exports.roster import changing_ends, home_starts_rightwards, period_rows, period_seconds, roster
from aspogamo.football.pitch import Pitch
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

POSITION_TYPES = {"goalkeeper": domain.PositionType.Goalkeeper, "player": domain.PositionType.Unknown}


def build_dataset(run: Run, most_rate_hz: float) -> domain.TrackingDataset:
    """`other_data` holds each player's `visible` and `error_m`, and each frame's `holder` and the ball's two."""
    positions = changing_ends(Positions.of(run, most_rate_hz))
    teams = _teams(run, positions)
    periods = {
        number: domain.Period(number, *(timedelta(seconds=positions.clock_s[row]) for row in rows))
        for number, rows in period_rows(positions).items()
    }
    coordinates = _coordinate_system(run.pitch)
    metadata = domain.Metadata(
        periods=list(periods.values()),
        teams=teams,
        coordinate_system=coordinates,
        pitch_dimensions=coordinates.pitch_dimensions,
        orientation=domain.Orientation.HOME_AWAY if home_starts_rightwards(positions) else domain.Orientation.AWAY_HOME,
        flags=domain.DatasetFlag.BALL_STATE | domain.DatasetFlag.BALL_OWNING_TEAM,
        provider=domain.Provider.OTHER,
        frame_rate=round(1 / positions.step_s, 2),
        game_id=run.name,
    )
    frames = _frames(positions, positions.play(run), teams, periods)
    return domain.TrackingDataset(records=list(frames), metadata=metadata)


def _coordinate_system(pitch: Pitch) -> domain.CoordinateSystem:
    dimensions = domain.MetricPitchDimensions(
        x_dim=domain.Dimension(-pitch.length_m / 2, pitch.length_m / 2),
        y_dim=domain.Dimension(-pitch.width_m / 2, pitch.width_m / 2),
        pitch_length=pitch.length_m,
        pitch_width=pitch.width_m,
        standardized=False,
    )
    return domain.CustomCoordinateSystem(domain.Origin.CENTER, domain.VerticalOrientation.BOTTOM_TO_TOP, dimensions)


def _teams(run: Run, positions: Positions) -> list[domain.Team]:
    teams = {team: domain.Team(team_id=team, name=run.team_names[team], ground=domain.Ground(team)) for team in TEAMS}
    for row in roster(positions).to_dict("records"):
        team = teams[row["team"]]
        details = {"name": row["name"], "starting": row["is_starter"], "starting_position": POSITION_TYPES[row["role"]]}
        team.players.append(domain.Player(row["player"], team, row["number"], **details))
    return list(teams.values())


def _frames(
    positions: Positions, play: pd.DataFrame, teams: list[domain.Team], periods: dict[int, domain.Period]
) -> Iterator[domain.Frame]:
    players, teams_by_id = [player for team in teams for player in team.players], dict(zip(TEAMS, teams, strict=True))
    in_play, owners, holders = (play[name].tolist() for name in ("in_play", "possession", "holder"))
    heights_m = [None if math.isnan(z) else round(z, 2) for z in positions.ball_heights_m.tolist()]
    played_s = period_seconds(positions.match, positions.periods, positions.times_s).tolist()
    for row, number in enumerate(positions.periods.tolist()):
        measures = np.c_[positions.places_m[row], positions.speeds_m_s[row], positions.errors_m[row]]
        x, y, speed, error_m = measures.T.astype(float).round(2).tolist()
        seen, present = positions.visible[row].tolist(), positions.present[row].tolist()
        yield domain.Frame(
            frame_id=int(positions.frames[row]),
            period=periods[number],
            timestamp=timedelta(seconds=played_s[row]),
            players_data={
                player: domain.PlayerData(
                    domain.Point(x[i], y[i]), speed=speed[i], other_data={"visible": seen[i], "error_m": error_m[i]}
                )
                for i, player in enumerate(players)
                if present[i]
            },
            ball_coordinates=domain.Point3D(x[BALL], y[BALL], heights_m[row]) if present[BALL] else None,
            ball_speed=speed[BALL] if present[BALL] else None,
            other_data={"ball_visible": seen[BALL], "ball_error_m": error_m[BALL], "holder": holders[row]},
            ball_owning_team=teams_by_id.get(owners[row]),
            ball_state=domain.BallState.ALIVE if in_play[row] else domain.BallState.DEAD,
            statistics=[],
        )
