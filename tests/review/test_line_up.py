import pytest

from aspogamo.drawing.glyphs import drawable
from aspogamo.errors import InputError
from aspogamo.review.line_up import Entry, read_line_up

TEAM_NAMES = {"home": "Łódź", "away": "Rovers"}


def read(tmp_path, text):
    path = tmp_path / "line_up.csv"
    path.write_text(text, encoding="utf-8")
    return read_line_up(path, TEAM_NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "team,number,name\nhome,10,Luka Modrić\naway,,N'Golo Kanté\n",
        "\ufeffFinal;;\n\nName;Shirt Number;Team\r\nLuka  Modric\u0301;10,0;ŁÓDŹ\r\n;;\r\nN'Golo Kanté;; rovers\r\n",
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == [Entry("Luka Modrić", 10, "home"), Entry("N'Golo Kanté", None, "away")]


@pytest.mark.parametrize("heading", ["#", "Nr", "Nr.", "No.", "N°", "Squad number", "Shirt No", "Jersey #", "Número"])
def test_numbers_are_read_under_any_usual_heading(tmp_path, heading):
    assert read(tmp_path, f"{heading},Name,Age\n9,A,31\n,B,20\n") == [Entry("A", 9), Entry("B")]


def test_other_counts_are_not_taken_for_the_number(tmp_path):
    assert read(tmp_path, "#,name,shirt number\n1,A,9\n2,B,9\n") == [Entry("A", 9), Entry("B", 9)]
    assert read(tmp_path, "name,age,position\nA,31,GK\n") == [Entry("A")]


def test_another_encoding_is_refused_by_name(tmp_path):
    (path := tmp_path / "line_up.csv").write_text("name\nMüller\n", encoding="cp1252")
    with pytest.raises(InputError, match=r"line_up\.csv is not UTF-8"):
        read_line_up(path, TEAM_NAMES)


def test_names_alone_will_do(tmp_path):
    assert read(tmp_path, "name\nNan\n=Pelé\n") == [Entry("Nan"), Entry("=Pelé")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("number,name\n1,A\n2.5,B\n", "line 3: number is 2.5"),
        ("number,name\n1,A\n2,\n", "line 3: name is empty"),
        ("number,surname\n1,A\n", "no column name"),
        ("number,name\n", "no players"),
        ("colour,size\nred,4\n", "no column name"),
        ("maglia,name\n1,A\n7,B\n", "maglia may hold the shirt numbers"),
        (",name\n1,A\n7,B\n", "column_1 may hold the shirt numbers"),
        ("#,no,name\n1,1,A\n2,7,B\n", "line 3: no is 7; column # differs"),
        ("team,nr,name\nhome,7,A\naway,7,B\nŁódź,7,C\n", "line 4: nr is 7; that number is given twice"),
        ("number,name\n7,A\n7,B\n7,C\n", "line 4: number is 7; that number is given twice"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"line_up\.csv.*{cause}"):
        read(tmp_path, text)


def test_names_are_drawn_with_every_accent_that_the_font_has():
    assert drawable("Ødegaard Gündoğan Ștefan Дзюба") == "Ødegaard Gündoğan Ștefan Дзюба"
    assert drawable("Nguyễn Hải") == "Nguyên Hai"
