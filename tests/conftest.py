"""One tracked run of the sample video, shared by every area's tests."""

import shutil
from pathlib import Path

import pytest

import aspogamo


@pytest.fixture(scope="session")
def sample_video():
    return Path(__file__).parent.parent / "sample_videos" / "sample.mp4"


@pytest.fixture(scope="session")
def sample_run(sample_video, tmp_path_factory):
    """Read it, but do not change its folder: `sample_folder` is for that."""
    folder = tmp_path_factory.mktemp("sample") / "sample_tracking"
    aspogamo.track(sample_video, folder, home_colour="red", workers=1)
    return aspogamo.Run(folder)


@pytest.fixture
def sample_folder(sample_run, tmp_path):
    """A copy of the run's folder, cache included."""
    return shutil.copytree(sample_run.folder, tmp_path / "sample_tracking")
