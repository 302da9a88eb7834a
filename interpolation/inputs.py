"""The input tables: read from a user's files, and put in the form that the rest of the package relies on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from interpolation.course import TEAMS
from interpolation.errors import InputError
from interpolation.match import STANDARD_PITCH_M
from interpolation.plausibility import check_positions, check_times
from interpolation.tables import EMPTY_WORDS, read_table, refuse_rows

VIEW_COLUMNS = ("period", "time_s", "x", "y")
OBSERVATION_COLUMNS = ("period", "time_s", "team", "role", "x", "y")
OPTIONAL_COLUMNS = ("track", "sigma_m", "player", "visible", "z", "number", "name_confidence")
NUMBER_COLUMNS = (*VIEW_COLUMNS, "sigma_m", "z", "number", "name_confidence")
LARGEST_NUMBER = 999
ROLES = {
    "player": ("", "player", "outfield", "outfielder"),
    "goalkeeper": ("goalkeeper", "goal keeper", "keeper", "gk"),
    "referee": ("referee",),
    "ball": ("ball",),
}
VISIBLE_WORDS = {"": np.nan, "1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}
NO_NAME_WORDS = ("", "NA", "N/A", "#N/A", "nan", "NaN", "null", "NULL", "None")  # by case: Nan and Na are names
MAX_SEEN_SIGMA_M = 1.5  # a ball that is less sure than this is an estimate, unless `visible` says otherwise
BALL_HEIGHTS_M = (-5.0, 60.0)  # with room for the noise of a measurement
MAX_RATE_HZ = 120.0
MAX_PERIODS = 99
MAX_PERIOD_S = 4 * 3600.0  # a longer period means a clock in other units, or a mistyped time
MAX_TOTAL_S = 6 * 3600.0  # of all periods together
MAX_FRAMES = 1_000_000  # of output
MAX_ROWS_AT_ONCE = 200
MAX_NAMES = 500  # in a team
MAX_NAME_LENGTH = 200


def read_observations(path: Path, pitch_size_m: tuple[float, float] = STANDARD_PITCH_M) -> pd.DataFrame:
    table = read_table(path, OBSERVATION_COLUMNS, OPTIONAL_COLUMNS, numbers=NUMBER_COLUMNS)
    team = table.team.str.lower()
    role = table.role.str.lower().map({word: role for role, words in ROLES.items() for word in words})
    refuse_rows(~team.isin([*TEAMS, "official", "ball"]), table.team, "expected home, away, official or ball", path)
    playing = team.isin(TEAMS)
    refuse_rows(playing & ~role.isin(["player", "goalkeeper"]), table.role, "expected player or goalkeeper", path)
    table = table.assign(team=team, role=role.mask(team == "ball", "ball"))
    table = table[table.x.notna() | table.y.notna()]  # a row with no position says only that someone was not found
    _check_numbers(table, path)
    crowded = table.groupby(["period", "time_s"]).cumcount() >= MAX_ROWS_AT_ONCE
    refuse_rows(crowded, table.time_s, f"the limit is {MAX_ROWS_AT_ONCE} rows at one time", path)
    check_positions(table, pitch_size_m, path)
    check_times(table, path)
    if "sigma_m" in table:
        refuse_rows(table.sigma_m < 0, table.sigma_m, "it cannot be negative", path)
    if "z" in table:
        is_odd = (table.team == "ball") & ((table.z < BALL_HEIGHTS_M[0]) | (table.z > BALL_HEIGHTS_M[1]))
        refuse_rows(is_odd, table.z, "expected the ball's height in metres", path)
    if "number" in table:
        is_odd = table.number.notna() & ~table.number.isin(range(-1, LARGEST_NUMBER + 1))
        refuse_rows(is_odd, table.number, "expected a whole shirt number, or nothing", path)
    if "name_confidence" in table:
        refuse_rows(
            (table.name_confidence < 0) | (table.name_confidence > 1), table.name_confidence, "expected 0 to 1", path
        )
    if "visible" in table:
        refuse_rows(~table.visible.str.lower().isin(VISIBLE_WORDS), table.visible, "expected 1 or 0", path)
        table = table.assign(visible=table.visible.str.lower().map(VISIBLE_WORDS))
    if "track" in table:
        table = table.assign(track=_identities(table.track).mask(table.track.str.lower().isin(EMPTY_WORDS)))
    if "player" in table:
        table = table.assign(player=_identities(table.player).mask(table.player.isin(NO_NAME_WORDS)))
        _check_names(table, path)
    return table


def read_views(path: Path) -> pd.DataFrame:
    table = read_table(path, VIEW_COLUMNS, numbers=VIEW_COLUMNS)
    _check_numbers(table, path)
    corners = table.groupby(["period", "time_s"]).x.transform("size")
    refuse_rows(corners < 3, table.time_s, "a view needs three corners or more, all at one time", path)
    return table


def _identities(cells: pd.Series) -> pd.Series:
    """One spelling for each: accents joined to their letters, and 1 for the 1.0 of a column with gaps."""
    cells = cells.str.normalize("NFC").str.replace("\N{MINUS SIGN}", "-")
    return cells.str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)


def _check_names(table: pd.DataFrame, path: Path) -> None:
    named = table.dropna(subset="player").drop_duplicates(["team", "player"])
    too_long = named.player.str.len() > MAX_NAME_LENGTH
    refuse_rows(too_long, named.player.str[:20] + "...", f"the limit is {MAX_NAME_LENGTH} characters", path)
    too_many = named.team.isin(TEAMS) & (named.groupby("team").cumcount() >= MAX_NAMES)
    refuse_rows(too_many, named.player, f"the limit is {MAX_NAMES} names in a team; track ids go in `track`", path)


def _check_numbers(table: pd.DataFrame, path: Path) -> None:
    for name in VIEW_COLUMNS:
        refuse_rows(table[name].isna(), table[name], "expected a number", path)
    refuse_rows(~table.period.isin(range(MAX_PERIODS + 1)), table.period, "expected a whole number, like 1 or 2", path)
    astray = (table.time_s - table.groupby("period").time_s.transform("median")).abs() > MAX_PERIOD_S
    refuse_rows(astray, table.time_s, "that is hours from the rest of its period, and times must be seconds", path)
    _check_duration(table, str(path))


def _check_duration(table: pd.DataFrame, what: str) -> float:
    """The seconds of all periods together, if they are within the limits."""
    spans = table.groupby("period").time_s.agg(["min", "max"])
    for period, first_s, last_s in spans.itertuples():
        if last_s - first_s > MAX_PERIOD_S:
            raise InputError(
                f"{what}: period {period:g} runs from {first_s:g} to {last_s:g};"
                f" time_s must be seconds, and the limit is {MAX_PERIOD_S / 3600:g} hours a period"
            )
    if (total_s := (spans["max"] - spans["min"]).sum()) > MAX_TOTAL_S:
        raise InputError(f"{what}: the periods last {total_s / 3600:.1f} hours; the limit is {MAX_TOTAL_S / 3600:g}")
    return total_s


def tidy_observations(observations: pd.DataFrame) -> pd.DataFrame:
    """Players and the ball in order of time, with every optional column."""
    table = in_order(observations, "observations", OBSERVATION_COLUMNS, OPTIONAL_COLUMNS)
    table = table[table.team.isin([*TEAMS, "ball"]) & np.isfinite(table.x + table.y + table.time_s)]
    if not table.team.isin(TEAMS).any():
        raise InputError("the observations hold no player of the teams home or away")
    is_guess = (table.team == "ball") & (table.sigma_m > MAX_SEEN_SIGMA_M)
    visible = np.where(table.visible.isna(), ~is_guess, table.visible == 1)
    return table.assign(visible=visible, track=table.track.mask((table.track == -1) | (table.track == "-1")))


def tidy_views(views: pd.DataFrame | None) -> pd.DataFrame:
    return in_order(pd.DataFrame(columns=VIEW_COLUMNS, dtype=float) if views is None else views, "views", VIEW_COLUMNS)


def in_order(table: pd.DataFrame, what: str, columns: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
    if missing := [name for name in columns if name not in table]:
        raise InputError(f"the {what} have no column {', '.join(missing)}")
    table = table.reset_index(drop=True).reindex(columns=[*columns, *optional])
    periods, times_s = table.period.to_numpy(), table.time_s.to_numpy()
    is_in_order = (periods[1:] > periods[:-1]) | ((periods[1:] == periods[:-1]) & (times_s[1:] >= times_s[:-1]))
    return table if is_in_order.all() else table.iloc[np.lexsort((times_s, periods))]


def even_times(observations: pd.DataFrame, rate_hz: float) -> pd.DataFrame:
    """Period, frame and time_s of every multiple of 1 / rate from each period's first observation to its last."""
    if not 0 < rate_hz <= MAX_RATE_HZ:
        raise InputError(f"the rate must be above 0 and at most {MAX_RATE_HZ:g} Hz, not {rate_hz:g}")
    if (frames := _check_duration(observations, "the observations") * rate_hz) > MAX_FRAMES:
        raise InputError(f"{rate_hz:g} Hz gives {frames:,.0f} frames, and the limit is {MAX_FRAMES:,}; lower the rate")
    periods = []
    for period, time_s in observations.groupby("period").time_s:
        first, last = np.ceil(round(time_s.min() * rate_hz, 4)), np.floor(round(time_s.max() * rate_hz, 4))
        periods.append(pd.DataFrame({"period": period, "time_s": np.arange(first, last + 1) / rate_hz}))
    return pd.concat(periods, ignore_index=True).rename_axis("frame").reset_index()
