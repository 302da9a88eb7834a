"""`aspogamo app`."""

from pathlib import Path

import click

import aspogamo
from aspogamo.commands.options import APP_OPTIONS


@click.command()
@APP_OPTIONS
def app(library: Path | None, browser: bool) -> None:
    """Track, check, study and export matches in your browser."""
    aspogamo.open_app(library=library, on_ready=lambda address: announce(address, browser))


def announce(address: str, browser: bool) -> None:
    click.echo(f"aspogamo is open at {address}\nLeave this window open. To stop, choose Quit there, or press Ctrl-C.")
    if browser:
        from aspogamo.app.launch import show_in_browser

        show_in_browser(address)
