"""The addresses of one match. Each file that they serve is found from the library, never from the request."""

import re
from pathlib import Path
from typing import Any, Literal

import click
from flask import Blueprint, Response, abort, g, request, send_file

from aspogamo.app import marks
from aspogamo.app.actions import ACTION, Request, Side, Text, correction_for
from aspogamo.app.footage import PIECE_S
from aspogamo.app.line_ups import TypedLineUp
from aspogamo.app.match import OpenMatch
from aspogamo.app.workspace import Workspace
from aspogamo.exports.formats import ExportFormat
from aspogamo.game.highlights import MARGINS_S
from aspogamo.pipeline.results import REPORT_FILE, result_files
from aspogamo.report.page import cover_picture
from aspogamo.settings import load_settings

VIDEO_PART_BYTES = 2**22

Json = dict[str, Any]


class Answer(Request):
    """To a question that is asked once. It has settings only if the run was wrong."""

    question: Literal["teams", "periods", "names", "thresholds"]
    home_name: Text | None = None
    away_name: Text | None = None
    home_colour: str | None = None
    kick_offs: list[float] | None = None
    period_ends: list[float] | None = None
    fast_km_h: float | None = None
    sprint_km_h: float | None = None


class Export(Request):
    format: ExportFormat
    start: str = ""
    end: str = ""
    events: tuple[str, ...] = ()
    team: Side | None = None
    player: str | None = None


class Undo(Request):
    count: int


def match_routes(workspace: Workspace) -> Blueprint:
    routes = Blueprint("match", __name__)

    @routes.url_value_preprocessor
    def find_match(endpoint: str | None, values: Json | None) -> None:
        key = (values or {}).pop("key")
        if key not in workspace.library:
            abort(404)
        g.match = workspace.viewed(key) if endpoint == "match.state" else workspace.match(key)

    @routes.post("/remove")
    def remove() -> Json:
        workspace.remove(_match().key)
        return {}

    for rule, view in _READ.items():
        routes.get(rule)(view)
    for rule, view in _CHANGE.items():
        routes.post(rule)(view)
    return routes


def _match() -> OpenMatch:
    return g.match


def state() -> Json:
    return _match().state()


def contents() -> Response:
    return Response(_match().contents(), mimetype="application/json")


def cover() -> Response:
    return Response(cover_picture(_match().contents()) or abort(404), mimetype="image/jpeg")


def overview() -> Json:
    review = _match().review()
    return marks.overview(review, standing) if (standing := review.standing()) else {}


def window(number: int) -> Json:
    review = _match().review()
    return marks.window(review, review.standing() or abort(404), number)


def portrait(track: int, first: int, last: int) -> Response:
    tracks = _match().review().tracks
    rows = tracks[tracks["track"].to_numpy() == track]
    rows = rows[rows["frame"].between(first, last)]
    jpeg = _match().footage().portrait(rows) if len(rows) else abort(404)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


def still(time_ms: int) -> Response:
    return Response(_match().footage().still(time_ms / 1000), mimetype="image/jpeg")


def video() -> Json:
    """How the page is to play it. `pieces` is asked for where the browser has refused the file."""
    if "pieces" not in request.args and _match().plain_video():
        return {"piece_s": None}
    footage = _match().footage().video
    return {"piece_s": PIECE_S, "length_s": float(footage.times_s[-1]) + 1 / footage.frame_rate_hz}


def video_file() -> Response:
    """A request for all the rest gets a part, so that a paused video holds none of the browser's few connections."""
    if rest := re.fullmatch(r"bytes=(\d+)-", request.headers.get("Range", "")):
        request.environ["HTTP_RANGE"] = f"{rest[0]}{int(rest[1]) + VIDEO_PART_BYTES - 1}"
    return send_file((_match().plain_video() or abort(404)).absolute(), "video/mp4")


def video_piece(number: int) -> Response:
    return Response(_match().footage().piece(number), mimetype="video/mp4")


def files() -> Json:
    found = ((name, path.stat()) for name, path in _downloads().items())
    listed = [{"name": name, "bytes": state.st_size, "made_s": state.st_mtime} for name, state in found]
    return {"files": listed, "formats": list(ExportFormat), "kinds_of_clip": list(MARGINS_S)}


def download(name: str) -> Response:
    return send_file(_downloads().get(name) or abort(404), "application/octet-stream", as_attachment=True)


def _downloads() -> dict[str, Path]:
    """The results and the exports, by their paths in the run's folder. A link out of it is none of them."""
    folder = _match().folder.resolve()
    paths = [*(folder / name for name in result_files()), *folder.glob("exports/*/[!.]*")]
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file() and path.resolve() == path}


def edit() -> Json:
    match, asked = _match(), ACTION.validate_python(request.json)
    review = match.review()
    with review.turn:
        review.add(correction := correction_for(asked, review, match.line_up))
    match.corrected()
    return {"summary": correction.summary}


def undo() -> Json:
    undone = _match().review().undo(Undo.model_validate(request.json).count)
    _match().corrected()
    return {"summary": undone.summary}


def answer() -> Json:
    match, given = _match(), Answer.model_validate(request.json)
    if settings := given.model_dump(exclude={"question"}, exclude_none=True):
        load_settings(**settings)
        match.restate(settings)
    match.library.change(match.key, answered=sorted({*match.listing.answered, given.question}))
    return {}


def set_line_up() -> Json:
    match = _match()
    match.library.change(match.key, line_up=TypedLineUp.model_validate(request.json).entries())
    match.restate({"line_up": ""})
    return {}


def export() -> Json:
    asked = Export.model_validate(request.json)
    part = load_settings(start=asked.start or None, end=asked.end or None)
    choice = asked.model_dump(include={"events", "team", "player"}, exclude_defaults=True)
    _match().export({"format": asked.format.value, "start_s": part.start, "end_s": part.end, **choice})
    return {}


def stop_export() -> Json:
    _match().stop_export(Export.model_validate(request.json).format)
    return {}


def reveal() -> Json:
    """Show a file in the system's file manager."""
    click.launch(str(_downloads().get(request.args.get("name", REPORT_FILE)) or abort(404)), locate=True)
    return {}


def command(name: str) -> Json:
    getattr(_match(), name)()
    return {}


_READ: dict[str, Any] = {
    "/state": state,
    "/contents": contents,
    "/cover": cover,
    "/review": overview,
    "/marks/<int:number>": window,
    "/portrait/<int:track>/<int:first>/<int:last>": portrait,
    "/still/<int:time_ms>": still,
    "/video": video,
    "/video/file": video_file,
    "/video/<int:number>": video_piece,
    "/files": files,
    "/files/<path:name>": download,
}
_CHANGE: dict[str, Any] = {
    "/edit": edit,
    "/undo": undo,
    "/answer": answer,
    "/line-up": set_line_up,
    "/export": export,
    "/stop-export": stop_export,
    "/reveal": reveal,
    "/<any(track, pause, calibrate, retry):name>": command,
}
