"""The track editor's state and actions (ASPOGAMO, section 2.2). Each correction is on disk as soon as it is made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from aspogamo.drawing.glyphs import drawable
from aspogamo.drawing.legend import Legend
from aspogamo.errors import Refusal
from aspogamo.football.line_up import Entry
from aspogamo.football.players import player_id
from aspogamo.gui.playhead import Playhead
from aspogamo.gui.portraits import Portrait, take_portrait
from aspogamo.gui.session import Command, Menu, Session
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import apply_corrections
from aspogamo.review import edits
from aspogamo.review.corrections import FILE_NAME, Correction, Corrections, Role, Team
from aspogamo.review.roster import Roster, Seen
from aspogamo.run.facts import FACTS_FILE
from aspogamo.run.run import Run

LEAST_DOUBT = 0.05  # surer links are not worth a visit
STOP_SPACING_S = 0.12  # where nobody is tracked; about that of the analysed frames
GREETING = "Click a player, or press d for the most doubtful link."


class Pairing(NamedTuple):
    """An edit that waits for its second person."""

    question: str
    edit: Callable[[Roster, Seen, Seen], Correction]


class Editor(Session):
    def __init__(self, run: Run, findings: Findings, line_up: Sequence[Entry] = ()) -> None:
        super().__init__(run.name, Playhead(run.video, _stops(run, findings)))
        self.run, self._findings, self._line_up = run, findings, line_up
        self.selected: Seen | None = None  # where it was picked; the selection follows its track
        self.portraits: dict[str, Portrait] = {}  # of the selected player, by caption
        self.pairing: Pairing | None = None
        self.replay_start: int | None = None
        self._visited: set[tuple[int, int]] = set()  # doubtful links, by source track and first frame
        file = run.folder / FILE_NAME
        self.is_applied = not file.exists() or file.stat().st_mtime <= (run.folder / FACTS_FILE).stat().st_mtime
        self.corrections = Corrections.load(run.folder, run.kit_colours)
        self.roster, warnings = self._link(self.corrections)
        self.say(GREETING)
        if warnings:
            self.warn(" ".join(warnings))

    @property
    def legend(self) -> Legend:
        given = {player_id(*player): name for player, name in self.corrections.names.items()}
        numbers = {player: name.number for player, name in given.items() if name.number is not None}
        names = {player: drawable(name.name) for player, name in given.items()}
        return replace(Legend.of(self.run), names=names, numbers=numbers)

    def commands(self) -> list[Command]:
        waiting = self.pairing and self.pairing.edit
        swap = Pairing("Click the player to swap with.", edits.swap)
        merge = Pairing("Click the same person in another frame, or their ring in the top view.", edits.merge)
        return [
            Command("d", "Next doubtful link", self.next_doubt),
            Command("y", "Yes, link is right", lambda: self.correct(edits.confirm(self.roster, self._subject()))),
            Command("n", "Name", self._ask_name),
            Command("t", "Team or role", self._ask_team_and_role),
            Command("w", "Swap with…", partial(self._start_pairing, swap), waiting is edits.swap),
            Command("m", "Merge with…", partial(self._start_pairing, merge), waiting is edits.merge),
            Command("c", "Split here", lambda: self.correct(edits.split(self.roster, self._subject_here()))),
            Command("x", "Delete track", lambda: self.correct(edits.delete(self._subject()))),
            Command("b", "Substitution", partial(self._leave, substituted=True)),
            Command("o", "Sending-off", partial(self._leave, substituted=False)),
            Command("r", "Replay: start, end", self._mark_replay, self.replay_start is not None),
            Command("[", "Start of track", partial(self._go_along_track, 0)),
            Command("]", "End of track", partial(self._go_along_track, -1)),
            Command("Esc", "Cancel", self.cancel),
            Command("u", "Undo", self.undo),
            Command("s", "Update the results", self.apply),
            Command("q", "Update and quit", self.quit),
        ]

    def pick(self, seen: Seen | None) -> None:
        """Select someone, or give a swap or a merge its second person."""
        if self.pairing is None:
            self._select(seen)
        elif seen is not None:
            edit, self.pairing = self.pairing.edit, None
            self.correct(edit(self.roster, self._subject(), seen))

    def pick_hidden(self, team: str, player: int) -> None:
        """Pick a player who is out of view, by the sighting nearest in time."""
        tracks = self.roster.tracks_of(team, player)
        if tracks.empty:
            raise Refusal("That player is never seen in the video.")
        frame = self.playhead.frame
        track = tracks["track"].iloc[np.maximum(tracks["first_frame"] - frame, frame - tracks["last_frame"]).argmin()]
        self.pick(min(self.roster.path_of(track), key=lambda seen: abs(seen.frame - frame)))

    def next_doubt(self) -> None:
        links = self.roster.doubtful(LEAST_DOUBT)
        for track, source_track, frame in links[["track", "source_track", "first_frame"]].to_numpy().tolist():
            if (source_track, frame) not in self._visited:
                self._visited.add((source_track, frame))
                self.cancel()
                self._select(self.roster.path_of(track)[0])
                self._go_along_track(0)
                self.say("Is this the player in the pictures at the right? If so press y; if not, swap, merge or name.")
                return
        self._visited.clear()
        self.say(
            "That was the last doubtful link. Press d to go round again." if len(links) else "No link is in doubt."
        )

    def correct(self, correction: Correction) -> None:
        self._change(self.corrections.then(correction), f"Done: {correction.summary}.")

    def undo(self) -> None:
        if not self.corrections.steps:
            raise Refusal("There is nothing to undo.")
        *kept, last = self.corrections.steps
        self._change(replace(self.corrections, steps=tuple(kept)), f"Undone: {last.summary}.")

    def apply(self) -> None:
        self.do_slowly("Updating the results…", self._apply)

    def quit(self) -> None:
        def apply_and_end() -> None:
            self.menu = Menu(
                "The results could not be updated. The corrections are kept.",
                [Command("s", "Try again", self.quit), Command("q", "Quit", self.end)],
            )
            self._apply()
            self.end()

        if self.is_applied:
            self.end()
        else:
            self.do_slowly("Updating the results…", apply_and_end)

    def cancel(self) -> None:
        self.pairing = self.replay_start = None
        self._select(None)

    def settle(self) -> None:
        if self.selected and not self.portraits:
            self.slow_work = self._take_portraits

    def _select(self, seen: Seen | None) -> None:
        self.selected, self.portraits = seen, {}
        self.say(f"Selected {seen.identity or 'a track that is left out'}." if seen else GREETING)

    def _subject(self) -> Seen:
        """The selected track: in this frame if it is here, otherwise where it was picked."""
        if self.selected is None:
            raise Refusal("Click a player first.")
        here = self.roster.find(self.selected.source_track, self.playhead.frame)
        return here if here and here.track == self.selected.track else self.selected

    def _subject_here(self) -> Seen:
        if self._subject().frame != self.playhead.frame:
            raise Refusal("The selected track is not in this frame.")
        return self._subject()

    def _go_along_track(self, place: int) -> None:
        self.playhead.seek(self.roster.path(self._subject())[place].frame)

    def _start_pairing(self, pairing: Pairing) -> None:
        self._subject()
        self.pairing = pairing
        self.say(pairing.question)

    def _ask_name(self) -> None:
        """The other team's names come last, but they do come: the run may have home and away the other way round."""
        seen = self._subject()
        in_use = {(given.name, given.number) for given in self.corrections.names.values() if given.team == seen.team}
        entries = {entry[:2]: entry for entry in sorted(self._line_up, key=lambda entry: entry.team != seen.team)}
        entries |= {key: Entry(*key) for key in sorted(in_use - entries.keys(), key=str)}

        def choice(entry: Entry) -> Command:
            edit = partial(edits.name, self.roster, self.corrections, seen, entry.name, entry.number)
            club = f" ({entry.team})" if entry.team not in ("", seen.team) else ""
            return Command("", entry.label + club, lambda: self.correct(edit()), entry[:2] in in_use)

        def new_name(typed: str) -> Command:
            """With a line-up, a name that is not in it is more often a slip, so Enter does not take it."""
            command = choice(Entry.from_typed(typed))
            return command._replace(key="Tab" if self._line_up else "Enter", label=f"New name: {command.label}")

        self.menu = Menu(f"Who is {seen.identity or 'this'}?", [*map(choice, entries.values())], new_name)

    def _ask_team_and_role(self) -> None:
        seen, names = self._subject(), self.run.team_names
        options: list[tuple[str, Team, Role]] = [
            (f"{names['home']}, outfield", "home", "player"),
            (f"{names['away']}, outfield", "away", "player"),
            (f"{names['home']}, goalkeeper", "home", "goalkeeper"),
            (f"{names['away']}, goalkeeper", "away", "goalkeeper"),
            ("Referee or assistant", "official", "referee"),
        ]
        choices = [
            Command(str(key), label, partial(self.correct, edits.set_team_and_role(seen, team, role)))
            for key, (label, team, role) in enumerate(options, start=1)
        ]
        self.menu = Menu("Whose track is this?", choices)

    def _leave(self, substituted: bool) -> None:
        self.correct(edits.leave(self.roster, self.corrections, self._subject(), self.playhead.frame, substituted))

    def _mark_replay(self) -> None:
        if self.replay_start is None:
            self.replay_start = self.playhead.frame
            self.say("Go to the other end of the replay, and press r again.")
        else:
            start, self.replay_start = self.replay_start, None
            self.correct(edits.replay(start, self.playhead.frame))

    def _change(self, corrections: Corrections, report: str) -> None:
        def relink() -> None:
            subject = self.selected and self._subject()
            if Corrections.load(self.run.folder, self.run.kit_colours).steps != self.corrections.steps:
                raise Refusal(f"{FILE_NAME} was changed elsewhere, perhaps in another window. Quit and open it again.")
            roster, _ = self._link(corrections)
            corrections.save(self.run.folder)
            self.corrections, self.roster, self.is_applied, self.pairing = corrections, roster, False, None
            self._select(subject and roster.find(subject.source_track, subject.frame))
            self.say(report)

        self.do_slowly("Linking…", relink)

    def _link(self, corrections: Corrections) -> tuple[Roster, list[str]]:
        linked, warnings = self._findings.link(corrections)
        return Roster(self._findings.tracks, linked.rows, linked.links), warnings

    def _apply(self) -> None:
        self.run, self.is_applied = apply_corrections(self.run.folder), True
        self.say(f"The results in {self.run.folder} are up to date.")

    def _take_portraits(self) -> None:
        subject = self._subject()
        before, after = self.roster.neighbours(subject)
        paths = {"Before": before, "This": self.roster.path(subject), "After": after}
        self.portraits = {when: take_portrait(self.playhead.video, path) for when, path in paths.items() if path}


def _stops(run: Run, findings: Findings) -> np.ndarray:
    """The frames with tracks, and frames about as far apart in between, so that a replay can be marked anywhere."""
    tracked = np.unique(findings.tracks["frame"])
    stride = max(round(STOP_SPACING_S * run.frame_rate_hz), 1)
    others = np.arange(0, run.video.frame_count, stride)
    has_tracks_near = np.searchsorted(tracked, others + stride) > np.searchsorted(tracked, others - stride, "right")
    return np.union1d(tracked, others[~has_tracks_near])
