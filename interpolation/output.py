"""Each part's paths as rows of the tracking table, in compact columns and a few at a time: a match has millions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, product

import numpy as np
import pandas as pd

from interpolation.course import TEAMS
from interpolation.match import Path
from interpolation.names import Roster, Spell
from interpolation.stretches import FADE_S, Part
from interpolation.timing import nearest, since_and_until

MEASURES = ("x", "y", "vx", "vy", "visible", "error_m", "z")
TEAM_LABELS = (*TEAMS, "ball")
ROLE_LABELS = ("player", "goalkeeper", "ball")
CLOSE_FRAMES = 1.5  # a player stays visible between sightings this many of the input's frame intervals apart,
CLOSE_S = (0.5, 1.5)  # within these limits
SAME_INSTANT_S = 1e-3
BATCH_TIMES = 3000


class TrackingTable:
    def __init__(self, observations: pd.DataFrame) -> None:
        named = observations[["team", "role", "player"]].drop_duplicates().dropna(subset="player")
        self._rosters = {}
        for team, role in product(TEAMS, ("goalkeeper", "player")):
            names, is_own = named.player[named.team == team].astype(str), named.role[named.team == team] == role
            self._rosters[team, role] = Roster(team, role == "goalkeeper", list(names[is_own]), list(names[~is_own]))
        intervals_s = np.diff(np.sort(pd.unique(observations.time_s.to_numpy()[observations.team != "ball"])))
        interval_s = float(np.median(intervals_s)) if len(intervals_s) else 0.0
        self._close_s = np.clip(CLOSE_FRAMES * interval_s, *CLOSE_S)
        # Where sightings are frequent, each also stands for the output times nearest to it.
        self._reach_s = SAME_INSTANT_S + (interval_s / 2 if interval_s < CLOSE_S[0] else 0)
        self._name_codes: dict[str, int] = {}
        self._spells: list[list[Spell]] = []  # of the stretch in hand, with every slot named
        self._shared: list[np.ndarray] = []  # the last window's measures at the times that the next has too

    def rows(self, part: Part, paths: Iterable[Path], ball: Path) -> Iterator[pd.DataFrame]:
        """Those of a part, less any times that it shares with the next."""
        times_s = part.times.time_s.to_numpy(float)
        measures = [self._measures(path, times_s) for path in chain(paths, [ball])]
        for earlier, later in zip(self._shared, measures, strict=False):
            _fade(earlier, later[: len(earlier)], times_s[: len(earlier)])
        count = len(times_s) - part.shared
        self._shared = [values[count:].copy() for values in measures] if part.shared else []
        members = [*self._name_players(part, measures), ("ball", "ball", [Spell("ball")], measures[-1])]
        teams, roles, spells, in_order = zip(*members, strict=True)
        for start in range(0, count, BATCH_TIMES):
            own = slice(start, min(start + BATCH_TIMES, count))
            times, codes = part.times.iloc[own], [self._codes(held, times_s[own]) for held in spells]
            columns = {
                "period": times.period.to_numpy(np.int16).repeat(len(members)),
                "frame": times.frame.to_numpy(np.int32).repeat(len(members)),
                "time_s": times_s[own].repeat(len(members)),
                "team": _tiled(teams, TEAM_LABELS, len(times)),
                "player": pd.Categorical.from_codes(np.stack(codes, axis=1).ravel(), pd.Index(self._name_codes)),
                "role": _tiled(roles, ROLE_LABELS, len(times)),
            }
            for index, name in enumerate(MEASURES):
                column = np.stack([values[own, index] for values in in_order], axis=1).ravel()
                columns[name] = column.astype(np.int8) if name == "visible" else column
            yield pd.DataFrame(columns, copy=False)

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
        if part.is_first:
            self._spells = list(part.spells)
        for (team, role), roster in self._rosters.items():
            slots = [slot for slot, kind in enumerate(kinds) if kind == (team, role)]
            own_frame = [measures[slot][:, :2] * np.float32(part.stretch.attack[TEAMS.index(team)]) for slot in slots]
            gone = [off.player for off in part.sent_off if off.team == team]
            spells = roster.name_slots([self._spells[slot] for slot in slots], own_frame, part.follows_on, gone)
            for slot, held in zip(slots, spells, strict=True):
                self._spells[slot] = held
                members.append((team, role, held, measures[slot]))
        return members

    def _codes(self, spells: Sequence[Spell], times_s: np.ndarray) -> np.ndarray:
        """A slot's name at each time. A substitute takes over halfway between the two players' sightings."""
        codes = [self._name_codes.setdefault(spell.name, len(self._name_codes)) for spell in spells]
        changes_s = [(going.last_s + coming.first_s) / 2 for going, coming in pairwise(spells)]
        return np.array(codes, np.int32)[np.searchsorted(changes_s, times_s)]


def _fade(earlier: np.ndarray, later: np.ndarray, times_s: np.ndarray) -> None:
    """Make one window's measures start as those of the window before, with no jump in place or in velocity."""
    shares = ((times_s - times_s[0]) / FADE_S)[:, None]
    differences, faded = earlier - later, [MEASURES.index(name) for name in ("x", "y", "vx", "vy", "error_m")]
    later[:, faded] += (1 - shares**2 * (3 - 2 * shares)) * differences[:, faded]
    later[:, 2:4] -= 6 * shares * (1 - shares) / FADE_S * differences[:, :2]


def _tiled(labels: Sequence[str], categories: Sequence[str], count: int) -> "pd.Categorical[str]":
    codes = np.array([categories.index(label) for label in labels], np.int8)
    return pd.Categorical.from_codes(np.tile(codes, count), pd.Index(categories))
