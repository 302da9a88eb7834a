"""How far and how fast each player ran, on camera and off it.

On camera, speeds are measured on the motion models. An estimated path is a mean, far calmer than the player was, so off
camera they are not summed. Instead a logistic regression for each of a ladder of speeds gives the chance that he was
going faster, from his estimated path, the ends of the gap, and those in view (after Mortensen and Bornn 2020). Those
chances add up to the distance above any threshold.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation, binary_erosion
from scipy.special import expit

from aspogamo.football.speed_bands import SpeedBands
from aspogamo.game.fitted import Features, fitted, log_odds
from aspogamo.game.scene import RATE_HZ, Scene, lengths, rows_in
from aspogamo.game.signals import last_true, next_true, shifted, spans, window_mean
from aspogamo.run.motion_model import HARDEST_M_S2, TOP_SPEED_M_S
from aspogamo.run.run import Run
from aspogamo.run.tables import GAME_COLUMNS

LADDER_M_S = np.array([0.5, 1, 1.5, 2, 3, 4, 5, 6, 7])
FINE_M_S = np.arange(0, TOP_SPEED_M_S, 0.05)
STRIDE = 5  # rows: time off camera is sampled twice a second
KM_H = 1 / 3.6
SHORTEST_SPRINT_S, USUAL_SPRINT_S = 0.7, 2.2
HARD_M_S2, SHORTEST_EFFORT_S = 2.5, 0.3  # for a change of speed measured over a second
SHORTEST_RATED_S = 300.0  # a rate per 90 minutes from less than this is meaningless
TOTALS = ("distance_m", "fast_m", "sprint_m", "sprints")
BANDS = ("walk_m", "jog_m", "run_m")
# Nine true totals in ten lie within: a share of what was seen, a share of the rest, and a multiple of that rest's root.
RANGES = {
    "distance_m": (0.03, 0.08, 3.5),
    "fast_m": (0.12, 0.3, 8.0),
    "sprint_m": (0.2, 0.4, 8.0),
    "sprints": (0.2, 0.4, 1.7),
}


@dataclass(frozen=True, eq=False)
class Efforts:
    """What is known of everyone's speed in a scene."""

    scene: Scene
    in_play: np.ndarray

    @cached_property
    def is_measured(self) -> np.ndarray:
        """Seen for a while, and moving as a person can. A path that leaps has been handed to somebody else."""
        return np.stack([self._is_measured(player) for player in range(len(self.scene.players))], axis=1)

    def _is_measured(self, player: int) -> np.ndarray:
        scene = self.scene
        velocities_m_s, seen = scene.velocities_m_s[:, player], scene.seen[:, player]
        changes_m_s2 = lengths(shifted(velocities_m_s, 2) - shifted(velocities_m_s, -2)) * RATE_HZ / 4
        is_inhuman = (scene.speeds_m_s[:, player] >= 0.99 * TOP_SPEED_M_S) | (changes_m_s2 > HARDEST_M_S2)
        is_seen = binary_erosion(seen | scene.is_blank, np.ones(5, bool)) & seen
        return is_seen & ~binary_dilation(is_inhuman, np.ones(rows_in(1) + 1, bool))

    @cached_property
    def _pace_m_s(self) -> np.ndarray:
        """Of the outfield players in view."""
        counted = self.is_measured & ~self.scene.is_keeper[:-1]
        count = counted.sum(axis=1)
        pace_m_s = np.where(counted, self.scene.speeds_m_s, 0).sum(axis=1) / np.where(count >= 3, count, np.nan)
        return window_mean(pace_m_s, -1, 1)

    def unmeasured(self, player: int) -> tuple[np.ndarray, Features]:
        """A sample of the rows in which a player's speed is not measured, and what tells of it."""
        is_measured, speeds_m_s = self.is_measured[:, player], self.scene.speeds_m_s[:, player]
        rows = np.flatnonzero(~is_measured & np.isfinite(speeds_m_s))[STRIDE // 2 :: STRIDE]
        ends = np.stack([last_true(is_measured)[rows], next_true(is_measured)[rows]])
        is_joined = is_measured[ends] & (self.scene.stretches[ends] == self.scene.stretches[rows])
        closeness = np.exp(-np.abs(ends - rows) / rows_in(2)) * is_joined
        end_speeds_m_s = np.nan_to_num(speeds_m_s[ends])
        path_m_s, pace_m_s, is_keeper = (
            np.minimum(speeds_m_s[rows], 8),
            self._pace_m_s[rows],
            self.scene.is_keeper[player],
        )
        sureness = 1 / (1 + self.scene.sigmas_m[rows, player] / 2)
        return rows, {
            "path": path_m_s,
            "path_root": np.sqrt(path_m_s),
            "sure_path": sureness * path_m_s,
            "sureness": sureness,
            "path_around": np.minimum(window_mean(speeds_m_s, -3, 3)[rows], 6),
            "near_ends": closeness.sum(axis=0),
            "end_speeds": (closeness * end_speeds_m_s).sum(axis=0),
            "pace": np.nan_to_num(pace_m_s),
            "off_air": np.isnan(pace_m_s),
            "in_play": self.in_play[rows],
            "keeper": np.full(len(rows), is_keeper),
        }


def running_table(scene: Scene, in_play: np.ndarray, bands: SpeedBands) -> pd.DataFrame:
    efforts, rows = Efforts(scene, in_play), []
    edges_m_s = KM_H * np.array([0, bands.jog_km_h, bands.run_km_h, bands.fast_km_h, bands.sprint_km_h])
    edges_m_s[:3] = edges_m_s[:3].clip(max=edges_m_s[3])
    for column, (player, team) in enumerate(zip(scene.players["player"], scene.players["team"], strict=True)):
        sampled, features = efforts.unmeasured(column)
        chances = expit(np.stack([log_odds(weights, features) for weights in fitted()["speeds"]], axis=1))
        is_present = np.isfinite(scene.speeds_m_s[:, column])
        for period in np.unique(scene.periods[is_present]).tolist():
            is_on = is_present & (scene.periods == period)
            speeds_m_s = np.where(efforts.is_measured[:, column] & is_on, scene.speeds_m_s[:, column], np.nan)
            seconds, measured_s = is_on.sum() / RATE_HZ, np.isfinite(speeds_m_s).sum() / RATE_HZ
            who = {"player": player, "team": team, "period": period, "seconds": seconds}
            who["seen_share"] = scene.seen[is_on, column].mean()
            hidden = _hidden(chances[scene.periods[sampled] == period], seconds - measured_s, edges_m_s)
            rows.append(who | _figures(speeds_m_s, hidden, edges_m_s))
    return with_ranges(pd.DataFrame(rows))


def with_ranges(table: pd.DataFrame) -> pd.DataFrame:
    """Add each total's range, and its rate per 90 minutes."""
    for total, (of_seen, of_hidden, of_root) in RANGES.items():
        seen = table[f"seen_{total}"]
        hidden = (table[total] - seen).clip(lower=0)
        unseen_s = table["seconds"] * (1 - table["seen_share"])
        one_effort = (1 if total == "sprints" else 15) * (1 - np.exp(-unseen_s / 60))  # may hide in any long gap
        reach = np.sqrt((of_seen * seen) ** 2 + (of_hidden * hidden) ** 2 + of_root**2 * hidden)
        table[f"{total}_low"] = np.maximum(table[total] - reach, (1 - of_seen) * seen)
        table[f"{total}_high"] = table[total] + np.hypot(reach, one_effort)
        table[f"{total}_per_90"] = (table[total] * 90 * 60 / table["seconds"]).where(
            table["seconds"] >= SHORTEST_RATED_S
        )
    table = table.assign(sprints_low=table["sprints_low"].round().astype(int))
    table = table.assign(sprints_high=table["sprints_high"].round().astype(int))
    rounded = table.round({name: 1 for name in table if name not in ("seen_share", "top_speed_m_s")}).round(2)
    return rounded[[name for name in GAME_COLUMNS["running"] if name in table]]


def running_totals(run: Run) -> pd.DataFrame:
    """`run.running` with each player's periods added up."""
    running = run.running
    players = running.assign(seen_share=running["seen_share"] * running["seconds"]).groupby(
        ["player", "team"], observed=True, sort=False
    )
    summed = ["seconds", "seen_share", *TOTALS, *(f"seen_{total}" for total in TOTALS), *BANDS]
    table = players[[*summed, "accelerations", "decelerations"]].sum().join(players["top_speed_m_s"].max())
    return with_ranges(table.assign(seen_share=table["seen_share"] / table["seconds"]).reset_index())


def _hidden(chances: np.ndarray, seconds: float, edges_m_s: np.ndarray) -> tuple[np.ndarray, float]:
    """The metres expected above each edge, and the sprints, from the chances of being above each rung of the ladder."""
    if not len(chances):
        return np.zeros(len(edges_m_s)), 0.0
    logs = np.log(np.minimum.accumulate(chances.mean(axis=0)).clip(1e-9))
    shares = np.exp(np.interp(FINE_M_S, [0, *LADDER_M_S, TOP_SPEED_M_S], [0, *logs, logs[-1] - 8]))
    metres = -np.diff(shares) * (FINE_M_S[1:] + FINE_M_S[:-1]) / 2 * seconds
    sprinting_s = np.interp(edges_m_s[-1], FINE_M_S, shares) * seconds
    return np.interp(edges_m_s, FINE_M_S[:-1], np.cumsum(metres[::-1])[::-1]), float(sprinting_s / USUAL_SPRINT_S)


def _figures(speeds_m_s: np.ndarray, hidden: tuple[np.ndarray, float], edges_m_s: np.ndarray) -> dict[str, float]:
    """`speeds_m_s` are NaN where they were not measured."""

    def count(flags: np.ndarray, shortest_s: float) -> int:
        return int((np.diff(spans(flags)) >= rows_in(shortest_s)).sum())

    seen_m = np.array([speeds_m_s[speeds_m_s > edge].sum(dtype=float) for edge in edges_m_s]) / RATE_HZ
    above_m, seen_sprints = seen_m + hidden[0], count(speeds_m_s > edges_m_s[-1], SHORTEST_SPRINT_S)
    changes_m_s2 = shifted(speeds_m_s, rows_in(0.5)) - shifted(speeds_m_s, -rows_in(0.5))
    held_m_s = np.minimum(speeds_m_s, np.minimum(shifted(speeds_m_s, 2), shifted(speeds_m_s, -2)))
    return {
        **dict(zip(TOTALS, [*above_m[[0, 3, 4]], seen_sprints + round(hidden[1])], strict=True)),
        **{f"seen_{total}": value for total, value in zip(TOTALS, [*seen_m[[0, 3, 4]], seen_sprints], strict=True)},
        **dict(zip(BANDS, -np.diff(above_m[:4]), strict=True)),
        "top_speed_m_s": float(np.fmax.reduce(held_m_s)),
        "accelerations": count(changes_m_s2 > HARD_M_S2, SHORTEST_EFFORT_S),
        "decelerations": count(changes_m_s2 < -HARD_M_S2, SHORTEST_EFFORT_S),
    }
