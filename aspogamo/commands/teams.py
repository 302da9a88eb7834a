"""`aspogamo teams`."""

from pathlib import Path

import click

import aspogamo
from aspogamo.commands.options import HOME_COLOUR, NAME_OPTIONS, PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@HOME_COLOUR
@NAME_OPTIONS
def teams(folder: Path, **options: str | None) -> None:
    """Say which kit is home, or name the teams, without tracking again."""
    from aspogamo.commands.console import summary

    click.echo(summary(aspogamo.set_teams(folder, **options)))
