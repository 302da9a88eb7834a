import errno

import numpy as np
import pandas as pd
import pytest

from aspogamo.errors import InputError
from aspogamo.files import read_document, whole_file, write_document
from aspogamo.run.folder import Folder
from aspogamo.run.tables import players_text, read_table, write_table


def test_a_full_disk_leaves_the_old_file_and_no_scrap(tmp_path):
    path = tmp_path / "tracking.csv"
    path.write_text("old")
    with pytest.raises(InputError, match=r"tracking\.csv: No space left"), whole_file(path) as partial:
        partial.write_text("half of the n")
        raise OSError(errno.ENOSPC, "")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_only_our_own_untouched_files_are_replaced(tmp_path):
    (tmp_path / "foreign.csv").write_text("theirs")
    with Folder.locked(tmp_path) as folder:
        for name in ("ours.csv", "edited.csv"):
            folder.write_text(name, "first")
        (tmp_path / "edited.csv").write_text("theirs")
        folder.write_text("ours.csv", "second")
        for name in ("foreign.csv", "edited.csv"):
            with pytest.raises(InputError, match=name):
                folder.write_text(name, "second")
    contents = {path.stem: path.read_text() for path in tmp_path.glob("*.csv")}
    assert contents == {"ours": "second", "edited": "theirs", "foreign": "theirs"}


def test_a_folder_has_one_writer_at_a_time(tmp_path):
    with Folder.locked(tmp_path), pytest.raises(InputError, match="Another aspogamo"), Folder.locked(tmp_path):
        pass
    with Folder.locked(tmp_path) as folder:
        folder.write_text("free.txt", "again")
    assert (tmp_path / "free.txt").read_text() == "again"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an aspogamo run file"),
        ("[1]", "not an aspogamo run file"),
        ('{"format": "aspogamo calibration", "version": 1}', "not an aspogamo run file"),
        ('{"format": "aspogamo run", "version": 2, "name": "x"}', "format 2"),
        ('{"format": "aspogamo run", "version": 1}', "damaged.*name"),
    ],
)
def test_documents_check_their_kind_and_version(tmp_path, text, cause):
    path = tmp_path / "run.json"
    write_document(path, "run", 1, {"name": "Köln"})
    assert read_document(path, "run", 1, lambda content: content["name"]) == "Köln"
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_document(path, "run", 1, lambda content: content["name"])


def test_tables_are_plain_csv_and_read_back(tmp_path):
    table = pd.DataFrame(
        {"frame": [0, 1], "team": pd.Categorical(["home", "ball"]), "x": np.float32([1.23456, np.nan])}
    )
    write_table(table, tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == "frame,team,x\n0,home,1.23\n1,ball,\n"
    expected = table.assign(x=[1.23, np.nan])
    pd.testing.assert_frame_equal(read_table(tmp_path / "table.csv"), expected, check_categorical=False)


@pytest.mark.parametrize("kind", ["category", "str"])
def test_any_name_is_guarded_and_reads_back_as_itself(tmp_path, kind):
    names = ["Müller, Thomas", 'the "Wall"', "two\nlines", "=SUM(A1)", "'=SUM(A1)", "'t Hart", "@a", "-1", "007", "NA"]
    write_table(pd.DataFrame({"player": pd.Series(names, dtype=kind), "x": -1.0}), tmp_path / "table.csv")
    written = pd.read_csv(tmp_path / "table.csv", keep_default_na=False)
    assert list(written.player) == [*names[:3], "'=SUM(A1)", "''=SUM(A1)", "'t Hart", "'@a", "'-1", "007", "NA"]
    assert list(read_table(tmp_path / "table.csv").player) == names


def test_names_stay_text_in_a_spreadsheet():
    players = pd.DataFrame({"player": ["home_1", "home_2"], "name": ["=1+1", "Silva, D."]})
    assert players_text(players).splitlines() == ["player,name", "home_1,'=1+1", 'home_2,"Silva, D."']
