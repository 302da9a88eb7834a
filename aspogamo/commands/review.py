"""`aspogamo review`."""

from pathlib import Path

import click

from aspogamo.commands.app import announce
from aspogamo.commands.options import APP_OPTIONS, PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--line-up", type=PATH, metavar="FILE", help="A CSV of the players' names and shirt numbers.")
@APP_OPTIONS
def review(folder: Path, line_up: Path | None, library: Path | None, browser: bool) -> None:
    """Check, correct and name the tracks of a run in the app."""
    from aspogamo.app import launch

    launch.review(folder, line_up, library=library, on_ready=lambda address: announce(address, browser))
    click.echo(f"Any corrections are in {folder / 'corrections.json'}, and every later run applies them.")
