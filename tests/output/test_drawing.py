from dataclasses import replace
from itertools import combinations
from math import dist

import numpy as np
import pandas as pd
import pytest

from aspogamo.drawing.footage import overlay_frame, rows_at
from aspogamo.drawing.frame_rows import by_frame
from aspogamo.drawing.legend import Legend
from aspogamo.drawing.top_view import TopView
from aspogamo.run.run import Run


def test_the_top_view_has_the_far_touchline_at_the_top(run):
    view = TopView(run.pitch, 1080)
    np.testing.assert_allclose(view.to_pixels(np.array([-50, 32])), (40, 40))
    np.testing.assert_allclose(view.to_metres(np.array([1040, 680])), (50, -32))


def test_the_top_view_fills_only_seen_players_and_shades_the_error(run):
    view = TopView(run.pitch, 1080)
    drawn, blank = view.draw(next(by_frame([run.tracking], [0])), Legend.of(run)), view.blank()

    def redness_gained(x_m, y_m):
        u, v = view.to_pixels(np.array([x_m, y_m])).astype(int)
        return int(drawn[v, u, 2]) - int(blank[v, u, 2])

    assert redness_gained(-10, 10 + 1.2) > 120  # home_9, seen
    alone, shared = redness_gained(-42, -22 - 5.5), redness_gained(-42, -18)  # home_1's 6 m; with home_2's
    assert 10 < alone == shared < 30
    assert redness_gained(-42, -22 - 6.5) == 0


@pytest.mark.parametrize("seed", range(3))
def test_any_two_kits_and_the_keepers_are_drawn_apart(run, seed):
    for home, away in np.random.default_rng(seed).integers(0, 256, (100, 1, 3)) + np.array([[0], [8]]):
        kits = {"home": tuple(home.clip(0, 255).tolist()), "away": tuple(away.clip(0, 255).tolist())}
        legend = Legend.of(Run(run.folder, replace(run.facts, match=replace(run.match, kit_colours=kits))))
        drawn = [legend.colour("home"), legend.colour("away"), legend.colour("home", "goalkeeper")]
        assert min(dist(*pair) for pair in combinations(drawn, 2)) > 60, kits


def test_green_stripes_against_white_are_drawn_green_and_white(run):
    kits = {"home": (188, 205, 187), "away": (205, 197, 189)}  # as measured in a broadcast
    legend = Legend.of(Run(run.folder, replace(run.facts, match=replace(run.match, kit_colours=kits))))
    blue, green, red = legend.colour("home")
    assert green > 2 * max(blue, red) and legend.colour("away") == (255, 255, 255)


@pytest.mark.parametrize("width_px", [640, 1280])
def test_the_overlay_puts_boxes_and_lines_where_they_belong_at_any_width(run, width_px):
    bgr, scale = overlay_frame(run, run.video.picture(0), width_px), width_px / 640
    box = rows_at(run.detections, 0).set_index("player").loc["away_11"]
    assert bgr[round(scale * (box["top"] + box["height"] / 2)), round(scale * box["left"])].tolist() == [230, 120, 20]
    u, v = (scale * run.camera_at(0).project(np.array([(0.0, -20.0)]))[0]).astype(int)
    blue, green, red = bgr[v, u].astype(int)
    assert min(blue, red) > green + 60


def test_a_trackers_number_is_not_passed_off_as_a_shirt_number():
    assert Legend().label("home_8") == "8"
    named = Legend(names={"home_7": "Ødegaard"}, numbers={"home_7": 8})
    assert [named.label("home_7"), named.label("home_8")] == ["8 Ødegaard", "8?"]


@pytest.mark.parametrize("seed", range(3))
def test_each_frame_gets_its_own_rows_across_windows_and_gaps(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"frame": np.sort(random.integers(20, 1500, 3000)), "x": np.arange(3000)})
    frames = np.sort(random.choice(2000, 900, replace=False)).tolist()
    windows = [table[table["frame"].between(*bounds)] for bounds in [(0, 9), (10, 99), (100, 1599), (1600, 1700)]]
    for frame, rows in zip(frames, by_frame(windows, frames), strict=True):
        assert rows["x"].tolist() == np.flatnonzero(table["frame"].to_numpy() == frame).tolist()
