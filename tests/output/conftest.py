"""A small run with known truth: everyone runs in a straight line, and the teams change ends after a break."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from aspogamo.camera.model import Camera
from aspogamo.football.match import Match
from aspogamo.football.pitch import Pitch
from aspogamo.run.facts import FACTS_FILE, Facts
from aspogamo.run.run import Run
from aspogamo.run.tables import HOMOGRAPHY, write_table
from aspogamo.video.writer import write_video
from interpolation.course import Period
from interpolation.stretches import periods_in

RATE_HZ = 10
PITCH = Pitch(100.0, 64.0)
CAMERA = Camera(0.0, 0.29, 900.0, (0.0, -60.0, 18.0), (640, 360))
PLAY = {1: range(60), 2: range(90, 150)}  # the frames of each period
LOST, OTHER, FRAME_COUNT = range(40, 50), range(60, 90), 150
SUBSTITUTION_FRAME = 120  # away_12 replaces away_11
GREY = 110
MATCH = Match(
    periods=(Period(1, 0, 5.9, 1), Period(2, 9, 14.9, -1)),
    pitch=PITCH,
    team_names={"home": "Atlético <i>", "away": "Brøndby & Co"},
    kit_colours={"home": (30, 30, 230), "away": (230, 120, 20), "official": (0, 220, 220)},
    names={"home_7": "Ødegaard", "away_3": '</script><img src=x alt="O\'Neill">{{ 1 }}'},
    numbers={"home_7": 8, "away_3": 23},
)
FACTS = Facts("cup <b>final & co", RATE_HZ, MATCH, size_px=CAMERA.size_px, warnings=["The kits <are> alike."])


def paths():
    """`home_n` starts the first period at (4n - 46, 4n - 26) and runs at n/2 m/s; away mirrors him."""
    rows = []
    for period, frames in PLAY.items():
        for frame in frames:
            seconds, turn = (frame - frames[0]) / RATE_HZ, 1 if period == 1 else -1
            when = (period, frame, frame / RATE_HZ)
            for team, sign in (("home", turn), ("away", -turn)):
                for n in range(1, 12):
                    number = 12 if (team, n) == ("away", 11) and frame >= SUBSTITUTION_FRAME else n
                    who = (team, f"{team}_{number}", "goalkeeper" if n == 1 else "player")
                    rows.append(
                        (*when, *who, sign * (4 * n - 46 + n / 2 * seconds), sign * (4 * n - 26), sign * n / 2, 0)
                    )
            rows.append((*when, "ball", "ball", "ball", seconds - 3.25, 5.5, 1, 0))
    table = pd.DataFrame(rows, columns=["period", "frame", "time_s", "team", "player", "role", "x", "y", "vx", "vy"])
    seen = CAMERA.sees(table[["x", "y"]].to_numpy()) & ~table["frame"].isin(LOST)
    return table.assign(visible=seen.astype(int), error_m=np.where(seen, 0.5, 6.0))


def boxes(tracking):
    seen = tracking[tracking["visible"] == 1]
    referee = seen[seen["team"] == "ball"].assign(team="official", player="official_1", role="referee", y=-12.0)
    seen = pd.concat([seen, referee]).sort_values("frame", kind="stable")
    feet = CAMERA.project(seen[["x", "y"]].to_numpy())
    height = np.where(seen["team"] == "ball", 4, CAMERA.person_height_px(feet))
    width = np.where(seen["team"] == "ball", 4, 0.4 * height)
    track = pd.factorize(seen["player"], sort=True)[0]
    seen = seen.assign(track=track, left=feet[:, 0] - width / 2, top=feet[:, 1] - height, width=width, height=height)
    return seen[["frame", "track", "team", "player", "role", "left", "top", "width", "height", "x", "y"]]


def cameras():
    frames = np.arange(FRAME_COUNT)
    status = np.select([np.isin(frames, LOST), np.isin(frames, OTHER)], ["lost", "other"], "tracked")
    pose = {"pan_deg": 0.0, "tilt_deg": np.degrees(CAMERA.tilt_rad), "roll_deg": 0.0, "focal_px": CAMERA.focal_px}
    return pd.DataFrame(
        {"frame": frames, "time_s": frames / RATE_HZ, "shot": 0, "status": status, **pose, "k1": 0.0, "fisheye": 0.0}
        | dict(zip("xyz", CAMERA.position_m, strict=True))
        | {"pitch_length_m": PITCH.length_m, "pitch_width_m": PITCH.width_m}
        | dict(zip(HOMOGRAPHY, CAMERA.homography.flat, strict=True))
    )


def views(tracking):
    times = tracking.loc[~tracking["frame"].isin(LOST), ["period", "time_s"]].drop_duplicates()
    return times.merge(pd.DataFrame(CAMERA.view_polygon(PITCH), columns=["x", "y"]), how="cross")


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Shared between tests: write exports elsewhere, and use `altered` to change it."""
    folder = tmp_path_factory.mktemp("run")
    write_video(folder / "video.mp4", [np.full((360, 640, 3), GREY, np.uint8)] * FRAME_COUNT, RATE_HZ)
    tracking = paths()
    detections = boxes(tracking)
    tracks = detections.groupby("player")["track"].first()
    starts = [(0, "home_7", 0.9), (0, "home_9", 0.0), (5, "home_9", 0.01), (20, "home_7", 0.45)]
    links = [(frame, frame / RATE_HZ, player, tracks[player], doubt) for frame, player, doubt in starts]
    doubts = pd.DataFrame(links, columns=["frame", "time_s", "player", "track", "doubt"])
    tables = {"tracking": tracking, "detections": detections, "camera": cameras(), "views": views(tracking)}
    for name, table in (tables | {"doubts": doubts}).items():
        write_table(table, folder / f"{name}.csv")
    (folder / FACTS_FILE).write_text(replace(FACTS, videos=[str(folder / "video.mp4")]).text(), encoding="utf-8")
    return Run(folder)


@pytest.fixture
def altered(run, tmp_path):
    """Make a run with no video, as `interpolate` does, from the given tables."""

    def make(**tables):
        match = replace(MATCH, kit_colours={}, periods=periods_in(tables["tracking"]))
        return Run(tmp_path, replace(FACTS, match=match), tables)

    return make
