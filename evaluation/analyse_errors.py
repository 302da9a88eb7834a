#!/usr/bin/env python3
"""The error analysis of Penn et al., on any tracking data that holds every player.

Once a second, the players within 30 units of the ball are passed on without their names, and the rest are estimated.
Give a kloppy loader and its files, or a Parquet table with columns period, time_s, team, player, role, x and y:

  analyse_errors.py metrica.load_tracking_csv home_data=home.csv away_data=away.csv -o errors
  analyse_errors.py tracking.parquet --events events.csv -o errors

Events are a CSV with columns period and time_s, or a kloppy loader and its files. Errors are in units of a 120 x 80
pitch, as in the paper.
"""

import argparse
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from interpolation import InputError, interpolate
from interpolation.course import TEAMS
from interpolation.evaluation import hide_players, match_estimates
from interpolation.match import STANDARD_PITCH_M
from interpolation.tables import read_table
from interpolation.timing import nearest
from interpolation.tracking import METHODS

RATE_HZ = 2  # whole seconds are in phase with the input, and half seconds out of phase
MAX_OFFSET_S = 0.1  # a time with no frame this near is left out
PERCENTILES = (25, 50, 75, 95)
LONGEST_UNSEEN_S = 30
COLOURS = dict(zip(TEAMS, ("tab:red", "tab:blue"), strict=True))
CIRCLE_RADIUS_M = 9.15


def load_with_kloppy(words: list[str]) -> Any:
    """The dataset from `provider.loader` and its `argument=file` pairs."""
    provider, _, loader = words[0].partition(".")
    try:
        load = getattr(importlib.import_module(f"kloppy.{provider}"), loader or "load")
        return load(**dict(word.split("=", 1) for word in words[1:]))
    except Exception as error:  # each of kloppy's readers fails in its own way
        raise InputError(f"kloppy's {words[0]} could not load the files: {error}") from error


def read_truth(words: list[str]) -> pd.DataFrame:
    """Everyone's position each half second, in metres on a standard pitch."""
    if words[0].endswith(".parquet"):
        rows = pd.read_parquet(words[0])
    else:
        rows = pd.DataFrame(_rows_of(load_with_kloppy(words)), columns=["period", "time_s", "team", "player", "x", "y"])
        rows = _with_roles(rows.dropna())
    periods = []
    for period, own in rows.groupby("period"):
        frames_s = np.unique(own.time_s)
        times_s = np.arange(np.ceil(frames_s[0]), frames_s[-1], 1 / RATE_HZ)
        frame = nearest(frames_s, times_s, MAX_OFFSET_S)
        wanted = pd.Series(times_s[frame >= 0], frames_s[frame[frame >= 0]])
        if not (own.team == "ball").any():
            raise InputError(f"period {period} has no ball, so there is nothing for a camera to follow")
        periods.append(own.assign(time_s=own.time_s.map(wanted)).dropna(subset="time_s"))
    return pd.concat(periods, ignore_index=True)


def _rows_of(dataset: Any) -> Iterator[tuple]:
    length_m, width_m = STANDARD_PITCH_M
    for frame in dataset.transform(to_coordinate_system="kloppy").frames:
        time_s = frame.timestamp.total_seconds()
        if abs(time_s - round(time_s * RATE_HZ) / RATE_HZ) > MAX_OFFSET_S:
            continue
        points = [(player.team.ground.value, player.player_id, at) for player, at in frame.players_coordinates.items()]
        for team, name, at in [*points, ("ball", "ball", frame.ball_coordinates)]:
            if at is not None and at.x is not None and team in (*TEAMS, "ball"):
                yield frame.period.id, time_s, team, name, (at.x - 0.5) * length_m, (0.5 - at.y) * width_m


def _with_roles(rows: pd.DataFrame) -> pd.DataFrame:
    """Not every format says who keeps goal. He is the one who stands furthest from the middle of all the players."""
    apart = (rows.x - rows.groupby(["period", "time_s"]).x.transform("median")).abs()
    usual = apart.groupby([rows.period, rows.team, rows.player]).transform("mean")
    is_keeper = usual == usual.groupby([rows.period, rows.time_s, rows.team]).transform("max")
    return rows.assign(role=np.select([rows.team == "ball", is_keeper], ["ball", "goalkeeper"], "player"))


def read_events(words: list[str]) -> pd.DataFrame:
    """The period and whole second of each event."""
    columns = ["period", "time_s"]
    if words[0].endswith(".csv"):
        events = read_table(Path(words[0]), columns, numbers=columns)
    else:
        listed = load_with_kloppy(words).events
        events = pd.DataFrame([(each.period.id, each.timestamp.total_seconds()) for each in listed], columns=columns)
    return events.dropna().round().drop_duplicates()


def measure(truth: pd.DataFrame, method: str) -> pd.DataFrame:
    observations, views = hide_players(truth[truth.time_s % 1 == 0])
    tracking = interpolate(observations.drop(columns="player"), views, method=method, rate_hz=RATE_HZ)
    shown = pd.MultiIndex.from_frame(observations[["period", "time_s", "team", "player"]])
    last_frame = pd.MultiIndex.from_arrays([truth.period, truth.time_s // 1, truth.team, truth.player])
    return match_estimates(truth.assign(hidden=~last_frame.isin(shown), in_phase=truth.time_s % 1 == 0), tracking)


def summarise(errors: pd.DataFrame, events: pd.DataFrame | None) -> pd.DataFrame:
    hidden = errors[errors.in_phase & errors.hidden]
    subsets = {
        "in phase, all": errors[errors.in_phase],
        "in phase, off camera": hidden,
        "out of phase, all": errors[~errors.in_phase],
        "out of phase, seen in the frame before": errors[~errors.in_phase & ~errors.hidden],
    }
    if events is not None:
        subsets["at events, off camera"] = hidden.merge(events.astype(hidden[["period", "time_s"]].dtypes))
    figures = {
        name: (
            len(rows),
            rows.distance_units.mean(),
            rows.distance_units.median(),
            (rows.distance_m <= rows.error_m).mean(),
        )
        for name, rows in subsets.items()
    }
    return pd.DataFrame.from_dict(figures, "index", columns=["positions", "mean", "median", "within_error_m"]).round(2)


def plot_errors(errors: pd.DataFrame) -> Figure:
    """The paper's figures 1 and 2."""
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    box, growth = figure.subplots(1, 2, width_ratios=(1, 4), sharey=True)
    in_phase = errors[errors.in_phase]
    box.boxplot(in_phase.distance_units[in_phase.hidden], whis=(0, 99), sym="r.", tick_labels=["off camera"])
    box.set_ylabel("Error (units of a 120 x 80 pitch)")
    by_time = in_phase[in_phase.unseen_s <= LONGEST_UNSEEN_S].groupby(in_phase.unseen_s.round()).distance_units
    mean = by_time.mean()
    for share, colour in ((0.95, "tab:red"), (0.75, "black")):
        low, high = by_time.quantile((1 - share) / 2), by_time.quantile((1 + share) / 2)
        growth.fill_between(mean.index, low, high, color=colour, alpha=0.2, label=f"{share:.0%} of errors")
    growth.plot(mean, color="black", label="mean")
    growth.set_xlabel("Seconds to the nearest sighting, before or after")
    growth.legend()
    return figure


def plot_examples(errors: pd.DataFrame) -> Figure:
    """The paper's figure 3: the frames whose total squared error is nearest to each percentile."""
    frames = errors[errors.in_phase].groupby(["period", "time_s"])
    totals = frames.distance_units.agg(lambda distances: (distances**2).sum())
    figure = Figure(figsize=(12, 8.5), layout="constrained")
    figure.suptitle("Dots: estimates, with seconds to the nearest sighting. Crosses: the truth.")
    for axes, percentile in zip(figure.subplots(2, 2).flat, PERCENTILES, strict=True):
        period, time_s = (totals - float(totals.quantile(percentile / 100))).abs().sort_values().index[0]
        _draw_frame(axes, frames.get_group((period, time_s)))
        axes.set_title(f"{percentile}th percentile: period {period}, {time_s:.0f} s")
    return figure


def _draw_frame(axes: Axes, rows: pd.DataFrame) -> None:
    length_m, width_m = STANDARD_PITCH_M
    for left_m in (-length_m / 2, 0):
        axes.add_patch(Rectangle((left_m, -width_m / 2), length_m / 2, width_m, fill=False, color="grey"))
    axes.add_patch(Circle((0, 0), CIRCLE_RADIUS_M, fill=False, color="grey"))
    colours = list(rows.team.map(COLOURS))
    ends = rows[["x", "y", "estimate_x", "estimate_y"]].to_numpy().reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(ends), colors=colours, linewidths=0.8))
    axes.scatter(rows.x, rows.y, c=colours, marker="x")
    axes.scatter(rows.estimate_x, rows.estimate_y, c=colours, s=150)
    for x, y, unseen_s in zip(rows.estimate_x, rows.estimate_y, rows.unseen_s, strict=True):
        axes.text(x, y, f"{unseen_s:.0f}", color="white", ha="center", va="center", fontsize=7)
    axes.set_aspect("equal")
    axes.set_axis_off()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracking", nargs="+")
    parser.add_argument("--events", nargs="+")
    parser.add_argument("--method", choices=METHODS, default="best")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder for the table and the figures")
    options = parser.parse_args()
    try:
        if options.output.exists():
            raise InputError(f"{options.output} exists already; name a new folder")
        events = read_events(options.events) if options.events else None
        errors = measure(read_truth(options.tracking), options.method)
        options.output.mkdir(parents=True)
    except (InputError, OSError) as error:
        parser.exit(2, f"{error}\n")
    summary = summarise(errors, events)
    summary.to_csv(options.output / "summary.csv", index_label="subset")
    plot_errors(errors).savefig(options.output / "errors.png")
    plot_examples(errors).savefig(options.output / "examples.png")
    print(summary.to_string())


if __name__ == "__main__":
    main()
