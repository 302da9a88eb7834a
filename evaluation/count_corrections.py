"""Count the corrections that bring a labelled clip's identities to a target, by playing a user who knows the truth.

At each turn it finds the longest stretches of track with the wrong player, tries the app's own actions on them, and
keeps whichever gains most IDF1 for each correction spent. That user never errs: expect a real one to need more.
The labels are JSON: `people` maps a frame to rows of left, top, width, height, role, team and identity.
"""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from aspogamo.errors import Refusal
from aspogamo.identity.filling import fill_frames
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import apply_corrections
from aspogamo.review import edits
from aspogamo.review.corrections import Correction, Corrections
from aspogamo.review.roster import TRACK_PLACES, Roster, Seen
from aspogamo.run.tables import BOX

MATCH_HEIGHTS = 0.5  # between the centres of a labelled box and a found one
STRETCHES_TRIED = (4, 40)  # at first, and again if none of those helps
NOBODY = -1

Edit = Callable[[Roster, Seen], Correction]
Plan = Sequence[tuple[Edit, Seen]]


class Outcome(NamedTuple):
    corrections: Corrections
    roster: Roster
    idf1: float
    players: dict[int, tuple[str, int]]  # the team and player that stand for each labelled person


def read_truth(path: Path) -> pd.DataFrame:
    people = json.loads(path.read_text())["people"]
    rows = [(int(frame), *row) for frame, listed in people.items() for row in listed]
    truth = pd.DataFrame(rows, columns=["frame", *BOX, "role", "side", "person"]).query("role != 'referee'")
    return truth.assign(person=pd.factorize(truth["person"])[0]).drop(columns=["role", "side"])


def matches(found: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """Every found row with every labelled person whose box it matches."""
    pairs = found[["frame", "track", "team", "player", *BOX]].merge(truth, on="frame", suffixes=("", "_true"))
    offsets = pairs[BOX].to_numpy() - pairs[[f"{side}_true" for side in BOX]].to_numpy()
    return pairs[np.hypot(*(offsets[:, :2] + offsets[:, 2:] / 2).T) <= MATCH_HEIGHTS * pairs["height_true"]]


def identity_score(found: pd.DataFrame, truth: pd.DataFrame) -> tuple[float, dict[int, tuple[str, int]]]:
    """IDF1 in percent, and the pairing of people with players that gives it."""
    found = found[found["team"].isin(["home", "away"]) & found["frame"].isin(truth["frame"])]
    counts = matches(found, truth).groupby(["team", "player", "person"], observed=True).size().unstack(fill_value=0)
    players, people = linear_sum_assignment(counts, maximize=True)
    idf1 = 200 * counts.to_numpy()[players, people].sum() / (len(found) + len(truth))
    return idf1, dict(zip(counts.columns[people], counts.index[players], strict=True))


class KnowingUser:
    def __init__(self, findings: Findings, truth: pd.DataFrame) -> None:
        self.findings, self.truth = findings, truth
        self.now = self._outcome(Corrections())

    def improve(self) -> bool:
        """Make the best few corrections; says whether any helped."""
        for count in STRETCHES_TRIED:
            tried = filter(
                None, (self._follow(plan) for stretch in self._wrong()[:count] for plan in self._plans(*stretch))
            )
            best = max(tried, key=self._gain_a_correction, default=None)
            if best and best.idf1 > self.now.idf1:
                self.now = best
                return True
        return False

    def _gain_a_correction(self, outcome: Outcome) -> float:
        return (outcome.idf1 - self.now.idf1) / (len(outcome.corrections.steps) - len(self.now.corrections.steps))

    def _wrong(self) -> list[tuple[list[Seen], int, int, int]]:
        """Stretches that would gain most as another person's: the track, the stretch's ends in it, and the person."""
        roster, found = self.now.roster, []
        pairs = matches(roster.rows, self.truth)
        for track in roster.links["track"].unique():
            path, own = roster.path_of(track), pairs[pairs["track"] == track]
            frames = [seen.frame for seen in path]
            shows = {person: np.isin(frames, rows["frame"]) * 1.0 for person, rows in own.groupby("person")}
            player = path[0].team, path[0].player
            is_right = sum(shown for person, shown in shows.items() if self.now.players.get(person) == player)
            if path[0].team != "official":
                shows[NOBODY] = np.full(len(path), 0.5)  # dropping a wrong row gains half of what righting it does
            for person, shown in shows.items():
                totals = np.r_[0, np.cumsum(shown - is_right)]
                stop = int((totals - np.minimum.accumulate(totals)).argmax())
                start = int(totals[: stop + 1].argmin())
                if stop > start:
                    found.append((totals[stop] - totals[start], (path, start, stop, person)))
        return [stretch for _, stretch in sorted(found, key=lambda entry: -entry[0])]

    def _plans(self, path: list[Seen], start: int, stop: int, person: int) -> Iterator[Plan]:
        """Each fix for the whole track, and for the stretch split off at either end or both."""
        middle, player = path[(start + stop) // 2], self.now.players.get(person)
        fixes: list[Edit] = [lambda _, seen: edits.delete(seen)] if person == NOBODY else []
        if player:
            fixes.append(partial(_merge_into, player))
            holders = (seen for seen in self.now.roster.people_at(middle.frame) if (seen.team, seen.player) == player)
            yield from ([(partial(_swap_with, holder), middle)] for holder in holders)
        splits: Plan = [(edits.split, path[at]) for at in (start, stop) if 0 < at < len(path)]
        for cuts in dict.fromkeys(map(tuple, ([], splits[:1], splits[1:], splits))):
            yield from ([*cuts, (fix, middle)] for fix in fixes)

    def _follow(self, plan: Plan) -> Outcome | None:
        outcome = self.now
        with suppress(Refusal):
            for edit, picked in plan:
                if (seen := outcome.roster.find(picked.source_track, picked.frame)) is None:
                    return None
                outcome = self._outcome(outcome.corrections.then(edit(outcome.roster, seen)))
            return outcome
        return None

    def _outcome(self, corrections: Corrections) -> Outcome:
        findings = self.findings
        linked, _ = findings.link(corrections, again=True)
        size_px = findings.facts.size_px
        found = fill_frames(
            linked.rows, findings.frames, findings.times_s, findings.parameters, findings.shots, size_px
        )
        found[BOX] *= findings.stored_per_square.astype(np.float32)
        roster = Roster(findings.tracks[TRACK_PLACES], linked.rows, linked.links)
        return Outcome(corrections, roster, *identity_score(found, self.truth))


def _swap_with(other: Seen, roster: Roster, seen: Seen) -> Correction:
    return edits.swap(roster, seen, other)


def _merge_into(player: tuple[str, int], roster: Roster, seen: Seen) -> Correction:
    """With the player's longest track that the edit accepts."""
    for path in sorted(map(roster.path_of, roster.tracks_of(*player)["track"]), key=len, reverse=True):
        with suppress(Refusal):
            return edits.merge(roster, seen, path[len(path) // 2])
    raise Refusal


@click.command(help=__doc__)
@click.argument("run", type=click.Path(exists=True, path_type=Path))
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.argument("corrected", type=click.Path(path_type=Path))
@click.option("--target", default=90.0, help="IDF1 in percent.")
def main(run: Path, labels: Path, corrected: Path, target: float) -> None:
    truth = read_truth(labels)
    user = KnowingUser(Findings.load(shutil.copytree(run, corrected)), truth)
    click.echo(f"0 corrections: IDF1 {user.now.idf1:.1f}")
    while user.now.idf1 < target and user.improve():
        steps = user.now.corrections.steps
        click.echo(f"{len(steps)} corrections: IDF1 {user.now.idf1:.1f} ({steps[-1].summary})")
    user.now.corrections.save(corrected)
    idf1, _ = identity_score(apply_corrections(corrected).detections, truth)
    click.echo(f"{corrected}, written with {len(user.now.corrections.steps)} corrections, has IDF1 {idf1:.1f}")


if __name__ == "__main__":
    main()
