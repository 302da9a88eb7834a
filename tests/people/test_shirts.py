"""Shirts drawn in OpenCV's own typeface, which the reader was not taught."""

import cv2
import numpy as np
import pytest

from aspogamo.detection.portraits import portraits
from aspogamo.detection.shirts.reading import read_shirts
from aspogamo.football.people import People
from aspogamo.football.shirts import SHOWN, TENS, UNITS, Shown, unpacked
from aspogamo.video.picture import Picture

WHITE, NAVY, RED = (235, 235, 235), (75, 35, 25), (40, 35, 200)
DRAWN_PX = 400


def shown_from_behind(*players, height_px=110):
    """A picture and its people, from (heights to the right, number, shirt, ink, optionally hair), the nearest last."""
    bgr = np.full((600, 800, 3), (55, 125, 85), np.uint8)
    for right, number, shirt, ink, *hair in players:
        u = 400 + round(right * DRAWN_PX)
        for side in (-1, 1):
            cv2.line(bgr, (u + 22 * side, 310), (u + 30 * side, 490), (30, 30, 35), 30)
            cv2.line(bgr, (u + 46 * side, 182), (u + 66 * side, 275), shirt, 22)
        cv2.rectangle(bgr, (u - 44, 162), (u + 44, 300), shirt, -1)
        cv2.ellipse(bgr, (u, 132), (20, 30), 0, 0, 360, (*hair, (30, 35, 45))[0], -1)
        if number is not None:
            mask = cv2.putText(
                np.zeros((120, 200), np.uint8), str(number), (10, 100), cv2.FONT_HERSHEY_SIMPLEX, 3, 255, 8
            )
            left, top, width, height = cv2.boundingRect(mask)
            mask = cv2.resize(mask[top : top + height, left : left + width], (round(36 * width / height), 50))
            bgr[196:246, u - mask.shape[1] // 2 :][:, : mask.shape[1]][mask > 127] = ink
    scale, count = height_px / DRAWN_PX, len(players)
    small = cv2.GaussianBlur(cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (0, 0), 0.5)
    boxes = scale * np.array([(320 + player[0] * DRAWN_PX, 100, 160, DRAWN_PX) for player in players])
    unused = np.zeros(count)
    return Picture.from_bgr(small), People(boxes, unused, np.full(count, 0.9), unused, unused)


def numbers_read(picture, people):
    """For each person, the whole number that is likelier than not, or None."""
    readings = read_shirts(picture, people)
    numbers = []
    for reading in unpacked(readings):
        tens, units = reading[TENS].argmax(), reading[UNITS].argmax()
        shown = {Shown.ONLY_DIGIT: units, Shown.BOTH_DIGITS: 10 * tens + units}
        numbers.append(next((number for kind, number in shown.items() if reading[SHOWN][kind] > 0.5), None))
    return numbers


@pytest.mark.parametrize(("shirt", "ink"), [(WHITE, NAVY), (NAVY, WHITE), (RED, WHITE)])
@pytest.mark.parametrize("height_px", [75, 130, 400])
def test_numbers_are_read_in_any_colours_and_at_any_size(shirt, ink, height_px):
    worn = [2, 4, 7, 9, 10, 15, 23, 36, 48, 77]
    read = [numbers_read(*shown_from_behind((0, number, shirt, ink), height_px=height_px))[0] for number in worn]
    assert read == worn


def test_a_plain_shirt_a_tiny_player_and_an_empty_picture_give_no_reading():
    assert not read_shirts(*shown_from_behind((0, None, RED, WHITE))).any()
    picture, people = shown_from_behind((0, 10, RED, WHITE), height_px=35)
    assert not read_shirts(picture, people).any()
    assert len(read_shirts(picture, People.nobody())) == len(portraits(picture, People.nobody())) == 0


@pytest.mark.parametrize("right", [-0.2, -0.12, 0.12, 0.2])
def test_a_neighbours_number_stays_his_own(right):
    assert numbers_read(*shown_from_behind((0, None, RED, WHITE), (right, 24, RED, WHITE))) == [None, 24]


def test_a_portrait_shows_the_hair_however_the_box_sits():
    picture, people = shown_from_behind((-0.5, None, RED, WHITE), (0.5, None, RED, WHITE, (120, 190, 220)))
    dark, fair = portraits(picture, people).astype(float)
    people.boxes[:] += (2, 3, 0, 0)
    dark_again, _ = portraits(picture, people)
    assert np.linalg.norm(dark - dark_again) < np.linalg.norm(dark - fair) / 3
