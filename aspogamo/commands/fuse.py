"""`aspogamo fuse`."""

from pathlib import Path
from typing import Any

import click

import aspogamo
from aspogamo.commands.options import BACK_END_OPTIONS, PATH, repeated


@click.command()
@click.argument("folders", metavar="DIR DIR...", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, metavar="DIR", required=True, help="Folder for the fused result.")
@repeated("--offset", "offsets_s", type=float, metavar="SECONDS", help="Once for each run after the first [estimated].")
@BACK_END_OPTIONS
def fuse(folders: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Join the runs of several cameras on the same play into one."""
    from aspogamo.commands.console import summary

    click.echo(summary(aspogamo.fuse_runs(folders, output, **options)))
