"""Gather each part's paths into the tracking table, in compact columns: a match has millions of rows."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product

import numpy as np
import pandas as pd

from interpolation.course import TEAMS
from interpolation.match import Path
from interpolation.names import Roster, Spell
from interpolation.stretches import Part
from interpolation.timing import nearest, since_and_until

MEASURES = ("x", "y", "vx", "vy", "visible", "error_m", "z")
TEAM_LABELS = (*TEAMS, "ball")
ROLE_LABELS = ("player", "goalkeeper", "ball")
CLOSE_FRAMES = 1.5  # a player stays visible between sightings this many of the input's frame intervals apart,
CLOSE_S = (0.5, 1.5)  # within these limits
SAME_INSTANT_S = 1e-3


class TrackingTable:
    def __init__(self, observations: pd.DataFrame) -> None:
        named = observations.dropna(subset="player").drop_duplicates(["team", "role", "player"])
        self._rosters = {}
        for team, role in product(TEAMS, ("goalkeeper", "player")):
            names, is_own = named.player[named.team == team].astype(str), named.role[named.team == team] == role
            self._rosters[team, role] = Roster(team, role == "goalkeeper", list(names[is_own]), list(names[~is_own]))
        intervals_s = np.diff(np.unique(observations.time_s[observations.team != "ball"]))
        interval_s = float(np.median(intervals_s)) if len(intervals_s) else 0.0
        self._close_s = np.clip(CLOSE_FRAMES * interval_s, *CLOSE_S)
        # Where sightings are frequent, each also stands for the output times nearest to it.
        self._reach_s = SAME_INSTANT_S + (interval_s / 2 if interval_s < CLOSE_S[0] else 0)
        self._name_codes: dict[str, int] = {}
        self._parts: list[pd.DataFrame] = []

    def add(self, part: Part, paths: Iterable[Path], ball: Path) -> None:
        times_s = part.times.time_s.to_numpy(float)
        members = self._name_players(part, [self._measures(path, times_s) for path in paths])
        members.append(("ball", "ball", [Spell("ball")], self._measures(ball, times_s)))
        teams, roles, spells, measures = zip(*members, strict=True)
        columns = {
            "period": part.times.period.to_numpy(np.int16).repeat(len(members)),
            "frame": part.times.frame.to_numpy(np.int32).repeat(len(members)),
            "time_s": times_s.repeat(len(members)),
            "team": _tiled(teams, TEAM_LABELS, len(times_s)),
            "player": np.stack([self._codes(held, times_s) for held in spells], axis=1).ravel(),
            "role": _tiled(roles, ROLE_LABELS, len(times_s)),
        }
        for index, name in enumerate(MEASURES):
            columns[name] = np.stack([values[:, index] for values in measures], axis=1).ravel()
        self._parts.append(pd.DataFrame(columns, copy=False).astype({"visible": np.int8}))

    def finish(self) -> pd.DataFrame:
        table = pd.concat(self._parts, ignore_index=True)
        return table.assign(player=pd.Categorical.from_codes(table.player.to_numpy(), pd.Index(self._name_codes)))

    def _measures(self, path: Path, times_s: np.ndarray) -> np.ndarray:
        seen = path.sightings
        since_s, until_s = since_and_until(seen.time_s, times_s)
        is_close = (since_s + until_s <= self._close_s) | (np.minimum(since_s, until_s) <= self._reach_s)
        visible = is_close & np.r_[seen.visible, False][nearest(seen.time_s, times_s)]
        return np.c_[path.xy, path.velocity, visible, path.error_m, np.broadcast_to(path.z, len(visible))].astype(
            np.float32
        )

    def _name_players(self, part: Part, measures: list[np.ndarray]) -> list[tuple[str, str, list[Spell], np.ndarray]]:
        """Each slot's team, role, names and measures, in the order of the table's rows."""
        groups = {"player": part.stretch.outfield, "goalkeeper": part.stretch.keepers}
        kinds = [(TEAMS[team], role) for role, group in groups.items() for team in group.teams]
        members = []
        for (team, role), roster in self._rosters.items():
            slots = [slot for slot, kind in enumerate(kinds) if kind == (team, role)]
            own_frame = [measures[slot][:, :2] * np.float32(part.stretch.attack[TEAMS.index(team)]) for slot in slots]
            gone = [off.player for off in part.sent_off if off.team == team]
            spells = roster.name_slots([part.spells[slot] for slot in slots], own_frame, part.follows_on, gone)
            members += [(team, role, held, measures[slot]) for slot, held in zip(slots, spells, strict=True)]
        return members

    def _codes(self, spells: Sequence[Spell], times_s: np.ndarray) -> np.ndarray:
        """A slot's name at each time. A substitute takes over halfway between the two players' sightings."""
        codes = [self._name_codes.setdefault(spell.name, len(self._name_codes)) for spell in spells]
        changes_s = [(going.last_s + coming.first_s) / 2 for going, coming in pairwise(spells)]
        return np.array(codes, np.int32)[np.searchsorted(changes_s, times_s)]


def _tiled(labels: Sequence[str], categories: Sequence[str], count: int) -> "pd.Categorical[str]":
    codes = np.array([categories.index(label) for label in labels], np.int8)
    return pd.Categorical.from_codes(np.tile(codes, count), pd.Index(categories))
