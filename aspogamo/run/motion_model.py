"""Finished paths as compact smooth curves, from which any rate is sampled (ASPOGAMO's Motion Model Generator).

Each unbroken stretch of a path is a least-squares cubic B-spline. It starts with few knots, and every span in which a
row lies further than the tolerance from the curve is halved, until none does. The bound thus holds for every row.
"""

import io
import math
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.interpolate import BSpline, make_lsq_spline

from aspogamo.errors import InputError
from aspogamo.files import file_errors
from aspogamo.run.spool import Spool, Windowed, windows_of

VERSION = 1
TOLERANCE_M = 0.05  # well under the error of any position
DEGREE = 3
FIRST_SPAN_S = 2.0  # few players hold a course for longer
FAR_OFF = 8.0  # in tolerances; one halving would not do, so such a span is quartered
LEAST_GAP_S, LEAST_GAP_STEPS = 0.5, 3  # a path without rows for longer than both is broken there
TICKS_PER_S, UNITS_PER_M = 1000, 1000  # the file holds whole milliseconds and millimetres
SPEED_SPAN_S = 0.8  # two strides: over less, a speed is the sway of the body and the noise of the box
TOP_SPEED_M_S, HARDEST_M_S2 = 10.5, 8.0  # the most that footballers are timed at
LABELS = ["period", "team", "player", "role"]


@dataclass(frozen=True, eq=False)
class Curve:
    """One unbroken stretch of one path."""

    period: int
    team: str
    player: str
    role: str
    knots_ms: np.ndarray
    coefficients_mm: np.ndarray  # (n, 2)
    toggles_ms: np.ndarray  # when it comes into sight, goes out of it, comes into it again, ...

    @property
    def spline(self) -> BSpline:
        """From `time_s` to (x, y) in metres."""
        return BSpline(self.knots_ms / TICKS_PER_S, self.coefficients_mm / UNITS_PER_M, DEGREE)

    @property
    def span_s(self) -> np.ndarray:
        return (self.knots_ms[[0, -1]] + (-0.5, 0.5)) / TICKS_PER_S

    def velocities_m_s(self, times_s: np.ndarray) -> np.ndarray:
        """Means over `SPEED_SPAN_S`. A person's are held to a person's top speed."""
        velocities = self._rate(self.spline, times_s)
        return velocities if self.team == "ball" else _at_most(velocities, TOP_SPEED_M_S)

    def accelerations_m_s2(self, times_s: np.ndarray) -> np.ndarray:
        """As `velocities_m_s`, and from them."""
        accelerations = self._rate(self.velocities_m_s, times_s)
        return accelerations if self.team == "ball" else _at_most(accelerations, HARDEST_M_S2)

    def _rate(self, function: Callable[[np.ndarray], np.ndarray], times_s: np.ndarray) -> np.ndarray:
        earlier_s, later_s = (np.clip(times_s + way * SPEED_SPAN_S / 2, *self.span_s) for way in (-1, 1))
        return (function(later_s) - function(earlier_s)) / (later_s - earlier_s)[:, None]

    def sample(self, rate_hz: float) -> pd.DataFrame:
        first_s, last_s = self.span_s
        times_s = np.arange(math.ceil(first_s * rate_hz), math.floor(last_s * rate_hz) + 1) / rate_hz
        (x, y), (vx, vy) = self.spline(times_s).T, self.spline(times_s, nu=1).T
        visible = np.searchsorted(self.toggles_ms, _milliseconds(times_s), "right") % 2
        table = {"time_s": times_s, "x": x, "y": y, "vx": vx, "vy": vy, "visible": visible.astype(np.int8)}
        table["speed_m_s"] = np.hypot(*self.velocities_m_s(times_s).T)
        table["acceleration_m_s2"] = np.hypot(*self.accelerations_m_s2(times_s).T)
        return pd.DataFrame(table)


@dataclass(frozen=True, eq=False)
class MotionModels:
    """The curves of a run. No row that they were fitted to lies further than `tolerance_m` from its curve."""

    curves: list[Curve]
    tolerance_m: float

    @classmethod
    def fit(cls, tracking: Windowed, tolerance_m: float = TOLERANCE_M, breaks_s: Sequence[float] = ()) -> Self:
        """From a table with the columns of `tracking.csv`, in order of time. No curve crosses one of `breaks_s`."""
        if not tolerance_m > 1 / UNITS_PER_M:
            raise InputError(f"The tolerance must be over a millimetre, not {tolerance_m} m")
        curves, breaks_ms = [], _milliseconds(np.sort(breaks_s))
        for (period, team, player, role), (times_ms, points_m, visible) in _paths(tracking):
            for rows in _stretches(times_ms, breaks_ms):
                knots_ms, coefficients_mm = _fit_spline(times_ms[rows], points_m[rows].astype(float), tolerance_m)
                toggles_ms = times_ms[rows][np.diff(visible[rows], prepend=False)]
                curves.append(Curve(int(period), team, player, role, knots_ms, coefficients_mm, toggles_ms))
        return cls(curves, tolerance_m)

    def sample(self, rate_hz: float) -> pd.DataFrame:
        """Everyone's place, `visible` and motion at each multiple of 1 / rate that their curves cover."""
        if not 0 < rate_hz <= TICKS_PER_S:
            raise InputError(f"The rate must be above 0 and at most {TICKS_PER_S} Hz, not {rate_hz}")
        parts = [curve.sample(rate_hz) for curve in self.curves]
        labels = self._labels().astype(dict.fromkeys(LABELS[1:], "category"))
        table = labels.take(np.repeat(labels.index, [len(part) for part in parts])).reset_index(drop=True)
        table = table.join(pd.concat(parts, ignore_index=True))
        table.insert(1, "time_s", table.pop("time_s"))
        return table.sort_values(["period", "time_s"], kind="stable", ignore_index=True)

    def to_bytes(self) -> bytes:
        """A NumPy archive: a label of each kind for each curve, and the curves' numbers end to end."""
        labels = self._labels()
        arrays = {name: np.array(labels[name].tolist()) for name in LABELS}
        for name in ("knots_ms", "coefficients_mm", "toggles_ms"):
            parts = [getattr(curve, name) for curve in self.curves]
            arrays |= {name: np.concatenate(parts), f"{name}_counts": np.array([len(part) for part in parts])}
        arrays |= {"version": np.array(VERSION), "tolerance_m": np.array(self.tolerance_m)}
        archive = io.BytesIO()
        np.savez_compressed(archive, allow_pickle=False, **arrays)
        return archive.getvalue()

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            with file_errors("read", Path(path)), Path(path).open("rb") as file:
                arrays = dict(np.lib.npyio.NpzFile(file))
            if arrays["version"] != VERSION:
                raise InputError(f"{path} has format {arrays['version']}, and this aspogamo reads format {VERSION}")
            columns = [arrays[name].tolist() for name in LABELS]
            for name in ("knots_ms", "coefficients_mm", "toggles_ms"):
                columns.append(np.split(arrays[name], np.cumsum(arrays[f"{name}_counts"])[:-1]))
            return cls([Curve(*values) for values in zip(*columns, strict=True)], float(arrays["tolerance_m"]))
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            raise InputError(f"{path} is not a whole file of motion models: {error}") from error

    def _labels(self) -> pd.DataFrame:
        return pd.DataFrame({name: [getattr(curve, name) for curve in self.curves] for name in LABELS})


def _at_most(vectors: np.ndarray, limit: float) -> np.ndarray:
    return vectors * (limit / np.maximum(np.hypot(*vectors.T), limit))[:, None]


def _milliseconds(times_s: np.ndarray) -> np.ndarray:
    return np.rint(times_s * TICKS_PER_S).astype(np.int64)


def _paths(tracking: Windowed) -> Iterator[tuple[tuple, list[np.ndarray]]]:
    """The labels of each path, in order of first row, with its times in milliseconds, its points and its `visible`."""
    pieces: Any = Spool(tracking.folder) if isinstance(tracking, Spool) else []
    of_path: dict[tuple, list[int]] = {}
    for window in windows_of(tracking):
        columns = (
            _milliseconds(window["time_s"].to_numpy()),
            window[["x", "y"]].to_numpy(),
            window["visible"].to_numpy(bool),
        )
        paths: dict = window.groupby(LABELS, observed=True).indices
        for labels, rows in sorted(paths.items(), key=lambda path: path[1][0]):
            of_path.setdefault(labels, []).append(len(pieces))
            pieces.append([column[rows] for column in columns])
    for labels, own in of_path.items():
        yield labels, [np.concatenate(column) for column in zip(*(pieces[index] for index in own), strict=True)]


def _stretches(times_ms: np.ndarray, breaks_ms: np.ndarray) -> Iterator[slice]:
    """The rows of a path between its gaps and the jumps in time."""
    steps_ms = np.diff(times_ms)
    longest_ms = max(LEAST_GAP_S * TICKS_PER_S, LEAST_GAP_STEPS * np.median(steps_ms)) if len(steps_ms) else 0
    is_break = (steps_ms > longest_ms) | (steps_ms <= 0) | (np.diff(breaks_ms.searchsorted(times_ms, "right")) > 0)
    return starmap(slice, pairwise([0, *np.flatnonzero(is_break) + 1, len(times_ms)]))


def _fit_spline(times_ms: np.ndarray, points_m: np.ndarray, tolerance_m: float) -> tuple[np.ndarray, np.ndarray]:
    """Knots and coefficients. Knots stand on rows, but never the two at either end, which keeps the fit well posed."""
    if len(times_ms) <= DEGREE:
        return _through_few_rows(times_ms, points_m)
    times = times_ms.astype(float)
    is_free = np.zeros(len(times), bool)
    is_free[2:-2] = True
    is_free[np.searchsorted(times, np.arange(times[0], times[-1], FIRST_SPAN_S * TICKS_PER_S))] = False
    while True:
        edges = np.r_[0, 2 + np.flatnonzero(~is_free[2:-2]), len(times) - 1]
        knots_ms = np.pad(times_ms[edges], DEGREE, "edge")
        fitted = _rows_to_fit(edges)
        spline = make_lsq_spline(times[fitted], points_m[fitted], knots_ms.astype(float), DEGREE, method="norm-eq")
        spline.c = np.rint(spline.c * UNITS_PER_M) / UNITS_PER_M
        misses = spline(times) - points_m
        worst = np.sqrt(np.maximum.reduceat(misses[:, 0] ** 2 + misses[:, 1] ** 2, edges[:-1])) / tolerance_m
        if worst.max() <= 1 or not is_free.any():
            return knots_ms, np.rint(spline.c * UNITS_PER_M).astype(np.int32)
        wanted = np.r_[_within(edges, [0.5])[worst > 1, 0], _within(edges, [0.25, 0.75])[worst > FAR_OFF].ravel()]
        is_free[_nearest(np.flatnonzero(is_free), wanted)] = False


def _rows_to_fit(edges: np.ndarray) -> np.ndarray:
    """A few rows of each span, and the two at either end: all rows give much the same curve, far more slowly."""
    is_fitted = np.zeros(edges[-1] + 1, bool)
    is_fitted[_within(edges, [0, 1 / 3, 2 / 3]).astype(int)] = is_fitted[[1, -2, -1]] = True
    return np.flatnonzero(is_fitted)


def _within(edges: np.ndarray, shares: list[float]) -> np.ndarray:
    return edges[:-1, None] + np.diff(edges)[:, None] * shares


def _through_few_rows(times_ms: np.ndarray, points_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The polynomial through one, two or three rows, as a single cubic span."""
    ends_ms = np.array([times_ms[0], max(times_ms[-1], times_ms[0] + 1)])
    shares, even = (times_ms - ends_ms[0]) / np.ptp(ends_ms), np.linspace(0, 1, DEGREE + 1)
    on_curve = np.vander(even, len(shares)) @ np.linalg.solve(np.vander(shares), points_m)
    coefficients_m = make_lsq_spline(even, on_curve, np.repeat([0.0, 1.0], DEGREE + 1)).c
    return np.repeat(ends_ms, DEGREE + 1), np.rint(coefficients_m * UNITS_PER_M).astype(np.int32)


def _nearest(ascending: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return ascending[np.searchsorted((ascending[:-1] + ascending[1:]) / 2, wanted)]
