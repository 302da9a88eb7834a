"""The report in a real browser: the Chromium on the PATH, with no network."""

import shutil

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from aspogamo.report.page import report_html

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def page(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(report_html(run), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page(offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("request", lambda request: faults.append(request.url) if request.url != path.as_uri() else None)
        page.goto(path.as_uri())
        page.wait_for_selector("body.ready")
        yield page
        assert faults == []


def pixels(page, canvas):
    """What a canvas holds, as BGRA with a cell for every quarter metre of the pitch and its margin of 4 m."""
    png = page.evaluate("id => [...atob(byId(id).toDataURL().split(',')[1])].map(c => c.charCodeAt(0))", canvas)
    return cv2.resize(cv2.imdecode(np.array(png, np.uint8), cv2.IMREAD_UNCHANGED), (4 * 108, 4 * 72))


def at(picture, x_m, y_m):
    return picture[round(4 * (36 - y_m)), round(4 * (54 + x_m))].tolist()


def seek(page, time_s):
    page.fill("#seek", str(time_s))


def test_names_stay_text(page, run):
    assert page.title() == "cup <b>final & co: tracking report"
    expect(page.locator("h1")).to_have_text("Atlético <i> v Brøndby & Co")
    expect(page.locator("#players")).to_contain_text(run.match.names["away_3"])
    expect(page.locator(".warning")).to_have_text("The kits <are> alike.")


def test_the_pictures_load(page):
    assert page.locator("#samples img").count() == 6
    assert page.locator(".kit").count() == 3
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_seen_players_are_filled_and_estimated_ones_are_not(page):
    seek(page, 1.1)  # between two samples
    view = pixels(page, "top-view")
    assert at(view, -10 + 4.5 * 1.1, 10 + 0.95) == pytest.approx([30, 30, 230, 255], abs=25)  # home_9, above his number
    assert 0 < at(view, -42 + 0.5 * 1.1 + 0.75, -22)[3] < 100  # home_1: only the shade of the error circle
    assert at(view, -42, -30)[3] == 0


def test_playing_skips_the_break_and_stops_at_the_end(page):
    seek(page, 7.5)
    expect(page.locator("#now")).to_have_text("")
    page.select_option("#speed", "16")
    page.click("#play")
    expect(page.locator("#now")).to_have_text("0:14.8 · frame 148", timeout=30_000)
    expect(page.locator("#play")).to_have_text("Play")


def test_a_moment_shows_its_frame(page):
    page.get_by_role("button", name="Is this Ødegaard?").click()
    expect(page.locator("#now")).to_have_text("0:02.0 · frame 20")


def test_a_player_chosen_in_the_table_gets_a_heat_map(page):
    page.locator("#players").get_by_role("button", name="away_2").click()
    heat = pixels(page, "heat-map-away")
    assert at(heat, -35, -18)[3] > 240  # both periods, turned so that away attacks to the right
    assert at(heat, 35, 18)[3] == at(heat, -12, 6)[3] == 0
    page.check("#heat-seen")
    assert at(pixels(page, "heat-map-away"), -35, -18)[3] == 0  # he is never in view
