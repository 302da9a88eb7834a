"""The back end: continuous paths for all 22 players and the ball, from sightings of those in view.

The public names load on first use, so that its plain types can be had without pandas and SciPy.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "Course": "course",
    "Period": "course",
    "SendingOff": "course",
    "Substitution": "course",
    "InputError": "errors",
    "Result": "files",
    "interpolate_file": "files",
    "interpolate": "tracking",
    "solve": "tracking",
    "solve_into": "tracking",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'interpolation' has no attribute {name!r}")
    return getattr(import_module(f"interpolation.{_MODULE_OF[name]}"), name)
