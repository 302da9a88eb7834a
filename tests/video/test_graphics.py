import cv2
import numpy as np
import pytest

from aspogamo.broadcast.graphics import learn_graphics
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.frame import render
from evaluation.rendering.invented import invent_play
from evaluation.rendering.studio import ScoreGraphic

SIZE = (480, 270)
SCORE = np.s_[8:12, 14:70]  # within the graphic, in the mask's pixels
AROUND_SCORE = np.s_[3:17, 7:77]


def pictures(aims_x, bar_px=0):
    play = invent_play(len(aims_x))
    for time_s, x in enumerate(aims_x):
        bgr = render(aimed_camera((x, -12), 60, size_px=SIZE), Pitch(), play.scene(time_s))
        ScoreGraphic().draw(bgr, 1, time_s)
        yield Picture.from_bgr(cv2.copyMakeBorder(bgr, bar_px, bar_px, 0, 0, cv2.BORDER_CONSTANT))


def test_the_score_is_masked_and_the_touchline_that_a_pan_leaves_in_place_is_not():
    mask = learn_graphics(list(pictures(np.linspace(-15, 15, 12))))
    assert mask[SCORE].mean() > 0.9
    mask[AROUND_SCORE] = False
    assert not mask.any()


@pytest.mark.parametrize("aims_x", [[35], [35] * 12, np.linspace(35, 35.3, 12), [35] * 10 + [10, 0]])
def test_a_camera_that_hardly_moves_has_none_of_its_scene_masked(aims_x):
    mask = learn_graphics(list(pictures(aims_x)))
    mask[AROUND_SCORE] = False
    assert not mask.any()


def test_letterbox_bars_are_masked_even_for_a_still_camera():
    mask = learn_graphics(list(pictures([0] * 3, bar_px=30)))
    assert mask[:15].all() and mask[-15:].all()
    assert not mask[16:-16].any()
