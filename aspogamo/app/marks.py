"""What the pages are told of a run under correction: its players, its open questions, and the boxes on its video."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from aspogamo.app.review import Review, Standing
from aspogamo.broadcast.left_out import CODES, KEPT, codes_of, parts_of
from aspogamo.football.match import LeftOut, Reason
from aspogamo.football.players import FIRST_SUBSTITUTE, KEEPER, player_id, team_and_ordinal
from aspogamo.report.moments import LEAST_DOUBT, SHORTEST_TRACK_S
from aspogamo.review.corrections import Mend
from aspogamo.review.roster import UNPLACED, Roster
from aspogamo.run.tables import BOX
from interpolation.course import TEAMS

WINDOW_S, WINDOW_OVERLAP_S = 10.0, 0.6  # the page draws between rows, so it needs one beyond each end
MOST_QUESTIONS = 30  # at twenty seconds each, ten minutes
LIKENESSES = 2


def overview(review: Review, standing: Standing) -> dict[str, Any]:
    roster, match, times_s = standing.roster, standing.match, review.findings.times_s
    links = roster.links[roster.links["team"].isin(TEAMS) & (roster.links["player"] != UNPLACED)]
    links = links.assign(seconds=times_s[links["last_frame"]] - times_s[links["first_frame"]])
    doubted = links[(links["doubt"] >= LEAST_DOUBT) & (links["seconds"] >= SHORTEST_TRACK_S)]
    doubted = doubted.assign(at_stake_s=doubted["doubt"] * doubted["seconds"])
    starters = [player_id(team, ordinal) for team in TEAMS for ordinal in range(KEEPER, FIRST_SUBSTITUTE)]
    players = dict.fromkeys(
        [*starters, *(change.substitute for change in match.handovers), *map(player_id, links["team"], links["player"])]
    )
    return {
        "players": [_player(player, standing, links, times_s) for player in players],
        "questions": [
            _question(link, roster, times_s)
            for link in doubted.nlargest(MOST_QUESTIONS, "at_stake_s").to_dict("records")
        ],
        "history": [step.summary for step in review.corrections.steps],
        "warnings": standing.warnings,
        "left_out": [asdict(part) for part in left_out(review, standing)],
        "mends": [_mend(step.mend, times_s) for step in review.corrections.steps if step.mend],
        "source": review.source,
        "window_s": WINDOW_S,
    }


def window(review: Review, standing: Standing, number: int) -> dict[str, Any]:
    """Each track that is in view in the nth window of time, and the ball."""
    findings, roster = review.findings, standing.roster
    bounds_s = number * WINDOW_S - WINDOW_OVERLAP_S, (number + 1) * WINDOW_S + WINDOW_OVERLAP_S
    first, last = findings.times_s.searchsorted(bounds_s).tolist()
    rows = roster.between(first, last).fillna({"team": "", "role": ""})
    rows = rows[_is_live(rows, review, standing)]
    links = roster.links[roster.links["track"].isin(rows["track"])]
    known = {(link["track"], link["player"]): link for link in links.to_dict("records")}
    tracks = []
    for (source, track, team, role, player), own in rows.groupby(["source_track", "track", "team", "role", "player"]):
        link: dict[Any, Any] = known.get((track, player), {})
        start, end = [link["first_frame"], link["last_frame"]] if link else own["frame"].iloc[[0, -1]].tolist()
        tracks.append(
            _track(source, start, end, findings.times_s)
            | {"team": team, "role": role, "doubt": link.get("doubt", 0), "confirmed": link.get("confirmed", False)}
            | {"player": player_id(str(team), player) if team in TEAMS and player != UNPLACED else ""}  # type: ignore[arg-type]
            | _series(own, findings.times_s)
        )
    ball = findings.ball[findings.ball["visible"] & findings.ball["frame"].between(first, last)]
    return {"tracks": tracks, "ball": _series(ball[_is_live(ball, review, standing)], findings.times_s)}


def left_out(review: Review, standing: Standing) -> list[LeftOut]:
    """As corrected, whether or not that has been linked yet."""
    frames, corrections = review.findings.frames, review.corrections
    codes = codes_of(standing.match.left_out, frames)
    codes[corrections.in_replay(frames)], codes[corrections.is_live(frames)] = CODES[Reason.REPLAY], KEPT
    return list(parts_of(codes, frames, review.findings.times_s))


def _is_live(rows: pd.DataFrame, review: Review, standing: Standing) -> np.ndarray:
    """The findings also hold the tracks of replays, which a correction may bring back."""
    frames = np.unique(rows["frame"])
    return np.isin(rows["frame"], frames[codes_of(left_out(review, standing), frames) == KEPT])


def _mend(mend: Mend, times_s: np.ndarray) -> dict[str, Any]:
    """For the page to show until the results have it."""
    return {"time_s": float(times_s[mend.frame]), "was": mend.was, "becomes": mend.becomes and mend.becomes.columns}


def _series(rows: pd.DataFrame, times_s: np.ndarray) -> dict[str, Any]:
    """A row is a box in the upright picture, then x and y."""
    values = np.nan_to_num(rows[[*BOX, "x", "y"]].to_numpy(float)).round(1)
    return {"times_s": times_s[rows["frame"].to_numpy()].round(3).tolist(), "rows": values.tolist()}


def _player(player: str, standing: Standing, links: pd.DataFrame, times_s: np.ndarray) -> dict[str, Any]:
    team, ordinal = team_and_ordinal(player)
    own = links[(links["team"] == team) & (links["player"] == ordinal)]
    return {
        "id": player,
        "team": team,
        "ordinal": ordinal,
        "role": own["role"].iloc[0] if len(own) else "goalkeeper" if ordinal == KEEPER else "player",
        "name": standing.match.names.get(player, ""),
        "number": standing.match.numbers.get(player),
        "seen_s": float(own["seconds"].sum()),
        "spans_s": times_s[own[["first_frame", "last_frame"]].to_numpy(int)].round(1).tolist(),
        "likeness": _likenesses(standing.roster.likeness(team, ordinal), times_s),
    }


def _question(link: dict[Any, Any], roster: Roster, times_s: np.ndarray) -> dict[str, Any]:
    others = roster.likeness(link["team"], link["player"], range(link["first_frame"], link["last_frame"] + 1))
    return _track(link["source_track"], link["first_frame"], link["last_frame"], times_s) | {
        "player": player_id(link["team"], link["player"]),
        "team": link["team"],
        "role": link["role"],
        "doubt": link["doubt"],
        "likeness": _likenesses(others, times_s),
    }


def _likenesses(links: pd.DataFrame, times_s: np.ndarray) -> list[dict[str, Any]]:
    best = links[["source_track", "first_frame", "last_frame"]][:LIKENESSES].to_numpy().tolist()
    return [_track(track, first, last, times_s) for track, first, last in best]


def _track(source_track: Any, first: int, last: int, times_s: np.ndarray) -> dict[str, Any]:
    ends = {"first": int(first), "last": int(last), "from_s": float(times_s[first]), "to_s": float(times_s[last])}
    return {"track": int(source_track)} | ends
