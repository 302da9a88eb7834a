"""What to tell the user when no camera is found: what was seen, and what would help."""

from collections.abc import Sequence

from aspogamo.camera.line_image import PLAYERS_OF_A_MAIN_VIEW, LineImage

BY_HAND = "`aspogamo calibrate` sets the camera from four clicks"


def why_no_grass(looked_at: int) -> str:
    return (
        f"shows no football pitch: none of {looked_at} pictures is largely green. "
        "If it is one, on snow or bare earth, paint the grass in `aspogamo calibrate`"
    )


def why_no_camera(views: Sequence[LineImage], looked_at: int) -> str:
    """`views` are those of the pictures that show grass."""
    playing = [view for view in views if view.shows_play]
    lined = sum(view.could_be_fitted for view in playing)
    if not views:
        seen, advice = "shows little grass in", "Give the part with the match as --start and --end"
    elif 2 * len(playing) < len(views):
        seen = f"shows close views, or fewer than {PLAYERS_OF_A_MAIN_VIEW} people, in {len(views) - len(playing)} of"
        advice = f"Tracking needs a wide view from a raised camera. If this has one, {BY_HAND}"
    elif 2 * lined < len(playing):
        seen = f"shows players but hardly a line brighter than the grass in {len(playing) - lined} of"
        advice = BY_HAND
    else:
        seen = f"shows players and lines, but no camera makes those an eleven-a-side football pitch, in {lined} of"
        advice = f"If it is one, give its size with --pitch, or else {BY_HAND}"
    return f"has no view that could be matched to a pitch: it {seen} the {looked_at} pictures looked at. {advice}"
