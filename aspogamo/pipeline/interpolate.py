"""The back end alone, from a file of observations to a run folder."""

import json
from pathlib import Path
from typing import Any

import interpolation
from aspogamo.errors import InputError, back_end_errors
from aspogamo.football.match import Match
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.results import RATE_WITHOUT_VIDEO_HZ, check_results, publish
from aspogamo.pipeline.typed_names import with_typed_names
from aspogamo.run.facts import Facts
from aspogamo.run.folder import Folder, folder_for
from aspogamo.run.run import Run
from aspogamo.run.source import Source
from aspogamo.run.spool import Spool
from aspogamo.settings import load_settings

SOURCE = "observations"


def interpolate(
    source: Path | str,
    output: Path | str | None = None,
    *,
    views: Path | str | None = None,
    events: Path | str | None = None,
    config: Path | str | None = None,
    **options: Any,
) -> Run:
    """Paths for all players from an `observations.csv` and its `views`, or a StatsBomb 360 file and its `events`."""
    settings, source = load_settings(config, **options), Path(source)
    pitch, rate_hz = Pitch(*settings.pitch or ()), settings.rate_hz or RATE_WITHOUT_VIDEO_HZ
    if any(period is None for _, period, _ in settings.sendings_off):
        raise InputError("Observations may restart their clock, so a sending-off needs its period, as in away,2,18:10")
    destination = folder_for(source, output)
    _claim(Folder(destination), source)  # before the work; the folder is made only once the input has been read
    tracking = Spool(Folder(destination).private)
    with back_end_errors():
        result = interpolation.interpolate_file(
            source,
            views=None if views is None else Path(views),
            events=None if events is None else Path(events),
            method=settings.method,
            rate_hz=rate_hz,
            pitch_size_m=(pitch.length_m, pitch.width_m),
            sendings_off=[
                interpolation.SendingOff(team, period or 1, at) for team, period, at in settings.sendings_off
            ],
            into=tracking,
        )
    match = Match(pitch=pitch, team_names=settings.team_names).following(result.course)
    facts = Facts(source.stem, rate_hz, match, warnings=list(result.notes), speed_bands=settings.speed_bands)
    texts = {name: json.dumps(document) for name, document in result.documents.items()}
    with Folder.locked(destination) as folder:
        folder.check(texts)
        _claim(folder, source).record("tracking", tracking)
        facts = with_typed_names(folder, facts, tracking)
        return publish(folder, facts, {"tracking": tracking}, texts)


def _claim(folder: Folder, path: Path) -> Source:
    source = Source(folder, SOURCE, [path])
    check_results(folder, ["tracking"])
    return source
