"""Names typed into `players.csv` stay on their people when a run's files are written again."""

from dataclasses import replace

import numpy as np
import pandas as pd

from aspogamo.football.players import team_and_ordinal
from aspogamo.pipeline.findings import Findings
from aspogamo.review.corrections import Anchor, Claim, Correction, Corrections, Name
from aspogamo.run.facts import FACTS_FILE, Facts
from aspogamo.run.folder import Folder
from aspogamo.run.names import PLAYERS_FILE, Naming, release, renamed
from aspogamo.run.run import Run
from aspogamo.run.spool import Windowed, windows_of
from aspogamo.run.tables import BOX
from interpolation.windows import joined

SAME_PLACE_M = 2.0  # within this, two runs of one input saw the same person
SAME_MOMENT_S = 0.15  # a sprinter covers less than that distance in this


def adopt_typed_names(folder: Folder) -> None:
    """Turn those of a tracked video into corrections, each anchored in the middle of its player's longest track."""
    if not _holds_run(folder) or folder.may_write(PLAYERS_FILE):
        return
    folder.check([FACTS_FILE])
    run = Run(folder.path)
    if run.typed:
        stored_per_square = Findings.load(folder.path).stored_per_square
        corrections = Corrections.load(folder.path, run.kit_colours)
        longest = run.track_lengths.sort_values("frames", ascending=False, kind="stable").drop_duplicates("player")
        wanted = longest["track"][longest["player"].isin(run.typed)]
        detections = run.pick("detections", lambda rows: rows[rows["track"].isin(wanted)])
        for player, naming in run.typed.items():
            corrections = corrections.then(_correction(detections, player, naming, stored_per_square))
        corrections.save(folder.path)
    release(folder)


def with_typed_names(folder: Folder, facts: Facts, tracking: Windowed) -> Facts:
    """Where there is no video to anchor them in, they go to whoever the new `tracking` sees in the same places."""
    if not _holds_run(folder):
        return replace(facts, typed_players=[])
    old = Run(folder.path)
    typed, carried = sorted({*old.facts.typed_players, *old.typed}), {}
    if typed:
        places_m = _places_m(joined(_at_whole_seconds(rows[rows["team"] != "ball"]) for rows in windows_of(tracking)))
        old_rows = old.pick("tracking", lambda rows: _at_whole_seconds(rows[rows["player"].isin(typed)]))
        for before in typed:
            if player := _counterpart(old_rows[old_rows["player"] == before], places_m):
                carried[player] = Naming(old.match.names.get(before, ""), old.match.numbers.get(before))
    lost = len(typed) - len(carried)
    warnings = [f"{lost} of the typed names found nobody in the same places: see players_typed_*.csv."] if lost else []
    match = renamed(facts.match, carried)
    release(folder)
    return replace(facts, match=match, typed_players=sorted(carried), warnings=facts.warnings + warnings)


def _holds_run(folder: Folder) -> bool:
    return all((folder.path / name).exists() for name in (FACTS_FILE, "tracking.csv"))


def _correction(detections: pd.DataFrame, player: str, naming: Naming, stored_per_square: np.ndarray) -> Correction:
    team, ordinal = team_and_ordinal(player)
    name = Name("home" if team == "home" else "away", ordinal, *naming)
    summary = f"name {player} {naming.name} in {PLAYERS_FILE}"
    rows = detections[detections["player"] == player]
    if rows.empty:  # never seen, so known only by his place in the team
        return Correction(summary, name=name)
    rows = rows[rows["track"] == rows["track"].mode()[0]]
    middle = rows.iloc[len(rows) // 2]
    left, top, width, height = (middle[BOX].to_numpy(float) / stored_per_square).tolist()
    anchor = Anchor(int(middle["frame"]), round(left + width / 2, 1), round(top + height / 2, 1))
    return Correction(summary, claims=(Claim(anchor, name.team, middle["role"], name.player),), name=name)


def _counterpart(path: pd.DataFrame, places_m: pd.DataFrame) -> str | None:
    """The player who is nearest to a path in most of the seconds in which it was seen."""
    before = _places_m(path[path["visible"] == 1] if path["visible"].any() else path)
    pairs = before.merge(places_m, on=["period", "second"], suffixes=("_old", ""))
    pairs["apart_m"] = np.hypot(pairs["x"] - pairs["x_old"], pairs["y"] - pairs["y_old"])
    nearest = pairs.sort_values("apart_m").drop_duplicates(["period", "second"])
    votes = nearest["player"][nearest["apart_m"] < SAME_PLACE_M].astype(str).value_counts()
    return str(votes.idxmax()) if len(votes) and votes.max() > len(nearest) / 2 else None


def _places_m(rows: pd.DataFrame) -> pd.DataFrame:
    """Everyone's place at each whole second."""
    return (
        _at_whole_seconds(rows).groupby(["period", "second", "player"], observed=True)[["x", "y"]].mean().reset_index()
    )


def _at_whole_seconds(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[["period", "time_s", "player", "x", "y", "visible"]].assign(second=rows["time_s"].round())
    return rows[(rows["time_s"] - rows["second"]).abs() < SAME_MOMENT_S]
