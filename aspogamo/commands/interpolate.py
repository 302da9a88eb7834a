"""`aspogamo interpolate`."""

from pathlib import Path
from typing import Any

import click

import aspogamo
from aspogamo.commands.options import MATCH_OPTIONS, OUTPUT, PATH


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@OUTPUT
@click.option("--views", type=PATH, metavar="FILE", help="The views.csv that goes with the observations.")
@click.option("--events", type=PATH, metavar="FILE", help="The events that go with a StatsBomb 360 file.")
@MATCH_OPTIONS
def interpolate(source: Path, output: Path | None, **options: Any) -> None:
    """Estimate all 22 players from a table or StatsBomb 360."""
    from aspogamo.commands.console import summary

    click.echo(summary(aspogamo.interpolate(source, output, **options)))
