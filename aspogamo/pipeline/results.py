"""The last two steps of every command that ends in `tracking.csv`: the back end, and the files."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pandas as pd

import interpolation
from aspogamo.errors import InputError
from aspogamo.files import file_errors
from aspogamo.football.pitch import Pitch
from aspogamo.report.page import report_html
from aspogamo.run.folder import Folder, digest
from aspogamo.run.motion_model import MotionModels
from aspogamo.run.run import FACTS_FILE, MOTION_MODELS_FILE, Facts, Run
from aspogamo.run.tables import COLUMNS, players_text, write_table
from aspogamo.settings import Settings

REPORT_FILE, PLAYERS_FILE = "report.html", "players.csv"
RATE_WITHOUT_VIDEO_HZ = 10.0


def result_files(tables: Sequence[str] = tuple(COLUMNS)) -> list[str]:
    """What `publish` writes, given these tables."""
    return [*(f"{name}.csv" for name in tables), PLAYERS_FILE, MOTION_MODELS_FILE, REPORT_FILE, FACTS_FILE]


@contextmanager
def back_end_errors() -> Iterator[None]:
    """The back end knows nothing of aspogamo, so it has an InputError of its own."""
    try:
        yield
    except interpolation.InputError as error:
        raise InputError(str(error)) from error


def estimate_paths(
    observations: pd.DataFrame,
    views: pd.DataFrame | None,
    settings: Settings,
    pitch: Pitch,
    times: pd.DataFrame | None = None,
    breaks_s: Sequence[float] = (),
    sendings_off: Sequence[interpolation.SendingOff] = (),
) -> pd.DataFrame:
    """The rows of `tracking.csv`, for observations whose clock runs on across periods."""
    starts_s = observations.groupby("period")["time_s"].min()
    stated = [
        interpolation.SendingOff(team, period or starts_s.index[max((starts_s <= time_s).sum() - 1, 0)], time_s)
        for team, period, time_s in settings.sendings_off
    ]
    with back_end_errors():
        return interpolation.interpolate(
            observations,
            views,
            method=settings.method,
            rate_hz=settings.rate_hz or RATE_WITHOUT_VIDEO_HZ,
            times=times,
            pitch_size_m=(pitch.length_m, pitch.width_m),
            sendings_off=[*stated, *sendings_off],
            breaks_s=breaks_s,
        )


def publish(
    folder: Folder, facts: Facts, tables: Mapping[str, pd.DataFrame], texts: Mapping[str, str] | None = None
) -> Run:
    """Write the tables and all that follows from them. No file replaces its old self until all are written."""
    facts = replace(facts, tables=list(tables))
    run = Run(folder.path, facts, tables)
    with ExitStack() as staged:
        partials = {
            name: staged.enter_context(folder.file(name))
            for name in [*(texts or {}), *result_files(list(tables))[::-1]]
        }
        with file_errors("write to", folder.path), ThreadPoolExecutor(1) as writer:  # Arrow writes without the GIL
            written = [writer.submit(write_table, table, partials[f"{name}.csv"]) for name, table in tables.items()]
            partials[MOTION_MODELS_FILE].write_bytes(MotionModels.fit(run.tracking).to_bytes())
            own_texts = {
                PLAYERS_FILE: players_text(run.players),
                REPORT_FILE: report_html(run),
            }
            for name, text in {**own_texts, **(texts or {})}.items():
                partials[name].write_bytes(text.encode(errors="replace"))
            for table in written:
                table.result()
            run.facts = replace(facts, digests={name: digest(partials[f"{name}.csv"]) for name in tables})
            partials[FACTS_FILE].write_text(run.facts.text(), encoding="utf-8")
    return run
