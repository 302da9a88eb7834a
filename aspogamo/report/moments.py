"""The moments at which a run is most likely to be wrong, for a person to look at."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from heapq import nlargest
from typing import Any

import numpy as np

from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run

MOST_LINKS, MOST_OF_OTHER_KINDS = 8, 3  # a list that someone will really go through
LEAST_DOUBT = 0.2  # below this, checking a link seldom finds a mistake
SHORTEST_TRACK_S = 1.0  # a shorter one changes nothing, whoever it is
FASTEST_M_S = 10.5  # about the fastest that footballers are ever timed at
INSIDE_VIEW_M = 2.0  # nearer to the picture's edge, a player may rightly be cut off
SHORTEST_LOSS_S, SHORTEST_MISS_S, SHORTEST_BALL_GAP_S = 0.5, 2.0, 4.0  # shorter gaps are bridged well
ADVICE = {
    "Camera": "Set the camera here in the calibration window.",
    "Identity": "If it is someone else, choose the right player in the app.",
    "Speed": "In the app, split the track where it changes person.",
    "Unseen": "Look for him in a crowd, in the wrong team, or sent off.",
    "Ball": "Do not trust the events here.",
}


@dataclass(frozen=True)
class Moment:
    kind: str
    clock_s: float
    frame: int
    text: str  # `{player}` stands for what the page calls him
    weight: float  # ranks the moments of one kind
    player: str = ""
    track: int | None = None

    @property
    def shown(self) -> dict[str, Any]:
        return asdict(self) | {"advice": ADVICE[self.kind]}


def moments_to_check(run: Run, positions: Positions, unseen: np.ndarray, views_m: np.ndarray) -> list[Moment]:
    """The worst few of each kind, the most harmful kinds first."""
    kinds = [
        (_lost_cameras(run), MOST_OF_OTHER_KINDS),
        (_doubtful_links(run, positions), MOST_LINKS),
        (_impossible_speeds(positions), MOST_OF_OTHER_KINDS),
        (_missed_players(positions, unseen), MOST_OF_OTHER_KINDS),
        (_ball_gaps(positions, views_m), MOST_OF_OTHER_KINDS),
    ]
    return [moment for moments, most in kinds for moment in nlargest(most, moments, key=lambda each: each.weight)]


def unseen_in_view(positions: Positions, views_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By time and player: who is placed well inside the picture, and who of those is not seen."""
    in_view = np.stack([_well_inside(views_m, path_m) for path_m in positions.places_m.swapaxes(0, 1)], axis=1)
    return in_view[:, :BALL], (in_view & ~positions.visible)[:, :BALL]


def track_seconds(run: Run) -> np.ndarray:
    """How long each track of `run.doubts` is in view."""
    frames = run.track_lengths.groupby("track")["frames"].sum()
    return run.doubts["track"].map(frames).fillna(0).to_numpy(float) / run.frame_rate_hz


def _lost_cameras(run: Run) -> Iterator[Moment]:
    for first, count in _stretches((run.statuses["status"] == "lost").to_numpy()):
        if (seconds := count / run.frame_rate_hz) >= SHORTEST_LOSS_S:
            time_s, frame = (run.statuses[name].iloc[first].item() for name in ("time_s", "frame"))
            yield Moment("Camera", time_s, frame, f"Lost for {seconds:.1f} s, so nobody is measured.", seconds)


def _doubtful_links(run: Run, positions: Positions) -> Iterator[Moment]:
    """A link weighs the time for which it is expected to be wrong: its doubt, times the length of its track.

    It is shown in the middle of the time that its player is seen, since at a track's start he may still be estimated.
    """
    columns = {player: column for column, player in enumerate(positions.players["player"])}
    doubts = run.doubts.assign(seconds=track_seconds(run))
    doubts = doubts[(doubts["doubt"] >= LEAST_DOUBT) & (doubts["seconds"] >= SHORTEST_TRACK_S)]
    for link in doubts[doubts["player"].isin(columns)].to_dict("records"):
        first, end = positions.clock_s.searchsorted([link["time_s"], link["time_s"] + link["seconds"]])
        seen = first + np.flatnonzero(positions.visible[first:end, columns[link["player"]]])
        if len(seen):
            text = (
                f"Is this {{player}}? For {link['seconds']:.0f} s it is {link['doubt']:.0%} likely to be someone else."
            )
            weight = link["doubt"] * link["seconds"]
            yield _at_row(positions, seen[len(seen) // 2], "Identity", text, weight, link["player"], link["track"])


def _impossible_speeds(positions: Positions) -> Iterator[Moment]:
    for column, player in enumerate(positions.players["player"]):
        speeds = np.nan_to_num(positions.speeds_m_s[:, column])
        if (fastest := speeds.max()) > FASTEST_M_S:
            text = f"{{player}} moves at {3.6 * fastest:.0f} km/h, which suggests two players joined as one."
            yield _at_row(positions, int(speeds.argmax()), "Speed", text, fastest, player)


def _missed_players(positions: Positions, unseen: np.ndarray) -> Iterator[Moment]:
    for column, player in enumerate(positions.players["player"]):
        for first, count in _stretches(unseen[:, column]):
            if (seconds := count * positions.step_s) >= SHORTEST_MISS_S:
                text = f"{{player}} is placed in the picture for {seconds:.0f} s without being seen."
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


def _at_row(
    positions: Positions, row: int, kind: str, text: str, weight: float, player: str = "", track: int | None = None
) -> Moment:
    return Moment(kind, float(positions.clock_s[row]), int(positions.frames[row]), text, float(weight), player, track)
