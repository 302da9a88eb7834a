"""Results are worked out and written a window at a time, and nothing in them shows it."""

import pickle

import pandas as pd
import pytest

import aspogamo
from aspogamo.commands.console import summary
from aspogamo.pipeline.results import result_files
from aspogamo.review.corrections import Correction, Corrections, Leaving

SUBSTITUTION = Correction("", leaving=Leaving("home", 1, 100, True))


@pytest.fixture
def small_windows(monkeypatch):
    def shrink():
        monkeypatch.setattr("aspogamo.pipeline.finishing.WINDOW_FRAMES", 43)
        monkeypatch.setattr("interpolation.output.BATCH_TIMES", 50)
        monkeypatch.setattr("aspogamo.scratch.IN_MEMORY_BYTES", 1)

    return shrink


def test_the_files_do_not_depend_on_the_size_of_a_window(sample_folder, small_windows):
    def results():
        run = aspogamo.apply_corrections(sample_folder)
        return summary(run), {name: (sample_folder / name).read_bytes() for name in result_files()}

    Corrections((SUBSTITUTION,)).save(sample_folder)
    words, files = results()
    small_windows()
    new_words, new_files = results()
    assert [name for name in files if files[name] != new_files[name]] == []
    assert new_words == words


def test_a_returned_run_keeps_its_tables_when_the_folder_is_written_again(sample_folder, small_windows):
    small_windows()
    before = aspogamo.apply_corrections(sample_folder)
    written = aspogamo.Run(sample_folder).tracking
    Corrections((SUBSTITUTION,)).save(sample_folder)
    assert len(aspogamo.apply_corrections(sample_folder).players) == len(before.players) + 1
    copied = pickle.loads(pickle.dumps(before._tables["tracking"]))
    for table in (before.tracking, copied):
        pd.testing.assert_frame_equal(table, written, check_dtype=False, check_categorical=False, atol=0.006)
