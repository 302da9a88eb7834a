"""The referee whose kit passes for a team's, as black does for navy.

There is always one, and he is in view about as often as any player. So where a video shows nobody who could be him, he
is the person in open play who looks least like the rest of his supposed team.
"""

import numpy as np

MISSING_SHARE = 0.02  # of the players' views; a referee who was recognised has about three times this
FEWEST_TEAM_MATES, LEAST_VIEWS = 4, 3.0
LEAST_SPREAD = 2.0  # CIELAB, added to each colour's spread among team-mates
MAD_TO_SIGMA = 1.48
STRANGE_SIGMAS = 4.3  # over nine colours, where a team-mate lies about three from the usual look
LIGHTNESSES = slice(0, None, 3)  # of a look
LEAST_STRANGE_VIEWS = 8.0  # a second of clear sight, or less of someone stranger


def unrecognised_referee(looks: np.ndarray, views: np.ndarray, teams: np.ndarray, is_referee: np.ndarray) -> np.ndarray:
    """Which tracklets are the referee after all.

    `looks` are of shirt, shorts and socks. `teams` is 0 or 1 for those in open play in a team's kit, else -1.
    """
    found = np.zeros(len(looks), bool)
    if views[is_referee].sum() > MISSING_SHARE * views[teams >= 0].sum():
        return found
    usual, spreads = np.full((2, *looks.shape), np.nan)
    for team in (0, 1):
        mates = looks[(teams == team) & (views > LEAST_VIEWS)]
        if len(mates) >= FEWEST_TEAM_MATES:
            median = np.median(mates, axis=0)
            usual[teams == team] = median
            spreads[teams == team] = MAD_TO_SIGMA * np.median(np.abs(mates - median), axis=0) + LEAST_SPREAD
    strangeness = np.nan_to_num(np.linalg.norm((looks - usual) / spreads, axis=1))
    strangeness[(looks > usual)[:, LIGHTNESSES].all(axis=1)] = 0  # lighter from head to foot: he is in the sun
    weights = views * (strangeness > STRANGE_SIGMAS)
    if (weights * strangeness).max(initial=0) < LEAST_STRANGE_VIEWS * STRANGE_SIGMAS:
        return found
    his_look = np.quantile(looks, 0.5, axis=0, weights=weights * strangeness, method="inverted_cdf")
    return np.linalg.norm((looks - his_look) / spreads, axis=1) < strangeness - 1
