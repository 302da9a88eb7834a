"""`report.html`: one page that needs no network. The app shows the same contents with the same parts."""

import base64
import json
import re
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from aspogamo.drawing.templates import render
from aspogamo.report.contents import contents_of
from aspogamo.report.pictures import JPEG_ADDRESS
from aspogamo.run.run import Run

PARTS = Path(__file__).with_name("parts")
OPENING, CLOSING = '<script id="contents" type="application/json" data-version="1">', "</script>"


def report_html(run: Run) -> str:
    """The page. It has no pictures if the run has no video, or the video has moved."""
    contents = contents_of(run)
    embedded = Markup(OPENING) + htmlsafe_json_dumps(contents, separators=(",", ":")) + Markup(CLOSING)
    return render("report/page.html", contents=contents, embedded=embedded, modules=_modules())


def contents_text(run: Run) -> str:
    return json.dumps(contents_of(run))


def contents_in(report: Path) -> str:
    """The JSON in a report; empty if it is missing, or of another version."""
    page = report.read_text(encoding="utf-8", errors="replace") if report.is_file() else ""
    return page.partition(OPENING)[2].partition(CLOSING)[0]


def cover_picture(contents: str) -> bytes:
    """The middle sample frame as a JPEG; empty if there is none."""
    samples = json.loads(contents)["samples"]
    return base64.b64decode(samples[len(samples) // 2]["jpeg"].removeprefix(JPEG_ADDRESS)) if samples else b""


def _modules() -> dict[str, str]:
    """An import map that holds each script whole. A script without an address can import only by bare names."""
    codes = {path.name: path.read_text(encoding="utf-8") for path in sorted(PARTS.glob("*.js"))}
    bare = {name: re.sub(r'from "\./', 'from "', code).encode() for name, code in codes.items()}
    return {name: "data:text/javascript;base64," + base64.b64encode(code).decode() for name, code in bare.items()}
