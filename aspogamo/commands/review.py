"""`aspogamo review`."""

from pathlib import Path

import click

import aspogamo
from aspogamo.commands.options import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--line-up", type=PATH, metavar="FILE", help="A CSV of the players' names and shirt numbers.")
def review(folder: Path, line_up: Path | None) -> None:
    """Check, correct and name the tracks of a run in a window."""
    aspogamo.review(folder, line_up)
    click.echo(f"Any corrections are in {folder / 'corrections.json'}, and every later run applies them.")
