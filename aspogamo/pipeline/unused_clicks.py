"""Tell the user when the cameras that they set by hand played no part in a run."""

import numpy as np

from aspogamo.pipeline.calibration import Calibration


def click_warnings(given: Calibration | None, video_key: str, tracked_frames: np.ndarray) -> list[str]:
    if given is None or not given.rig.pins:
        return []
    if given.video_key != video_key:
        return ["The calibration was made on another video, so its clicks were not used, only where its cameras stand."]
    unused = np.setdiff1d(list(given.rig.pins), tracked_frames)
    if not len(unused):
        return []
    frames = ", ".join(map(str, unused))
    return [f"The clicks at frame {frames} were not used there: it is outside --start and --end, or not live play."]
