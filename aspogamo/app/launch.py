"""Starting and stopping the app."""

import logging
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from waitress import create_server, wasyncore

from aspogamo.app.guards import LOOPBACK
from aspogamo.app.library import Library
from aspogamo.errors import InputError
from aspogamo.files import file_errors

if TYPE_CHECKING:
    from aspogamo.run.run import Run

THREADS = 12  # a browser holds six connections, and a playing video keeps one busy
LARGEST_REQUEST_BYTES = 2**20
WAKE_S = 0.25  # on Windows, Ctrl-C does not end a wait


def show_in_browser(address: str) -> None:
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()  # some browsers hold their caller


def open_app(*, library: Path | str | None = None, on_ready: Callable[[str], None] = show_in_browser) -> None:
    """Serve the app until the user quits it. If it is open already, `on_ready` gets that address, and this returns."""
    _serve(_library(library), "", on_ready)


def review(
    folder: Path | str,
    line_up: Path | str | None = None,
    *,
    library: Path | str | None = None,
    on_ready: Callable[[str], None] = show_in_browser,
) -> "Run":
    """Open the app on a finished run. When the user quits it, the run's files hold the corrections."""
    from aspogamo.review.line_up import read_line_up
    from aspogamo.run.run import Run

    run = Run(folder)
    entries = read_line_up(Path(line_up), run.team_names) if line_up else None
    matches = _library(library)
    key = matches.add_results(run.folder)
    if entries:
        matches.change(key, line_up=entries)
    _serve(matches, f"#/match/{key}/check", on_ready)
    return Run(folder)


def _library(folder: Path | str | None) -> Library:
    return Library(Path(folder) if folder else user_data_path("aspogamo", appauthor=False))


def _serve(library: Library, page: str, on_ready: Callable[[str], None]) -> None:
    lock, address_file = FileLock(library.folder / "lock", blocking=False), library.folder / "address.txt"
    try:
        with file_errors("write to", library.folder), suppress(Timeout):
            lock.acquire()
        if lock.is_locked:
            _run_server(library, address_file, lambda address: on_ready(address + page))
        elif address_file.exists():
            on_ready(address_file.read_text(encoding="utf-8") + page)
        else:
            raise InputError("The app is starting or stopping in another window: try again in a moment")
    finally:
        lock.release()


def _run_server(library: Library, address_file: Path, on_ready: Callable[[str], None]) -> None:
    address_file.unlink(missing_ok=True)
    from aspogamo.app.server import create_app
    from aspogamo.app.workspace import Workspace

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page of portraits always queues
    workspace, token = Workspace(library), secrets.token_urlsafe(24)
    sockets: dict[int, Any] = {}
    server = create_server(
        create_app(workspace, token),
        sockets,
        host=LOOPBACK,
        port=0,
        threads=THREADS,
        max_request_body_size=LARGEST_REQUEST_BYTES,
    )
    address = f"http://{LOOPBACK}:{server.effective_port}/{token}/"
    threading.Thread(target=server.run, daemon=True).start()
    try:
        address_file.touch(mode=0o600)
        address_file.write_text(address, encoding="utf-8")
        workspace.resume()
        on_ready(address)
        with suppress(KeyboardInterrupt):
            while not workspace.quitting.wait(WAKE_S):
                pass
    finally:
        address_file.unlink(missing_ok=True)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        workspace.close()
