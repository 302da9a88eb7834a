"""Time the app on a whole match, made by repeating a tracked clip of an MP4 with its positions slightly rescaled.

It needs ffmpeg and Chromium on the PATH. A time is the CPU seconds of the server and the browser together, from the
user's action until the page shows the outcome. The work that follows in the background is not counted.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

from aspogamo.app.linked import Linking, findings_stamp, linking_key, linking_path
from aspogamo.pipeline.findings import TABLES, Findings
from aspogamo.pipeline.results import publish
from aspogamo.review.corrections import Corrections
from aspogamo.run.folder import Folder
from aspogamo.run.run import Run
from aspogamo.run.tables import COLUMNS
from aspogamo.video.reader import Video

MATCH_S = 90 * 60
TRACK_STRIDE = 1000  # more than a clip has
BY_FRAME = ("shots", "status", "parameters", "homographies")


def make_match(clip: Run, folder: Path) -> None:
    frame_count = clip.video.frame_count
    length_s = frame_count / clip.frame_rate_hz
    count = round(MATCH_S / length_s)
    steps = dict.fromkeys(["frame", "first_frame", "last_frame"], frame_count) | {"time_s": length_s}
    steps |= dict.fromkeys(["track", "source_track"], TRACK_STRIDE)

    def repeated(table: pd.DataFrame) -> pd.DataFrame:
        turns = np.repeat(np.arange(count), len(table))
        whole = pd.concat([table] * count, ignore_index=True)
        moved = {name: whole[name] + turns * step for name, step in steps.items() if name in whole}
        moved |= {name: whole[name] * (1 - turns / count / 10) for name in "xy" if name in whole}
        return whole.assign(**moved).astype(table.dtypes)

    with Folder.locked(folder) as locked:
        path = folder.resolve() / "match.mp4"
        loop = ["-stream_loop", str(count - 1), "-i", str(clip.video.path), "-an", "-c", "copy"]
        subprocess.run(["ffmpeg", "-v", "error", *loop, "-movflags", "faststart", str(path)], check=True)
        video, findings = Video(path), Findings.load(clip.folder)
        linked, _ = findings.link(Corrections())
        periods = (replace(clip.match.periods[0], end_s=float(video.times_s[-1])),)
        match = replace(clip.match, periods=periods, breaks_s=tuple(length_s * np.arange(1, count) - 0.001))
        facts = replace(clip.facts, match=match, videos=[str(path)], video_key=video.content_key)
        publish(locked, facts, {name: repeated(clip.table(name)) for name in COLUMNS})
        parts: dict[str, Any] = {name: repeated((table := getattr(findings, name))[list(table)]) for name in TABLES}
        parts |= {name: np.concatenate([getattr(findings, name)] * count) for name in BY_FRAME}
        frames = np.arange(count * frame_count)
        parts |= {"times_s": video.times_s, "frames": frames, "stretches": frames // frame_count}
        replace(findings, facts=facts, **parts).save(locked)
        linking = Linking(repeated(linked.rows), repeated(linked.links), match, [])
        linking.save(linking_path(folder, linking_key(findings_stamp(folder), ())))


@contextmanager
def timed(name: str, server: psutil.Process) -> Iterator[None]:
    def spent_s() -> dict[psutil.Process, float]:
        browser = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
        return {each: sum(each.cpu_times()[:2]) for each in (server, *browser)}

    before_s, started_s = spent_s(), time.monotonic()
    yield
    server_s, *others_s = (after_s - before_s.get(each, 0) for each, after_s in spent_s().items())
    browser_s = sum(others_s)
    click.echo(
        f"{name}: server {server_s:.2f} s, browser {browser_s:.2f} s; {time.monotonic() - started_s:.1f} s passed"
    )


@click.command(help=__doc__)
@click.argument("clip", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
def main(clip: Path, folder: Path) -> None:
    if not folder.exists():
        make_match(Run(clip), folder)
    (folder / "corrections.json").unlink(missing_ok=True)
    shutil.rmtree(folder / "library", ignore_errors=True)
    command = [sys.executable, "-m", "aspogamo.cli", "review", str(folder), "--library", str(folder / "library")]
    server = psutil.Popen([*command, "--no-browser"], stdout=subprocess.PIPE, text=True)
    try:
        address = server.stdout.readline().split()[-1]
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(0)
            with timed("The page, with its top view", server):
                page.goto(address)
                page.wait_for_selector(".top-view .marker")
            with timed("Then the marks and the video, which is read through once to be known", server):
                page.wait_for_selector(".mark", state="attached")
                page.wait_for_selector(".picture .absence", state="hidden")
            page.goto("about:blank")
            with timed("Page, marks and video, from then on", server):
                page.goto(address)
                page.wait_for_selector(".picture .absence", state="hidden")
                page.wait_for_selector(".mark")
            page.locator(".mark[data-player^=home] path").first.dispatch_event("pointerdown", {"bubbles": True})
            page.wait_for_function("() => [...document.images].every((image) => image.complete)")
            with timed("A correction", server):
                page.keyboard.press("x")
                page.wait_for_selector("h2:text('Left out')")
            page.goto("about:blank")
            with timed(f"The report, of {(folder / 'report.html').stat().st_size / 1e6:.1f} MB", server):
                page.goto((folder / "report.html").resolve().as_uri())
                page.wait_for_selector(".trust")
    finally:
        server.kill()


if __name__ == "__main__":
    main()
