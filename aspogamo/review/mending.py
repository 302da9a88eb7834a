"""The events that the user changed, added or removed."""

from typing import Any

import numpy as np
import pandas as pd

from aspogamo.review.corrections import Corrections, Deed
from aspogamo.run.run import Run

SAME_EVENT_S = 1.0  # another run may time the same kick this differently
USUAL_FLIGHT_S = 1.0  # of a pass that the user added


def mended(
    events: pd.DataFrame, corrections: Corrections, run: Run, times_s: np.ndarray
) -> tuple[pd.DataFrame, list[str]]:
    """Also returns a warning for each mend that finds nothing to act on. `times_s` are those of the video's frames."""
    rows, warnings = events.to_dict("records"), []
    for index, mend in corrections.mends:
        time_s = times_s[mend.frame] if 0 <= mend.frame < len(times_s) else np.nan
        found = _nearest(rows, mend.was, time_s)
        if mend.was and not mend.becomes:  # if it is no longer found, so much the better
            rows = [row for row in rows if row is not found]
        elif mend.becomes and (row := _told(mend.becomes, found, run, time_s)):
            rows = [*(other for other in rows if other is not found), row]
        else:
            warnings.append(f"Correction {index + 1} ({corrections.steps[index].summary}) lies outside the play.")
    table = pd.DataFrame(rows, columns=events.columns).astype(events.dtypes)
    return table.sort_values(["period", "time_s"], kind="stable", ignore_index=True), warnings


def _nearest(rows: list[dict[Any, Any]], kind: str | None, time_s: float) -> dict[Any, Any] | None:
    near = (row for row in rows if row["type"] == kind and abs(row["time_s"] - time_s) <= SAME_EVENT_S)
    return min(near, key=lambda row: abs(row["time_s"] - time_s), default=None)


def _told(deed: Deed, found: dict[Any, Any] | None, run: Run, time_s: float) -> dict[Any, Any] | None:
    """An event's places follow its players, where the user has changed those."""
    told = deed.columns
    start = _row_at(run, told["player"] or "ball", found["time_s"] if found else time_s)
    if not found and not start:
        return None
    row = found or {"period": start["period"], "time_s": start["time_s"], "end_time_s": time_s + USUAL_FLIGHT_S}
    end = _row_at(run, told["to_player"] or "ball", row["end_time_s"])
    if start and told["player"] != row.get("player"):
        row = row | {"x": start["x"], "y": start["y"]}
    if end and told["to_player"] != row.get("to_player"):
        row = row | {"end_x": end["x"], "end_y": end["y"]}
    return row | told | {"confidence": 1.0, "inferred": 0}


def _row_at(run: Run, player: str, time_s: float) -> dict[Any, Any]:
    """Empty if he is not on the pitch then."""
    (near,) = run.around([time_s], SAME_EVENT_S)
    near = near[near["player"] == player]
    return near.iloc[(near["time_s"] - time_s).abs().argmin()].to_dict() if len(near) else {}
