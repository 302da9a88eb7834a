"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path, readable=False)  # the functions check paths, and say more about them

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def repeated(*names: str, **details: Any) -> Decorator:
    """An option that may be given several times, and is None, as other options are, when it is not given at all."""
    return click.option(*names, multiple=True, callback=lambda _context, _option, values: values or None, **details)


OUTPUT = click.option("-o", "--output", type=PATH, metavar="DIR", help="Folder for the results [NAME_tracking].")
PITCH = click.option("--pitch", metavar="LxW", help="The pitch's size in metres, such as 105x68.")
PART_OPTIONS = _together(
    click.option("--start", metavar="TIME", help="From here: seconds, MM:SS or H:MM:SS into the video."),
    click.option("--end", metavar="TIME", help="Up to here."),
)
BACK_END_OPTIONS = _together(
    click.option("--method", metavar="best|paper", help="How players off camera are estimated [best]."),
    repeated("--sent-off", "sendings_off", metavar="TEAM,[PERIOD,]TIME", help="A sending-off, such as away,2,63:10."),
    click.option("--fast", "fast_km_h", metavar="KM/H", help="Where fast running begins [20]."),
    click.option("--sprint", "sprint_km_h", metavar="KM/H", help="Where sprinting begins [25]."),
)
HOME_COLOUR = click.option("--home-colour", metavar="COLOUR", help="The home team's shirts, such as red or '#c8102e'.")
NAME_OPTIONS = _together(
    click.option("--home-name", metavar="NAME", help="The home team's name."),
    click.option("--away-name", metavar="NAME", help="The away team's name."),
)
MATCH_OPTIONS = _together(
    PITCH,
    click.option("--rate", "rate_hz", metavar="HZ", help="Rows of tracking.csv in each second."),
    NAME_OPTIONS,
    BACK_END_OPTIONS,
    click.option("--config", metavar="FILE", help="Settings in TOML, or a preset: scouting, quick."),
)
APP_OPTIONS = _together(
    click.option("--library", type=PATH, metavar="DIR", help="Where the list of matches is kept [with your app data]."),
    click.option("--browser/--no-browser", default=True, help="Whether to open the browser [it opens]."),
)
