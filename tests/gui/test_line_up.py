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


def test_names_alone_will_do(tmp_path):
    assert read(tmp_path, "name\nNan\n=Pelé\n") == [Entry("Nan"), Entry("=Pelé")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("number,name\n1,A\n2.5,B\n", "line 3: number is 2.5"),
        ("number,name\n1,A\n2,\n", "line 3: name is empty"),
        ("number,surname\n1,A\n", "no column name"),
        ("number,name\n", "no players"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises((InputError, ValueError), match=cause):
        read(tmp_path, text)


def test_names_are_drawn_with_every_accent_that_the_font_has():
    assert drawable("Ødegaard Gündoğan Ștefan Дзюба") == "Ødegaard Gündoğan Ștefan Дзюба"
    assert drawable("Nguyễn Hải") == "Nguyên Hai"
