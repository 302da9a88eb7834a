"""Which kit is the home team's. The teams' names go to the kits only when something says so."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aspogamo.colour.kits import whole_bgr
from aspogamo.colour.outfits import shirt_of_look
from aspogamo.colour.words import kits_in_words, nearer_team
from aspogamo.football.line_up import Entry
from aspogamo.football.match import Match
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.teams import kits_by_numbers
from aspogamo.review.corrections import OTHER_TEAM
from aspogamo.scratch import Table
from aspogamo.tracking.table import LOOK_COLUMNS

UNNAMED = Match().team_names
UNSETTLED = "The teams are called Home and Away"
KEEPER_COLUMNS = ["source_track", "frame", "team", "role", "detected"]  # of the linked rows


def with_sides(findings: Findings, line_up: Sequence[Entry], team_names: dict[str, str]) -> Findings:
    """With home in the kit that the user's colour, or else the line-up's numbers, point to.

    Unless that is sure, the teams' names and squads are not used.
    """
    match, tracks, colour = findings.facts.match, findings.tracks, findings.settings.home_colour
    kit, is_sure = nearer_team(colour, match.kit_colours) if colour and match.kit_colours else ("home", False)
    if not is_sure and (by_numbers := kits_by_numbers(tracks, line_up)):
        kit, is_sure = by_numbers, True
    if kit == "away":
        match = replace(match, kit_colours={OTHER_TEAM.get(each, each): bgr for each, bgr in match.kit_colours.items()})
        tracks = tracks.assign(p_home=tracks["p_away"], p_away=tracks["p_home"])
    usable = line_up if is_sure or not any(entry.team for entry in line_up) else ()
    match = replace(match, team_names=team_names if is_sure else dict(UNNAMED), line_up=tuple(usable))
    warnings = [warning for warning in findings.facts.warnings if not warning.startswith(UNSETTLED)]
    if (match.team_names, match.line_up) != (team_names, tuple(line_up)):
        warnings.append(_how_to_settle(match, colour, bool(line_up)))
    return replace(findings, facts=replace(findings.facts, match=match, warnings=warnings), tracks=tracks)


def _how_to_settle(match: Match, colour: str | None, has_line_up: bool) -> str:
    if not (words := kits_in_words(match.kit_colours)):
        return f"{UNSETTLED}, since their kits are unknown."
    why = f"{colour} fits neither kit clearly" if colour else "nothing says which kit is whose"
    return (
        f"{UNSETTLED}{' and the line-up is not used' * has_line_up}, since {why}. To settle it without tracking again, "
        f'run `aspogamo teams FOLDER --home-colour "{words["home"]}"` if that is what the home team wears, '
        f'or else give "{words["away"]}".'
    )


def with_keepers_kits(match: Match, linked_rows: pd.DataFrame, tracks: Table) -> Match:
    """With the usual shirt colour of whoever was clearly seen to keep each team's goal."""
    is_keeping = (linked_rows["role"] == "goalkeeper") & linked_rows["detected"]
    keepers = linked_rows.loc[is_keeping, ["source_track", "frame", "team"]].rename(columns={"source_track": "track"})
    rows = np.flatnonzero(tracks["track"].isin(keepers["track"].unique()) & ~tracks["overlapped"])
    clear = {name: tracks[name].to_numpy()[rows] for name in ("track", "frame", *LOOK_COLUMNS)}
    seen = keepers.merge(pd.DataFrame(clear))
    looks = seen.groupby("team", observed=True)[LOOK_COLUMNS].median()
    shirts = {f"{team}_goalkeeper": whole_bgr(shirt_of_look(look.to_numpy())) for team, look in looks.iterrows()}
    return replace(match, kit_colours=match.kit_colours | shirts)
