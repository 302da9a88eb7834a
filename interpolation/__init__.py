"""The back end: continuous paths for all 22 players and the ball, from sightings of those in view."""

from interpolation.errors import InputError
from interpolation.files import Result, interpolate_file
from interpolation.match import SendingOff
from interpolation.tracking import interpolate

__all__ = ["InputError", "Result", "SendingOff", "interpolate", "interpolate_file"]
