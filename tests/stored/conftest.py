import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def released(tmp_path):
    """The folder of the stored run, without its video."""
    with tarfile.open(Path(__file__).with_name("run_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "sample_tracking"
