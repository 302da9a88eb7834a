"""The process that does the jobs. It reads each as a line of JSON, and writes its progress and outcome likewise."""

import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

import aspogamo
from aspogamo.app.linked import held_findings, link_and_save
from aspogamo.errors import AspogamoError, NoPitchError
from aspogamo.pipeline import finishing, restating
from aspogamo.pipeline.kept_linking import findings_stamp
from aspogamo.pipeline.progress import OnProgress
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.run.folder import Folder


def track(on_progress: OnProgress, videos: list[str], folder: str, **options: Any) -> None:
    aspogamo.track(videos, folder, on_progress=on_progress, **options)


def link(on_progress: OnProgress, folder: str, code: str) -> None:
    link_and_save(Path(folder), code)


def update(on_progress: OnProgress, folder: str) -> None:
    """As `apply_corrections`, from findings that are held."""
    with Folder.locked(Path(folder)) as locked:
        adopt_typed_names(locked)
        finishing.finish(locked, held_findings(locked.path, findings_stamp(locked.path)))


def restate(on_progress: OnProgress, folder: str, **settings: Any) -> None:
    restating.restate(Path(folder), settings)


def export(on_progress: OnProgress, folder: str, **options: Any) -> list[str]:
    return [path.name for path in aspogamo.export(folder, on_progress=on_progress, **options)]


def calibrate(on_progress: OnProgress, video: str, output: str, **options: Any) -> bool:
    return aspogamo.calibrate(video, output, on_progress=on_progress, **options) is not None


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (track, link, update, restate, export, calibrate)
}


def main(app_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the app decides what Ctrl-C stops
    threading.Thread(target=_end_with, args=[app_pid], daemon=True).start()
    news = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # whatever a library prints is no news

    def tell(**content: Any) -> None:
        print(json.dumps(content), file=news, flush=True)

    def on_progress(stage: str, share: float) -> None:
        tell(stage=stage, share=float(share))

    for job in map(json.loads, sys.stdin):
        try:
            tell(result=TASKS[job["task"]](on_progress, **job["arguments"]))
        except AspogamoError as error:
            tell(failure=str(error), needs_camera=isinstance(error, NoPitchError))
        except Exception as error:
            traceback.print_exc()
            tell(failure=f"A fault in aspogamo stopped the work ({type(error).__name__}: {error})")


def _end_with(pid: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(pid).wait()
    os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]))
