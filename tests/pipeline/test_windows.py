"""Results are worked out and written a window at a time, and nothing in them shows it."""

import pickle

import pandas as pd
import pytest

import aspogamo
from aspogamo.app.review import Review
from aspogamo.commands.console import summary
from aspogamo.pipeline.results import result_files
from aspogamo.report.contents import contents_of
from aspogamo.review.corrections import Correction, Corrections, Leaving
from aspogamo.run.tables import COLUMNS
from interpolation.windows import joined

SUBSTITUTION = Correction("", leaving=Leaving("home", 1, 100, True))


@pytest.fixture
def small_windows(monkeypatch):
    def shrink():
        monkeypatch.setattr("aspogamo.pipeline.seen.WINDOW_FRAMES", 43)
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


def test_a_long_file_is_read_in_windows_of_whole_frames(sample_run, monkeypatch):
    monkeypatch.setattr("aspogamo.run.run.LONG_TABLE_BYTES", 0)
    monkeypatch.setattr("aspogamo.run.tables.WINDOW_ROWS", 100)
    monkeypatch.setattr("aspogamo.run.tables.BLOCK_BYTES", 30_000)
    run = aspogamo.Run(sample_run.folder)
    for name in COLUMNS:
        pd.testing.assert_frame_equal(joined(run.windows(name)), sample_run.table(name))
    frames = [set(window["frame"]) for window in run.windows("tracking")]
    assert len(frames) > 5
    assert sum(map(len, frames)) == len(run.times)
    assert contents_of(run) == contents_of(sample_run)


def test_a_long_file_that_was_cut_short_is_refused(sample_folder, monkeypatch):
    monkeypatch.setattr("aspogamo.run.run.LONG_TABLE_BYTES", 0)
    path = sample_folder / "tracking.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:1000]))
    with pytest.raises(aspogamo.InputError, match="changed or cut short"):
        next(iter(aspogamo.Run(sample_folder).windows("tracking")))


def test_the_app_finds_a_long_run_linked(sample_folder, monkeypatch):
    monkeypatch.setattr("aspogamo.pipeline.finishing.SLOW_LINKING_ROWS", 0)
    Corrections((SUBSTITUTION,)).save(sample_folder)
    assert not Review(sample_folder).is_linked
    run = aspogamo.set_teams(sample_folder, home_name="Rovers")
    assert Review(sample_folder).current().match.substitutions == run.match.substitutions != ()
