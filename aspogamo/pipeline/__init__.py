"""The three passes, their cache and their scheduling."""

import atexit
import gc

# The work is spread over processes, so the numerical libraries' own threads would only get in its way.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
SURVEY_MODULE = "aspogamo.pipeline.survey"
FULL_COLLECTION_EVERY = 100  # of the middle generation's; Python's own figure is 10


def collect_garbage_seldom() -> None:
    """For a process of our own. Its libraries hold so many objects that each full search for garbage takes 0.1 s."""
    gc.set_threshold(*gc.get_threshold()[:2], FULL_COLLECTION_EVERY)
    atexit.register(gc.freeze)  # or there are several more on the way out
