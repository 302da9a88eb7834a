"""The app's pages, and the addresses that concern no one match."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from flask import Blueprint, Flask, Response, abort, request, send_file
from pydantic import Field, ValidationError

import aspogamo
from aspogamo.app import chooser
from aspogamo.app.actions import Request, Text
from aspogamo.app.guards import guarded
from aspogamo.app.line_ups import TypedLineUp
from aspogamo.app.match_routes import match_routes
from aspogamo.app.workspace import Workspace
from aspogamo.errors import AspogamoError, InputError, Refusal
from aspogamo.review.line_up import read_line_up
from aspogamo.review.naming import Doubt
from interpolation.course import TEAMS

PACKAGE = Path(aspogamo.__file__).parent
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
PAGE_FOLDERS = {"app": PACKAGE / "app" / "pages", "report": PACKAGE / "report" / "parts"}
GOODBYE_S = 0.3  # for the last answer to reach the page


class NewMatch(Request):
    videos: Annotated[list[str], Field(min_length=1)]
    place: str = ""
    home_name: Text = ""
    away_name: Text = ""
    line_up: TypedLineUp = TypedLineUp()
    joined: bool = False
    replays: bool = True
    start: str = ""
    end: str = ""
    pitch: str = ""


def create_app(workspace: Workspace, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.wsgi_app = guarded(app.wsgi_app, token)  # type: ignore[method-assign, assignment]
    app.register_blueprint(_library_routes(workspace), url_prefix="/api")
    app.register_blueprint(match_routes(workspace), url_prefix="/api/match/<key>")
    pages = {f"{name}/{path.name}": path for name, folder in PAGE_FOLDERS.items() for path in folder.iterdir()}

    @app.get("/", defaults={"name": "app/index.html"})
    @app.get("/<path:name>")
    def page(name: str) -> Response:
        path = pages.get(name) or abort(404)
        return send_file(path, MEDIA_TYPES[path.suffix])  # Windows' registry can call a script plain text

    @app.errorhandler(AspogamoError)
    def refuse(error: AspogamoError) -> tuple[dict[str, Any], int]:
        return {"error": str(error), "can_insist": isinstance(error, Doubt)}, 422

    @app.errorhandler(ValidationError)
    def refuse_request(error: ValidationError) -> tuple[dict[str, Any], int]:
        fault = error.errors()[0]
        return {"error": f"Bad {fault['loc'][-1] if fault['loc'] else 'request'}: {fault['msg']}"}, 422

    return app


def _library_routes(workspace: Workspace) -> Blueprint:
    routes = Blueprint("library", __name__)

    @routes.get("/library")
    def library() -> dict[str, Any]:
        return {"matches": [match.card() for match in reversed(workspace.matches())], "version": aspogamo.__version__}

    @routes.get("/files")
    def files() -> dict[str, Any]:
        """At first, where the latest match lies."""
        latest = [str(match.folder.parent) for match in workspace.matches()[-1:] if match.folder.parent.is_dir()]
        return chooser.listing(request.args.get("path") or "".join(latest))

    @routes.post("/matches")
    def add_match() -> dict[str, str]:
        new = NewMatch.model_validate(request.json)
        given = new.model_dump(exclude={"videos", "place", "line_up"})
        options = {name: value for name, value in given.items() if value != ""}
        return {"key": workspace.add(new.videos, new.place, options, new.line_up.entries())}

    @routes.post("/results")
    def add_results() -> dict[str, str]:
        return {"key": workspace.library.add_results(Path(request.args["path"]))}

    @routes.post("/line-up")
    def read_line_up_file() -> dict[str, Any]:
        """The file comes as the request's body."""
        team_names = {team: request.args.get(team) or team for team in TEAMS}
        with TemporaryDirectory(prefix="aspogamo-") as scratch:
            (path := Path(scratch, "line_up.csv")).write_bytes(request.get_data())
            try:
                return {"entries": [entry._asdict() for entry in read_line_up(path, team_names)]}
            except InputError as error:
                raise InputError(str(error).replace(str(path), "The line-up")) from error

    @routes.post("/quit")
    def quit_app() -> dict[str, Any]:
        if any(match.card()["is_calibrating"] for match in workspace.matches()):
            raise Refusal("The calibration window is open. Save or close it first.")
        threading.Timer(GOODBYE_S, workspace.quitting.set).start()
        return {}

    return routes
