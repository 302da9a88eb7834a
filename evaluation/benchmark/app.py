"""The app, timed in Chromium from the user's action until the page or the server shows the outcome.

CPU time is that of the server, its jobs and the browser together. Memory is that of the server or its largest job, when
the step ends.
"""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

from evaluation.benchmark.timing import ASPOGAMO, ROOT, Timing, print_timing

PATIENCE_S = 600
POLL_S = 0.1


class App:
    def __init__(self, server: psutil.Process, page: Page, address: str) -> None:
        self.server, self.page, self.address = server, page, address
        root, _, rest = address.partition("#/")
        self._api, self.match = f"{root}api/", rest.removesuffix("/check")

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        started_s, before_s = time.time(), _cpu_s()
        yield
        largest_mb = max(each.memory_info().rss for each in (self.server, *self.server.children())) / 2**20
        print_timing(name, Timing(started_s, time.time() - started_s, _cpu_s() - before_s, largest_mb))

    def post(self, path: str, **body: Any) -> Any:
        origin = "/".join(self.address.split("/")[:3])
        return self.page.request.post(self._api + path, data=body, headers={"Origin": origin}, fail_on_status_code=True)

    def wait_until(self, path: str, is_so: Callable[[Any], Any]) -> None:
        deadline_s = time.time() + PATIENCE_S
        while not is_so(answer := self.page.request.get(self._api + path, timeout=0).json()):
            if answer.get("failures") or time.time() > deadline_s:
                raise SystemExit(f"The app did not finish: {answer}")
            time.sleep(POLL_S)


def time_app(run: Path, clip: Path) -> None:
    """It corrects the run, and writes beside it."""
    command = [*ASPOGAMO, "review", run, "--library", run.with_name("library"), "--no-browser"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(1000 * PATIENCE_S)
        server = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, cwd=ROOT)
        try:
            app = App(server, page, server.stdout.readline().split()[-1])
            _check(app)
            _export_and_track(app, clip, run.parent)
            with app.timed(f"The report, of {(run / 'report.html').stat().st_size / 1e6:.1f} MB"):
                page.goto((run / "report.html").as_uri())
                page.wait_for_selector(".trust")
            app.post("quit")
            server.wait()
        finally:
            with suppress(psutil.NoSuchProcess):
                server.kill()


def _check(app: App) -> None:
    page = app.page
    with app.timed("The page, with its top view"):
        page.goto(app.address)
        page.wait_for_selector(".top-view .marker")
    with app.timed("Then, the first time, the marks and the video"):
        page.wait_for_selector(".mark", state="attached")
        page.wait_for_selector(".picture .absence", state="hidden")
    page.goto("about:blank")
    with app.timed("Page, marks and video, from then on"):
        page.goto(app.address)
        page.wait_for_selector(".picture .absence", state="hidden")
        page.wait_for_selector(".mark")
    page.locator(".mark[data-player^=home] path").first.dispatch_event("pointerdown", {"bubbles": True})
    page.wait_for_selector("[data-key=x]")
    page.wait_for_function("() => [...document.images].every((image) => image.complete)")
    with app.timed("A correction shows"):
        page.keyboard.press("x")
        page.wait_for_selector("h2:text('Left out')")
    page.goto("about:blank")
    with app.timed("Then the run's files have it"):
        app.wait_until(f"{app.match}/state", lambda state: not (state["is_linking"] or state["is_updating"]))


def _export_and_track(app: App, clip: Path, place: Path) -> None:
    with app.timed("Export sportscode"):
        app.post(f"{app.match}/export", format="sportscode")
        app.wait_until(f"{app.match}/state", lambda state: state["exported"])
    with app.timed(f"Add and track {clip.name}"):
        app.post("matches", videos=[str(clip)], place=str(place))
        app.wait_until("library", lambda library: all(each["has_results"] for each in library["matches"]))


def _cpu_s() -> float:
    """Of every process that the benchmark has running, and of their children that have ended."""
    spent_s = 0.0
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            spent_s += sum(each.cpu_times()[:4])
    return spent_s
