"""Continuous football tracking data from a broadcast video.

The public names load on first use, so that `import aspogamo` and `aspogamo --help` stay quick.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULE_OF = {
    "track": "pipeline.track",
    "track_many": "pipeline.track",
    "track_stills": "pipeline.track_stills",
    "interpolate": "pipeline.interpolate",
    "apply_corrections": "pipeline.finishing",
    "set_teams": "pipeline.restating",
    "fuse_runs": "pipeline.fuse",
    "calibrate": "gui.interactive",
    "track_interactively": "gui.interactive",
    "track_many_interactively": "gui.interactive",
    "open_app": "app.launch",
    "review": "app.launch",
    "export": "exports.export",
    "to_kloppy": "exports.export",
    "game_tables": "game.tables",
    "running_totals": "game.running",
    "team_shapes": "game.shape",
    "mean_places": "game.shape",
    "pass_network": "game.networks",
    "corner_set_ups": "game.corners",
    "Run": "run.run",
    "AspogamoError": "errors",
    "InputError": "errors",
    "NoPitchError": "errors",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'aspogamo' has no attribute {name!r}")
    return getattr(import_module(f"aspogamo.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
