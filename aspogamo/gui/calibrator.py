"""The calibration window's state and actions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from aspogamo.camera.fit.by_hand import FEWEST_CLICKS_FREE, camera_from_clicks, find_camera
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import Camera
from aspogamo.errors import Refusal
from aspogamo.gui.draft import GRASS, KIT_BRUSHES, LINES, Brush, Draft, Pair, Stroke
from aspogamo.gui.playhead import Playhead
from aspogamo.gui.session import Command, Menu, Session
from aspogamo.pipeline.calibration import Calibration
from aspogamo.video.reader import Video

# Where in the video to look for a first view of the pitch. The start and the middle of a broadcast are studio time.
OPENING_SHARES = (0.25, 0.75, 0.4, 0.9, 0.1, 0.6)
VIEWPOINTS = {"the main camera's side": 0, "behind the left goal": 1, "behind the right goal": -1}  # quarter turns
HOW_TO_PAIR = "Click a point where lines meet, then the same point on the diagram."


class Calibrator(Session):
    def __init__(self, video: Video, draft: Draft, destination: Path, frames_to_check: Sequence[int] = ()) -> None:
        super().__init__(video.path.name, Playhead(video, np.arange(video.frame_count)))
        self.destination, self.frames_to_check = destination, frames_to_check
        self.drafts = [draft]  # the last is current
        self.saved: Draft | None = None
        self.brush: Brush | None = None  # None while pairing points
        self.wet_stroke: Stroke | None = None
        self.landmark: str | None = None  # waits for its point in the picture
        self.viewpoint = next(iter(VIEWPOINTS))
        self.shows_fit = True
        self._clicked: tuple[int, np.ndarray] | None = None  # frame and point, which waits for its landmark
        self._automatic: dict[int, Camera | None] = {}  # by frame, for the current draft
        self.do_slowly("Fitting the pitch…", self._open)

    @property
    def draft(self) -> Draft:
        return self.drafts[-1]

    @property
    def is_unsaved(self) -> bool:
        return self.draft is not (self.saved or self.drafts[0])

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return self.draft.pairs.get(self.playhead.frame, ())

    @property
    def clicked_px(self) -> np.ndarray | None:
        return self._clicked[1] if self._clicked and self._clicked[0] == self.playhead.frame else None

    @property
    def camera(self) -> Camera | None:
        """This frame's: the user's if there is one, else the automatic fit once it has been found."""
        frame = self.playhead.frame
        return self.draft.rig.pins.get(frame) or self._automatic.get(frame)

    @property
    def awaits_fit(self) -> bool:
        frame = self.playhead.frame
        return not (self.pairs or frame in self._automatic or frame in self.draft.rig.pins)

    def commands(self) -> list[Command]:
        return [
            Command("p", "Pair points", partial(self.take, None), self.brush is None),
            Command("g", "Paint grass", partial(self.take, GRASS), self.brush == GRASS),
            Command("l", "Paint lines", partial(self.take, LINES), self.brush == LINES),
            Command("k", "Paint next kit part", self._take_next_kit_brush, self.brush in KIT_BRUSHES),
            Command("t", "Turn the diagram", self._turn_diagram, VIEWPOINTS[self.viewpoint] != 0),
            Command("h", "Hide the drawing", self._toggle_fit, not self.shows_fit),
            Command("n", "Next marked frame", self._next_marked_frame),
            Command("Enter", "Keep this fit", self.keep_fit),
            Command("x", "Clear this frame", self.clear_frame),
            Command("Esc", "Cancel", self.cancel),
            Command("u", "Undo", self.undo),
            Command("s", "Save", self.save),
            Command("q", "Quit", self.quit),
        ]

    def take(self, brush: Brush | None) -> None:
        self.cancel()
        self.brush = brush
        if brush:
            self.viewpoint = next(iter(VIEWPOINTS))  # turned, the diagram covers the colours
        self.say(f"Drag over the {brush.label}, in sun and in shade." if brush else HOW_TO_PAIR)

    def click_picture(self, pixel: np.ndarray, scale: float) -> None:
        """`scale` is the screen's pixels to one of the picture's."""
        self.playhead.is_playing = False
        if self.brush:
            self.wet_stroke = Stroke(self.brush, self.playhead.frame, pixel[None], self.brush.radius_px / scale)
        else:
            self._clicked = self.playhead.frame, pixel
            self.say("Now click that point on the diagram.")
            self._pair_up()

    def click_landmark(self, landmark: str) -> None:
        self.brush, self.landmark = None, landmark
        self.say(f"Now click the {landmark} in the picture.")
        self._pair_up()

    def drag(self, pixel: np.ndarray) -> None:
        if self.wet_stroke:
            self.wet_stroke = self.wet_stroke._replace(path_px=np.vstack([self.wet_stroke.path_px, pixel]))

    def release(self) -> None:
        stroke, self.wet_stroke = self.wet_stroke, None
        if stroke:
            self.do_slowly("Learning the colours…", partial(self._learn, stroke))

    def keep_fit(self) -> None:
        if self.camera is None:
            raise Refusal("This frame has no fit to keep.")
        self._push(self.draft.with_pin(self.playhead.frame, self.camera, self.draft.rig.pitch))
        self.say("Kept: this fit serves the whole shot.")

    def clear_frame(self) -> None:
        if not (self.pairs or self.playhead.frame in self.draft.rig.pins):
            raise Refusal("Nothing has been set on this frame.")
        self._push(self.draft.with_pairs(self.playhead.frame, (), self.drafts[0]))
        self.say("Cleared this frame's points and camera.")

    def undo(self) -> None:
        if self.landmark or self.clicked_px is not None:
            self.cancel()
        elif len(self.drafts) > 1:
            self.drafts.pop()
            self._automatic = {}
            self.say("Undone.")
        else:
            raise Refusal("There is nothing to undo.")

    def save(self) -> None:
        draft, video = self.draft, self.playhead.video
        if draft.grass is None or not draft.rig.mounts:
            raise Refusal("Nothing can be tracked without a camera: pair points until the pitch is drawn, then save.")
        if unused := [frame for frame, pairs in draft.pairs.items() if pairs and frame not in draft.rig.pins]:
            self.playhead.seek(unused[0])
            raise Refusal("Not saved: these pairs set no camera, and would go unused. Add to them, or clear with x.")
        calibration = Calibration(video.size_px, draft.rig, draft.grass, draft.kits, light=draft.light)
        replace(calibration, lines=draft.lines, video_key=video.content_key).save(self.destination)
        self.saved = draft
        self.say(f"Saved {self.destination}.")

    def quit(self) -> None:
        def save_and_end() -> None:
            self.save()
            self.end()

        if self.is_unsaved:
            choices = [Command("s", "Save and quit", save_and_end), Command("d", "Discard them and quit", self.end)]
            self.menu = Menu("There are unsaved changes.", choices)
        else:
            self.end()

    def cancel(self) -> None:
        self._clicked = self.landmark = self.wet_stroke = None
        self.say(HOW_TO_PAIR if self.brush is None else self.message)

    def settle(self) -> None:
        if self.awaits_fit:
            self.slow_work = self._fit_automatically

    def _open(self) -> None:
        """On the first frame to check; else on one that the user set, or that the survey's cameras fit."""
        if marked := [*self.frames_to_check, *self.draft.rig.pins]:
            self.playhead.seek(marked[0])
        else:
            for share in OPENING_SHARES if self.draft.rig.mounts else OPENING_SHARES[:1]:
                self.playhead.seek(share * self.playhead.video.frame_count)
                self._fit_automatically()
                if self.camera:
                    break
        if self.draft.grass is None:
            self.take(GRASS)
            self.warn("No grass was found. Drag over some, then press p and pair points.")
        elif self.frames_to_check:
            self.warn(f"The camera was lost here; n goes to the next such place. {HOW_TO_PAIR}")
        elif not self.draft.rig.mounts:
            self.warn(f"No camera was found. {HOW_TO_PAIR} Four pairs set it.")
        elif self.camera is None:
            self.warn(f"The camera was not found in this frame. Go to another, or set it. {HOW_TO_PAIR}")
        else:
            self.say("Check that the drawn lines lie on the painted ones. If not, pair points with the diagram.")

    def _fit_automatically(self) -> None:
        draft, picture = self.draft, self.playhead.picture
        camera = find_camera(picture, draft.grass, draft.rig, draft.lines) if draft.grass else None
        self._automatic[picture.frame] = camera

    def _pair_up(self) -> None:
        """A landmark that is paired again moves."""
        if self.landmark and self.clicked_px is not None:
            kept = (pair for pair in self.pairs if pair.landmark != self.landmark)
            pairs = (*kept, Pair(self.clicked_px, self.landmark))
            self.cancel()
            self.do_slowly("Fitting the pitch…", partial(self._fit_pairs, pairs))

    def _fit_pairs(self, pairs: tuple[Pair, ...]) -> None:
        if self.draft.grass is None:
            raise Refusal("Paint some grass first: the lines are looked for on it.")
        draft = self.draft.with_pairs(self.playhead.frame, pairs, self.drafts[0])
        picture, first = self.playhead.picture, self.drafts[0]
        view = LineImage.of(picture, self.draft.grass, lines=draft.lines)
        pixels, landmarks = np.array([pair.pixel for pair in pairs]), [pair.landmark for pair in pairs]
        fit = camera_from_clicks(view, draft.rig, pixels, landmarks, first.is_size_known or bool(draft.rig.mounts))
        self._push(draft.with_pin(picture.frame, fit.camera.scaled_to(picture.size_px), fit.pitch) if fit else draft)
        if fit and fit.wrong is not None:
            self.warn(f"Pair {fit.wrong + 1}, the {landmarks[fit.wrong]}, is wrong and was left out. Pair it again.")
        elif fit and not fit.is_on_lines:
            self.warn(f"Fitted to {len(pairs)} pairs, but few lines were found there. Check them, or add a pair.")
        elif fit:
            self.say(f"Fitted to {len(pairs)} pairs. If the lines lie right, save; if not, add a pair.")
        elif len(pairs) < FEWEST_CLICKS_FREE:
            self.say(f"Paired {len(pairs)}. Add another, far from the rest.")
        else:
            self.warn("No camera fits these pairs. Undo a wrong one, or add one that is not in a row with the rest.")

    def _learn(self, stroke: Stroke) -> None:
        self.playhead.seek(stroke.frame)
        self._push(self.draft.with_stroke(stroke, self.playhead.picture, self.drafts[0]))
        if stroke.brush in KIT_BRUSHES and self.draft.kits is None:
            self.warn("Paint both teams: one kit alone is not saved.")
        elif stroke.brush in KIT_BRUSHES and self.draft.kits and self.draft.kits.alike:
            self.warn("The two kits look alike. Paint the parts in which they differ.")
        else:
            self.say(f"Learned the {stroke.brush.label}.")

    def _push(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self._automatic = {}

    def _take_next_kit_brush(self) -> None:
        index = KIT_BRUSHES.index(self.brush) + 1 if self.brush in KIT_BRUSHES else 0
        self.take(KIT_BRUSHES[index % len(KIT_BRUSHES)])

    def _toggle_fit(self) -> None:
        self.shows_fit = not self.shows_fit

    def _turn_diagram(self) -> None:
        names = list(VIEWPOINTS)
        self.brush, self.viewpoint = None, names[(names.index(self.viewpoint) + 1) % len(names)]
        self.say(f"The diagram is seen from {self.viewpoint}.")

    def _next_marked_frame(self) -> None:
        marked = sorted({*self.frames_to_check, *self.draft.rig.pins})
        if not marked:
            raise Refusal("No frame is marked: none was set by hand, or reported lost.")
        self.playhead.seek(next((frame for frame in marked if frame > self.playhead.frame), marked[0]))
