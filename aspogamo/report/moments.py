"""The moments at which a run is most likely to be wrong, for a person to look at."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run

MOST_LINKS, MOST_OF_OTHER_KINDS = 8, 3  # a list that someone will really go through
LEAST_DOUBT = 0.2  # below this, checking a link seldom finds a mistake
FASTEST_M_S = 10.5  # about the fastest that footballers are ever timed at
INSIDE_VIEW_M = 2.0  # nearer to the picture's edge, a player may rightly be cut off
SHORTEST_LOSS_S, SHORTEST_MISS_S, SHORTEST_BALL_GAP_S = 0.5, 2.0, 4.0  # shorter gaps are bridged well


@dataclass(frozen=True)
class Moment:
    kind: str
    clock_s: float
    time_s: float
    frame: int
    text: str
    weight: float  # ranks the moments of one kind
    player: str = ""


def moments_to_check(run: Run, positions: Positions, views_m: np.ndarray) -> list[Moment]:
    """The worst few of each kind, the most harmful kinds first."""
    kinds = [
        (_lost_cameras(run), MOST_OF_OTHER_KINDS),
        (_doubtful_links(run), MOST_LINKS),
        (_impossible_speeds(run, positions), MOST_OF_OTHER_KINDS),
        (_missed_players(run, positions, views_m), MOST_OF_OTHER_KINDS),
        (_ball_gaps(positions, views_m), MOST_OF_OTHER_KINDS),
    ]
    return [moment for moments, most in kinds for moment in nlargest(most, moments, key=lambda each: each.weight)]


def _lost_cameras(run: Run) -> Iterator[Moment]:
    for first, count in _stretches((run.camera["status"] == "lost").to_numpy()):
        if (seconds := count / run.frame_rate_hz) >= SHORTEST_LOSS_S:
            time_s, frame = (run.camera[name].iloc[first] for name in ("time_s", "frame"))
            yield Moment("Camera", time_s, time_s, frame, f"Lost for {seconds:.1f} s, so nobody is measured.", seconds)


def _doubtful_links(run: Run) -> Iterator[Moment]:
    """A link weighs the time for which it is expected to be wrong: its doubt, times the length of its track."""
    doubts, frames = run.doubts.sort_values("frame"), run.detections["track"].value_counts()
    doubts = doubts[doubts["player"].duplicated()]  # a player's first track is linked to nothing: it says who he is
    doubts = doubts[(doubts["doubt"] >= LEAST_DOUBT) & doubts["player"].isin(run.players["player"])]
    for link in doubts.to_dict("records"):
        seconds, time_s, player = frames.get(link["track"], 1) / run.frame_rate_hz, link["time_s"], link["player"]
        text = (
            f"Is this {_who(run, player)}? The next {seconds:.0f} s are {link['doubt']:.0%} likely to be someone else."
        )
        yield Moment("Identity", time_s, time_s, link["frame"], text, link["doubt"] * seconds, player)


def _impossible_speeds(run: Run, positions: Positions) -> Iterator[Moment]:
    for column, player in enumerate(positions.players["player"]):
        speeds = np.nan_to_num(positions.speeds_m_s[:, column])
        if (fastest := speeds.max()) > FASTEST_M_S:
            text = f"{_who(run, player)} moves at {fastest:.1f} m/s, which suggests two players joined as one."
            yield _at_row(positions, int(speeds.argmax()), "Speed", text, fastest, player)


def _missed_players(run: Run, positions: Positions, views_m: np.ndarray) -> Iterator[Moment]:
    for column, player in enumerate(positions.players["player"]):
        missed = _well_inside(views_m, positions.places_m[:, column]) & ~positions.visible[:, column]
        for first, count in _stretches(missed):
            if (seconds := count * positions.step_s) >= SHORTEST_MISS_S:
                text = f"{_who(run, player)} is placed in the picture for {seconds:.0f} s without being seen."
                yield _at_row(positions, first, "Unseen", text, seconds, player)


def _ball_gaps(positions: Positions, views_m: np.ndarray) -> Iterator[Moment]:
    has_view = np.isfinite(views_m).any(axis=(1, 2))
    for first, count in _stretches(has_view & ~positions.visible[:, BALL]):
        if (seconds := count * positions.step_s) >= SHORTEST_BALL_GAP_S:
            yield _at_row(positions, first, "Ball", f"Not seen for {seconds:.0f} s, so its path is estimated.", seconds)


def _well_inside(polygons_m: np.ndarray, points_m: np.ndarray) -> np.ndarray:
    """Whether each point lies `INSIDE_VIEW_M` within its own convex polygon, whichever way round that runs."""
    edges, offsets = np.roll(polygons_m, -1, axis=1) - polygons_m, points_m[:, None] - polygons_m
    crosses = edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0]
    clearances = INSIDE_VIEW_M * np.hypot(edges[..., 0], edges[..., 1])
    return ((crosses >= clearances).all(axis=1) | (crosses <= -clearances).all(axis=1)) & clearances.any(axis=1)


def _stretches(flags: np.ndarray) -> Iterator[tuple[int, int]]:
    """The first index and the length of each run of True."""
    starts, ends = np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2).T
    return zip(starts.tolist(), (ends - starts).tolist(), strict=True)


def _at_row(positions: Positions, row: int, kind: str, text: str, weight: float, player: str = "") -> Moment:
    return Moment(kind, positions.clock_s[row], positions.times_s[row], positions.frames[row], text, weight, player)


def _who(run: Run, player: str) -> str:
    return run.match.names.get(player, player)
