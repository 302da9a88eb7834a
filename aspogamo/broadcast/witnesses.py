"""What the clock and the people say of the analysed frames, for judging which are live."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from aspogamo.broadcast.continuity import Moment
from aspogamo.football.people import People


@dataclass(frozen=True, eq=False)
class Witnesses:
    """The arrays have a row for each analysed frame, and the functions take one."""

    shown_s: np.ndarray  # on the burned-in clock, or UNREAD
    side_votes: np.ndarray  # seconds for which home is seen to defend the right, or, if negative, the left
    has_people: np.ndarray
    people: Callable[[int], People]
    moment: Callable[[int], Moment]  # of a row with a camera
