import numpy as np
import pytest

from aspogamo.drawing.footage import overlay_frame, rows_at
from aspogamo.drawing.legend import Legend
from aspogamo.drawing.top_view import TopView


def test_the_top_view_has_the_far_touchline_at_the_top(run):
    view = TopView(run.pitch, 1080)
    np.testing.assert_allclose(view.to_pixels(np.array([-50, 32])), (40, 40))
    np.testing.assert_allclose(view.to_metres(np.array([1040, 680])), (50, -32))


def test_the_top_view_fills_only_seen_players_and_shades_the_error(run):
    view = TopView(run.pitch, 1080)
    drawn, blank = view.draw(rows_at(run.tracking, 0), Legend.of(run)), view.blank()

    def redness_gained(x_m, y_m):
        u, v = view.to_pixels(np.array([x_m, y_m])).astype(int)
        return int(drawn[v, u, 2]) - int(blank[v, u, 2])

    assert redness_gained(-10, 10 + 1.2) > 120  # home_9, seen
    assert 20 < redness_gained(-42, -22 - 1.2) == redness_gained(-42, -22 - 5.5) < 60  # home_1, within 6 m
    assert redness_gained(-42, -22 - 6.5) == 0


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
