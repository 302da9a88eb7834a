"""The back end: continuous paths for all 22 players and the ball, from sightings of those in view."""

from interpolation.course import Course, Period, SendingOff, Substitution
from interpolation.errors import InputError
from interpolation.files import Result, interpolate_file
from interpolation.tracking import interpolate, solve, solve_into

__all__ = [
    "Course",
    "InputError",
    "Period",
    "Result",
    "SendingOff",
    "Substitution",
    "interpolate",
    "interpolate_file",
    "solve",
    "solve_into",
]
