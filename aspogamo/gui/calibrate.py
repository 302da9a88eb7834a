"""`aspogamo calibrate`: the window with the pitch drawn over the frame, a diagram of landmarks and the colours."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import LIKELY_DISTANCE, learn_grass
from aspogamo.colour.light import in_even_light
from aspogamo.colour.mixture import colour_codes
from aspogamo.colour.outfits import PARTS
from aspogamo.drawing.legend import SELECTED_BGR, draw_tag
from aspogamo.drawing.pitch_lines import LINE_BGR, draw_pitch
from aspogamo.errors import InputError, NoPitchError
from aspogamo.football.pitch import Pitch
from aspogamo.gui import canvas as look
from aspogamo.gui.calibrator import OPENING_SHARES, VIEWPOINTS, Calibrator
from aspogamo.gui.canvas import Canvas, Point, Rect
from aspogamo.gui.diagram import Diagram
from aspogamo.gui.draft import GRASS, KIT_BRUSHES, LINES, Brush, Draft
from aspogamo.gui.losses import lost_in_run
from aspogamo.gui.widgets import Stage, draw_frame
from aspogamo.gui.window import Window, require_display
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.survey import survey
from aspogamo.run.folder import folder_for
from aspogamo.video.reader import Video

CAPTION = look.SIDE._replace(top=look.SIDE.bottom - 22, height=22)
PALETTE = Rect(look.SIDE.left, look.SIDE.bottom - 196, look.SIDE.width, 196)
TINT = 0.45  # of the pixels that a learned colour class takes in
PAINT_OPACITY = 0.6


def calibrate(
    videos: Sequence[Path],
    destination: Path,
    calibration: Path | None = None,
    pitch: Pitch | None = None,
    frames_to_check: Sequence[int] = (),
    on_progress: Callable[[float], None] = lambda _: None,
) -> bool:
    """Open the window on a saved calibration, or else on the survey's. Says whether `destination` was saved."""
    footage, given = Video(*videos), Calibration.load(calibration) if calibration else None
    if calibration and given and given.video_key != footage.content_key and calibration == destination:
        raise InputError(f"{destination} belongs to another video: give it with --calibration, and save to a new file")
    require_display()
    folders = [*([calibration.parent] if calibration else []), folder_for(footage.path)]
    frames_to_check = frames_to_check or lost_in_run(folders, footage.content_key)
    draft = first_draft(footage, given, pitch, on_progress)
    calibrator = Calibrator(in_even_light(footage, draft.light), draft, destination, frames_to_check)
    on_progress(1.0)
    Window(calibrator, partial(draw_calibrator, calibrator)).run()
    return calibrator.saved is not None


def first_draft(
    video: Video, given: Calibration | None, pitch: Pitch | None, on_progress: Callable[[float], None]
) -> Draft:
    """Where the survey finds no camera, the draft has at most the grass."""
    if given and given.video_key == video.content_key and pitch in (None, given.rig.pitch):
        return Draft.of(given)
    try:
        return Draft.of(survey(video, range(video.frame_count), given, pitch, on_progress))
    except NoPitchError:
        frames = sorted({int(share * video.frame_count) for share in OPENING_SHARES})
        grass = learn_grass([picture.bgr() for picture in video.pictures(frames)])
        return Draft(Rig(pitch or Pitch()), grass, is_size_known=pitch is not None)


def draw_calibrator(calibrator: Calibrator, canvas: Canvas) -> None:
    _draw_picture(canvas, calibrator, Stage.of(calibrator))
    _draw_diagram(canvas, calibrator)
    if not VIEWPOINTS[calibrator.viewpoint]:
        _draw_palette(canvas, calibrator)
    marks = [(frame, frame, look.WARNING) for frame in calibrator.frames_to_check]
    marks += [(frame, frame, look.GOOD) for frame in calibrator.draft.rig.pins]
    draw_frame(canvas, calibrator, _status(calibrator), marks)


def _status(calibrator: Calibrator) -> str:
    rig, camera = calibrator.draft.rig, calibrator.camera
    if calibrator.playhead.frame in rig.pins:
        fit = "Your fit"
    elif camera is None:
        fit = "Not fitted yet" if calibrator.awaits_fit else "No fit"
    else:
        fit = "Automatic fit" if rig.mount_of(camera) is not None else "A new camera: Enter keeps it"
    return f"{fit}, unsaved changes" if calibrator.is_unsaved else fit


def _draw_picture(canvas: Canvas, calibrator: Calibrator, stage: Stage) -> None:
    layer = stage.layer(calibrator.playhead.picture)
    if calibrator.shows_fit and calibrator.brush:
        _draw_paint(layer, calibrator, stage.scale)
    elif calibrator.shows_fit:
        if calibrator.camera:
            draw_pitch(layer, calibrator.camera, calibrator.draft.rig.pitch)
        for number, pair in enumerate(calibrator.pairs, start=1):
            _draw_point(layer, pair.pixel * stage.scale, str(number))
    if calibrator.clicked_px is not None:
        _draw_point(layer, calibrator.clicked_px * stage.scale, "?")
    if calibrator.brush and stage.rect.holds(canvas.cursor):
        centre = (stage.to_picture(canvas.cursor) * stage.scale).astype(int).tolist()
        cv2.circle(layer, centre, round(calibrator.brush.radius_px) + 1, look.INK, 1, cv2.LINE_AA)
    stage.show(canvas, layer)

    def drag(point: Point) -> None:
        calibrator.drag(stage.to_picture(point))

    def click(point: Point) -> None:
        calibrator.click_picture(stage.to_picture(point), stage.scale)

    canvas.on_click(stage.rect, click, drag, calibrator.release)


def _draw_paint(layer: np.ndarray, calibrator: Calibrator, scale: float) -> None:
    """The current brush's strokes, over a tint of all that counts as grass, or as line, when that is being painted."""
    draft, brush = calibrator.draft, calibrator.brush
    tinted = cv2.addWeighted(layer, 1 - TINT, np.full_like(layer, LINE_BGR), TINT, 0)
    if brush == GRASS and draft.grass:
        cv2.copyTo(tinted, draft.grass.mask(layer), layer)
    if brush == LINES and draft.lines:
        cv2.copyTo(tinted, (draft.lines.distance_table[colour_codes(layer)] < LIKELY_DISTANCE).view(np.uint8), layer)
    painted = layer.copy()
    for stroke in filter(None, (*draft.strokes, calibrator.wet_stroke)):
        if (stroke.brush, stroke.frame) == (brush, calibrator.playhead.frame):
            stroke.draw(painted, scale, SELECTED_BGR)
    cv2.addWeighted(painted, PAINT_OPACITY, layer, 1 - PAINT_OPACITY, 0, dst=layer)


def _draw_point(bgr: np.ndarray, point: np.ndarray, label: str) -> None:
    u, v = point.astype(int).tolist()
    cv2.circle(bgr, (u, v), 5, SELECTED_BGR, 1, cv2.LINE_AA)
    draw_tag(bgr, label, (u, v - 7), 11, SELECTED_BGR)


def _draw_diagram(canvas: Canvas, calibrator: Calibrator) -> None:
    pitch, camera = calibrator.draft.rig.pitch, calibrator.camera
    diagram = Diagram(pitch, VIEWPOINTS[calibrator.viewpoint])
    canvas.paste(diagram.rect, diagram.picture(camera.view_polygon(pitch) if camera else None))
    pointed = diagram.landmark_near(canvas.cursor) if diagram.rect.holds(canvas.cursor) else None
    for name, point in diagram.landmarks.items():
        radius, colour = (5, look.ACCENT) if name == pointed else (2, look.INK)
        cv2.circle(canvas.bgr, point.astype(int).tolist(), radius, colour, cv2.FILLED, cv2.LINE_AA)
    for number, pair in enumerate(calibrator.pairs, start=1):
        _draw_point(canvas.bgr, diagram.landmarks[pair.landmark], str(number))
    if calibrator.landmark:
        _draw_point(canvas.bgr, diagram.landmarks[calibrator.landmark], "?")
    caption = (
        pointed or f"{pitch.length_m:.0f} \N{MULTIPLICATION SIGN} {pitch.width_m:.0f} m, from {calibrator.viewpoint}"
    )
    canvas.text(CAPTION._replace(top=diagram.rect.bottom + 2), caption.capitalize(), look.FAINT_INK, align=0.5)
    canvas.on_click(diagram.rect, lambda point: calibrator.click_landmark(diagram.landmark_near(point)))


def _draw_palette(canvas: Canvas, calibrator: Calibrator) -> None:
    """A swatch for each brush, in the colour learned so far. A click takes the brush."""
    canvas.fill(PALETTE, look.PANEL)
    grid = Rect(PALETTE.left + 12, PALETTE.top + 10, PALETTE.width - 24, PALETTE.height - 20)

    def cell(column: int, row: int) -> Rect:
        return grid.cell(column * 6 + row, 4, 6, gap_px=6)

    for column, brush in ((0, GRASS), (2, LINES)):
        canvas.text(cell(column, 0), brush.subject.capitalize(), align=column / 2)
        _draw_swatch(canvas, calibrator, cell(column + 1, 0), brush)
    for index, brush in enumerate(KIT_BRUSHES):
        row, column = divmod(index, len(PARTS))
        if row == 0:
            canvas.text(cell(column + 1, 1), brush.part.capitalize(), look.FAINT_INK, align=0.5)
        if column == 0:
            canvas.text(cell(0, row + 2), brush.subject.capitalize())
        _draw_swatch(canvas, calibrator, cell(column + 1, row + 2), brush)


def _draw_swatch(canvas: Canvas, calibrator: Calibrator, rect: Rect, brush: Brush) -> None:
    colour = calibrator.draft.swatch(brush)
    if colour is None:
        canvas.text(rect, "not set", look.FAINT_INK, align=0.5)
    else:
        canvas.fill(rect, colour.round().tolist())
    canvas.outline(rect, look.RAISED)
    if brush == calibrator.brush:
        cv2.rectangle(canvas.bgr, rect, look.ACCENT, 3)
    canvas.on_click(rect, lambda _: calibrator.take(brush))
