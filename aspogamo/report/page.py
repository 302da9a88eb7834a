"""`report.html`: one page, needing no network, on which an analyst checks a run and reads its first figures."""

import base64
import zlib
from typing import Any

import cv2
import numpy as np

from aspogamo.drawing.legend import Legend, against_grass, hex_colour, ink_on
from aspogamo.drawing.templates import render
from aspogamo.drawing.top_view import MARGIN_M, diagram_lines
from aspogamo.report import measures
from aspogamo.report.moments import moments_to_check
from aspogamo.report.pictures import sample_pictures
from aspogamo.report.timeline import build_timeline
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

RATE_HZ = 5.0  # the page draws between these samples; more would only make a match's file larger
DECIMETRES_PER_M = 10
OUTLINE_TOLERANCE_M = 0.02  # under a pixel on any screen
KITS = [(team, role) for team in TEAMS for role in ("player", "goalkeeper")] + [("official", "referee")]


def report_html(run: Run) -> str:
    """The page. It has no pictures if the run has no video, or the video has moved."""
    positions = Positions.of(run, RATE_HZ)
    views_m = positions.views_m(run.views)
    legend = Legend.of(run)
    players = measures.player_measures(positions)
    timeline = build_timeline(run, positions)
    return render(
        "report/page.html",
        run=run,
        legend=legend,
        paints={kit: _paint(legend, *kit) for kit in KITS},
        summary=measures.summary(run, positions),
        timeline=timeline,
        moments=moments_to_check(run, positions, views_m),
        pictures=sample_pictures(run),
        shapes=measures.team_shapes(positions, run.pitch.length_m),
        players=players.to_dict("records"),
        periods=list(positions.home_attacks),
        high_speed_m_s=measures.HIGH_SPEED_M_S,
        margin_m=MARGIN_M,
        markings=_svg_path(diagram_lines(run.pitch)),
        playback=_playback(positions, views_m),
    )


def _paint(legend: Legend, team: str, role: str) -> dict[str, str]:
    colour = legend.colour(team, role)
    return {"fill": hex_colour(colour), "ink": hex_colour(ink_on(colour)), "ring": hex_colour(against_grass(colour))}


def _svg_path(lines: list[np.ndarray]) -> str:
    outlines = (cv2.approxPolyDP(line.astype(np.float32), OUTLINE_TOLERANCE_M, closed=False) for line in lines)
    return "".join("M" + " ".join(f"{x:.2f},{-y:.2f}" for x, y in outline.reshape(-1, 2)) for outline in outlines)


def _playback(positions: Positions, views_m: np.ndarray) -> dict[str, Any]:
    """Every sample for the page's script, as series over time: whole numbers, stored as deflated differences."""
    groups = {
        "clockMs": 1000 * positions.clock_s,
        "timeMs": 1000 * positions.times_s,
        "frame": positions.frames,
        "period": positions.periods,
        "runsOn": positions.runs_on,
        "homeAttacks": positions.attacks("home"),
        "state": positions.present.astype(np.int8) + positions.visible,  # absent, estimated, seen
        "xDm": DECIMETRES_PER_M * positions.places_m[..., 0],
        "yDm": DECIMETRES_PER_M * positions.places_m[..., 1],
        "errorDm": DECIMETRES_PER_M * positions.errors_m,
        "viewXDm": DECIMETRES_PER_M * views_m[..., 0],
        "viewYDm": DECIMETRES_PER_M * views_m[..., 1],
    }
    series = {name: np.atleast_2d(np.nan_to_num(values).T).round().astype("<i4") for name, values in groups.items()}
    steps = np.diff(np.concatenate(list(series.values())), prepend=np.int32(0))
    return {
        "samples": len(positions),
        "groups": [(name, len(rows)) for name, rows in series.items()],
        "packed": base64.b64encode(zlib.compress(steps.tobytes(), level=2)).decode(),
    }
