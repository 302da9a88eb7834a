"""The report in a real browser, with no network."""

import re

import pytest

from aspogamo.report.page import report_html
from tests.browsers import SCROLLS_SIDEWAYS, chromium

SEEK = "input[type=range]"
TABS = ("overview", "events", "passing", "shape", "corners", "running", "check")


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(report_html(run), encoding="utf-8")
    with chromium(path.parent) as browser:
        fetched = []
        browser.page.context.set_offline(True)
        browser.page.on("request", lambda request: fetched.append(request.url.partition(":")[0]))
        browser.open(path.as_uri())
        yield browser
        assert set(fetched) <= {"file", "data"} and fetched.count("file") == 1
        assert browser.run("() => faults") == []


@pytest.fixture
def page(report):
    report.resize(1366, 650)  # what a browser leaves of a screen of 1366 x 768
    return report


def show(page, tab):
    page.click(f".tabs a[href='#{tab}']")
    page.expect(f".tabs a[href='#{tab}'][aria-current]")


def box(page, selector):
    return page.run("(selector) => document.querySelector(selector).getBoundingClientRect().toJSON()", selector)


def test_names_stay_text(page, run):
    show(page, "overview")
    assert page.run("() => document.title") == "cup <b>final & co: tracking report"
    assert page.expect("h1") == "Atlético <i>vBrøndby & Co"
    assert page.expect(".notice") == "The kits <are> alike."
    assert page.run("() => [...document.images].filter((image) => image.naturalWidth).length") >= 6 + 3
    show(page, "running")
    page.expect("td", run.match.names["away_3"])


def test_players_are_drawn_where_they_are_and_only_those_seen_are_filled(page):
    show(page, "events")
    page.set(SEEK, 1.1)  # between two samples
    found = "(id) => ['transform', 'class'].map((a) => document.querySelector(`[data-player=${id}]`).getAttribute(a))"
    place, kind = page.run(found, "home_9")
    assert [float(each) for each in re.findall(r"-?[\d.]+", place)] == pytest.approx([-10 + 4.5 * 1.1, -10], abs=0.1)
    assert (kind, page.run(found, "home_1")[1]) == ("marker player", "marker goalkeeper estimated")


def test_space_plays_past_the_break_to_the_end_and_all_fits_a_laptop(page):
    show(page, "events")
    page.set(SEEK, 7.5)
    page.expect(".absence", "No positions")
    page.set("[aria-label=Speed]", "4×")  # noqa: RUF001
    page.press(" ")
    page.expect(".now", "0:14.9")
    page.expect(".play[data-state=play]")
    assert box(page, ".top-view")["top"] > 0 and box(page, ".controls")["bottom"] <= 650


def test_a_moment_rings_its_player(page):
    show(page, "check")
    page.click(".moment", "Is this Ødegaard?")
    page.expect(".marker.chosen:not(.estimated)", "Ødegaard")


def test_a_table_sorts_and_a_player_in_it_gets_a_heat_map(page):
    show(page, "running")
    page.click("th button", "Top speed")
    speeds = [float(text) for text in page.texts(".card:nth-of-type(1) td:last-child") if text[0].isdigit()]
    assert len(speeds) > 3 and speeds == sorted(speeds, reverse=True)
    page.click(".card:nth-of-type(2) tbody tr", "Player 2")
    page.expect("[aria-label='Heat map']")
    opacity = """async (x, y) => {
        const image = Object.assign(new Image(), {src: document.querySelector("image").getAttribute("href")});
        await image.decode();
        const context = new OffscreenCanvas(108, 72).getContext("2d");
        context.drawImage(image, 0, 0);
        return context.getImageData(54 + x, 36 - y, 1, 1).data[3];
    }"""
    assert page.run(opacity, -35, -18) > 240  # both periods, turned so that away attacks to the right
    assert page.run(opacity, 35, 18) == 0
    page.click("label", "Only where seen")
    assert page.run(opacity, -35, -18) == 0  # he is never in view


def test_on_a_phone_nothing_scrolls_sideways_and_numbers_can_be_read(page):
    page.resize(390, 750)
    for tab in TABS:
        show(page, tab)
        assert not page.run(SCROLLS_SIDEWAYS), tab
    assert box(page, ".top-view .marker .body")["width"] >= 18
