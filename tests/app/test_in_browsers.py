"""An analyst's day in each browser, from a new video to its exports."""

import subprocess
from functools import partial
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

import aspogamo
from tests import browsers

NAME = "<img src=x> محمد Ødegaard"
SEEK = "input[type=range]"
MIDDLE_OF_A_MARK = """(team) => {
    const boxes = [...document.querySelectorAll(`.mark[data-player^=${team}] path`)].map((path) => {
        const {x, y, width, height} = path.getBoundingClientRect();
        return [path, Math.round(x + width / 2), Math.round(y + 0.35 * height), height];
    });
    const clear = boxes.filter(([path, x, y]) => document.elementFromPoint(x, y) === path);
    return clear.sort((a, b) => b[3] - a[3]).map(([path, x, y]) => [path.parentNode.dataset.player, x, y])[0];
}"""
HOME_BOXES = """() => {
    const boxes = [...document.querySelectorAll(".mark[data-player^=home] path")].map((e) => e.getBoundingClientRect());
    return boxes.map(({left, top, right, bottom}) => [left, top, right, bottom].map(Math.round));
}"""
HAS_SHOWN = """(timeS) => {
    const {currentTime, readyState, seeking} = document.querySelector("video");
    return currentTime >= timeS && readyState > 1 && !seeking;
}"""
HOME_IS_RED = """() => {
    const [red, , blue] = getComputedStyle(document.querySelector(".kit-row .swatch")).backgroundColor.match(/\\d+/g);
    return red - blue > 50;
}"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with getattr(browsers, request.param)(tmp_path_factory.mktemp(request.param)) as browser:
        browser.resize(1366, 768)
        yield browser


@pytest.fixture
def recording(sample_video, tmp_path):
    """MPEG-2 in a transport stream, which no browser plays."""
    path = tmp_path / "Mes vidéos" / "Reds v Whites.ts"
    path.parent.mkdir()
    options = ["-t", "4.4", "-c:v", "mpeg2video", "-q:v", "3"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", sample_video, *options, path], check=True)
    return path


def show(browser, tab):
    browser.until("() => !document.querySelector('.spinner')")  # an update may move the tabs
    browser.click(".tabs a", tab)
    browser.expect(".tabs a[aria-current]", tab)


def check_that_home_marks_lie_on_red_shirts(browser, time_s):
    browser.set(SEEK, time_s)
    browser.until(HAS_SHOWN, time_s)
    boxes = browser.until(HOME_BOXES)
    blue, green, red = cv2.split(cv2.imdecode(np.frombuffer(browser.screenshot(), np.uint8), cv2.IMREAD_COLOR))
    is_red = red > 1.5 * np.maximum(blue, green)
    shares = [is_red[top + 3 : bottom - 3, left + 3 : right - 3].mean() for left, top, right, bottom in boxes]
    assert len(shares) >= 4 and np.median(shares) > 0.15, shares


def test_from_a_new_video_to_its_exports(browser, serve, recording):
    app = serve()
    browser.open(app.address)
    browser.click("a", "Add a match")
    browser.click("button", "Choose a video")
    browser.expect(".places button")
    browser.type("[aria-label=Folder]", f"{recording.parent}\n")
    browser.click("label", recording.name)
    browser.click("dialog .primary", "Choose")
    browser.type("[name=home_players]", f"88 {NAME}\n77 Bo")
    browser.click("button", "Start tracking")
    browser.expect("progress")
    browser.open(app.address)  # the tab was closed
    browser.click(".match .button", "Open")

    show(browser, "Check")
    browser.type("[aria-label='The home team']", "Reds <b>")
    if not browser.run(HOME_IS_RED):
        browser.click("button", "Swap the kits")
    browser.click("button", "right")
    browser.expect("h1", "Reds <b>")
    browser.until("() => !document.querySelector('.spinner')")
    browser.click("h1")
    browser.press(" ")
    browser.until(HAS_SHOWN, 2.2)  # into the second piece
    browser.press(" ")
    check_that_home_marks_lie_on_red_shirts(browser, 3)

    player, *place = browser.until(MIDDLE_OF_A_MARK, "home")
    browser.click_at(*place)
    browser.expect("button", "Who is it?")
    browser.press("x")
    browser.expect("h2", "Left out")
    browser.click("#toast button", "Undo")
    browser.expect("button", "Swap with")
    show(browser, "Squads")
    browser.click(f".member[data-player={player}] > button")
    browser.type("dialog input", "odeg\n")
    browser.expect(".member", NAME)

    show(browser, "Events")
    browser.click("button", "Add one here")
    browser.set("[aria-label='What happened']", "Shot")
    browser.set("dialog [aria-label=Player]", NAME)
    browser.click("dialog .primary")
    browser.expect(".event", f"Shot{NAME}")

    show(browser, "Export")
    browser.click("[data-format=sportscode] button")
    name = browser.expect("[data-format=sportscode] .file bdi")
    address = browser.run("() => document.querySelector('[data-format=sportscode] .file').pathname")
    timeline = ElementTree.fromstring(app.ask("GET", address).content)
    assert name == "Reds v Whites_sportscode.xml" and any(NAME in (each.text or "") for each in timeline.iter())
    assert browser.run("() => [faults, document.querySelectorAll('img[src=x], h1 b').length]") == [[], 0]
    run = aspogamo.Run(recording.with_name("Reds v Whites_tracking"))
    assert (run.match.names[player], run.match.numbers[player]) == (NAME, 88)
    assert len(run.events.query(f"type == 'shot' and player == '{player}' and abs(time_s - 3) < 0.1")) == 1


def test_review_plays_the_file_itself_under_its_marks_and_every_tab_fits_a_phone(browser, serve, sample_folder):
    app = serve(partial(aspogamo.review, sample_folder))
    browser.open(app.address)
    browser.expect(".mark")
    check_that_home_marks_lie_on_red_shirts(browser, 9)
    assert browser.run("() => document.querySelector('video').src").endswith("/file")
    browser.resize(500, 768)  # the narrowest window that Firefox makes
    for tab in ("Overview", "Check", "Squads", "Events", "Passing", "Shape", "Corners", "Running", "Export"):
        show(browser, tab)
        assert not browser.run(browsers.SCROLLS_SIDEWAYS), tab
    browser.resize(1366, 768)
    assert browser.run("() => faults") == []
