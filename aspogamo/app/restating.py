"""Writing a run again with its corrections."""

from pathlib import Path

from aspogamo.app.linked import findings_stamp, held_findings
from aspogamo.pipeline.finishing import finish
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.run.folder import Folder


def update(folder: Path) -> None:
    """As `apply_corrections`."""
    with Folder.locked(folder) as locked:
        adopt_typed_names(locked)
        finish(locked, held_findings(folder, findings_stamp(folder)))
