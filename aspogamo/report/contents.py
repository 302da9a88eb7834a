"""All that the report and the app show of a run, as plain values."""

import base64
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import cv2
import numpy as np

from aspogamo.drawing.legend import Legend, against_grass, hex_colour, ink_on
from aspogamo.drawing.top_view import MARGIN_M, diagram_lines
from aspogamo.report.game import game_contents, records
from aspogamo.report.moments import moments_to_check, unseen_in_view
from aspogamo.report.pictures import sample_pictures
from aspogamo.report.timeline import build_timeline
from aspogamo.report.trust import findings_on_trust, verdict
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

RATE_HZ = 5.0  # the page draws between these samples; more would only make a match's file larger
DECIMETRES_PER_M = 10
OUTLINE_TOLERANCE_M = 0.02  # under a pixel on any screen
KITS = [(team, role) for team in TEAMS for role in ("player", "goalkeeper")] + [("official", "referee")]


def contents_of(run: Run) -> dict[str, Any]:
    positions, legend, match = Positions.of(run, RATE_HZ), Legend.of(run), run.match
    views_m = positions.views_m(run.views)
    in_view, unseen = unseen_in_view(positions, views_m)
    moments = moments_to_check(run, positions, unseen, views_m)
    with ThreadPoolExecutor(1) as thread:  # FFmpeg decodes without the GIL
        decoding = thread.submit(sample_pictures, run, moments)
        trust = findings_on_trust(run, positions, in_view, unseen)
        rest = {"timeline": build_timeline(run, positions), "playback": _playback(positions, views_m)}
        rest |= game_contents(run, positions)
    pictures = decoding.result()
    return {
        "name": run.name,
        "teams": run.team_names,
        "has_video": bool(run.video_path),
        "size_px": run.size_px,
        "frame_rate_hz": run.frame_rate_hz,
        "duration_s": float(positions.durations_s.sum()),
        "pitch": asdict(run.pitch) | {"margin_m": MARGIN_M, "markings": _svg_path(diagram_lines(run.pitch))},
        "paints": {f"{team}_{role}": _paint(legend, team, role) for team, role in KITS},
        "shirts": {team: hex_colour(run.kit_colours[team]) for team in TEAMS if team in run.kit_colours},
        "players": records(positions.players.rename(columns={"player": "id"})),
        "periods": _periods(positions),
        "clock": [asdict(span) for span in match.clock],
        "left_out": [asdict(part) for part in match.left_out],
        "warnings": run.warnings,
        "verdict": verdict(trust),
        "trust": [finding.shown for finding in trust],
        "moments": [moment.shown | {"pictures": pictures.of_moments.get(moment, [])} for moment in moments],
        "samples": [asdict(sample) for sample in pictures.samples],
        "portraits": {f"{team}_{role}": jpegs for (team, role), jpegs in pictures.portraits.items()},
    } | rest


def _periods(positions: Positions) -> list[dict[str, float]]:
    """On the page's one running clock, from which `lead_s` is taken to give the input's own time."""
    periods = []
    for number, home_attacks in positions.home_attacks.items():
        first, last = np.flatnonzero(positions.periods == number)[[0, -1]]
        from_s, to_s = positions.clock_s[[first, last]].tolist()
        lead_s = from_s - float(positions.times_s[first])
        periods.append({"number": number, "from_s": from_s, "to_s": to_s, "lead_s": lead_s, "turn": home_attacks})
    return periods


def _paint(legend: Legend, team: str, role: str) -> dict[str, str]:
    colour = legend.colour(team, role)
    return {"fill": hex_colour(colour), "ink": hex_colour(ink_on(colour)), "ring": hex_colour(against_grass(colour))}


def _svg_path(lines: list[np.ndarray]) -> str:
    outlines = (cv2.approxPolyDP(line.astype(np.float32), OUTLINE_TOLERANCE_M, closed=False) for line in lines)
    return "".join("M" + " ".join(f"{x:.2f},{-y:.2f}" for x, y in outline.reshape(-1, 2)) for outline in outlines)


def _playback(positions: Positions, views_m: np.ndarray) -> dict[str, Any]:
    """Every sample for the page's script, as series over time: whole numbers, stored as deflated differences."""
    groups = {  # the values, and how many whole numbers make one of their units
        "clockMs": (positions.clock_s, 1000),
        "period": (positions.periods, 1),
        "runsOn": (positions.runs_on, 1),
        "homeAttacks": (positions.attacks("home"), 1),
        "state": (positions.present.astype(np.int8) + positions.visible, 1),  # absent, estimated, seen
        "xDm": (positions.places_m[..., 0], DECIMETRES_PER_M),
        "yDm": (positions.places_m[..., 1], DECIMETRES_PER_M),
        "errorDm": (positions.errors_m, DECIMETRES_PER_M),
        "viewXDm": (views_m[..., 0], DECIMETRES_PER_M),
        "viewYDm": (views_m[..., 1], DECIMETRES_PER_M),
    }
    packer, packed = zlib.compressobj(level=2), bytearray()
    for values, scale in groups.values():
        for series in np.atleast_2d(values.T):
            packed += packer.compress(np.diff(np.nan_to_num(scale * series).round(), prepend=0).astype("<i4").tobytes())
    return {
        "samples": len(positions),
        "groups": [(name, len(np.atleast_2d(values.T))) for name, (values, _) in groups.items()],
        "packed": base64.b64encode(packed + packer.flush()).decode(),
    }
