"""A file that plays slower or faster than the match was played, which would make every speed wrong."""

import numpy as np

from aspogamo.broadcast.clock import Clock

CLOCK_TOLERANCE = 0.03  # film sped up from 24 to 25 frames a second is off by more
# The speed that a twentieth of the players in view exceed. The less play is seen, the further it may stray.
# The limits lie outside every window of the Köln match of the Deutsche Fußball Liga's open data.
BRISK_SHARE = 0.05
SEEN_S, SLOWEST_M_S, FASTEST_M_S = (5, 20, 50, 180), (0, 1, 2.9, 3.4), (10, 9, 8, 7.2)


def speed_warnings(clock: Clock, speeds_m_s: np.ndarray, seen_s: float, frame_rate_hz: float) -> list[str]:
    """`speeds_m_s` are those of all the players in `seen_s` of live play."""
    if abs(clock.rate - 1) > CLOCK_TOLERANCE:
        finding, rate = f"The match clock runs at {clock.rate:.2f} times the video's speed, so", clock.rate
    elif len(clock) or not len(speeds_m_s):
        return []
    elif (brisk_m_s := np.quantile(speeds_m_s, 1 - BRISK_SHARE)) > np.interp(seen_s, SEEN_S, FASTEST_M_S):
        finding, rate = "The players move faster than people do, as if the video were at twice its speed. If so,", 2
    elif brisk_m_s < np.interp(seen_s, SEEN_S, SLOWEST_M_S):
        finding, rate = "The players hardly run, as if the video were at half its speed. If so,", 0.5
    else:
        return []
    return [f"{finding} speeds and times are wrong: track it again with --true-fps {frame_rate_hz / rate:.3g}."]
