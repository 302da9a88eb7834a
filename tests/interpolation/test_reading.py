"""observations.csv as people and spreadsheets save it."""

import numpy as np
import pytest

from interpolation import InputError, SendingOff, interpolate_file
from interpolation.inputs import read_observations, read_views

HEADER = "period,time_s,team,role,x,y\n"
CLEAN = HEADER + "1,1200.5,home,player,-12.25,3.5\n1,1200.5,away,goalkeeper,48,-1.125\n1,1201,ball,ball,0.5,2\n"
EXPECTED = [
    [1, 1200.5, "home", "player", -12.25, 3.5],
    [1, 1200.5, "away", "goalkeeper", 48, -1.125],
    [1, 1201, "ball", "ball", 0.5, 2],
]
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CONTINENTAL,
    "thousands marks": CONTINENTAL.replace("1200", "1.200").replace("1201", "1.201"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "capitals and spaces": CLEAN.upper().replace(",", " , ").replace("TIME_S", "Time s"),
    "title and empty rows": 'Derby "notes, first half\n\n' + CLEAN.replace("\n", "\n,,,,,\n\n"),
    "trailing separators": CLEAN.replace("5\n", "5,,\n"),
    "two files joined": CLEAN.replace("1,1201", HEADER + "1,1201"),
    "short forms": CLEAN.replace("goalkeeper", "GK").replace("player", "").replace("ball,ball", "ball,"),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "no ball in a frame": CLEAN + "1,1202,ball,ball,NA,NA\n",
}


@pytest.fixture
def file(tmp_path):
    def write(text, name="observations.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_reads_the_same(file, form):
    assert read_observations(file(SAVED_AS[form])).to_numpy().tolist() == EXPECTED


def test_random_numbers_survive_either_decimal_mark(file):
    values = np.random.default_rng(0).uniform(-30, 30, (200, 2)).round(3)
    text = HEADER + "".join(f"1,0,home,player,{x},{y}\n" for x, y in values)
    for form in (text, text.replace(",", ";").replace(".", ",")):
        assert np.array_equal(read_observations(file(form))[["x", "y"]], values)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,3,home,player,abc,2", "x is 'abc'; expected a number"),
        ("1,12:30,home,player,1,2", "time_s is '12:30'"),
        ("1,,home,player,1,2", "time_s is empty"),
        ("1,3,home,player,1,", "y is empty"),
        ("1,3,home,player,inf,2", "x is 'inf'"),
        ("1.5,3,home,player,1,2", "period is 1.5"),
        ("1,3,Rovers,player,1,2", "team is 'Rovers'"),
        ("1,3,home,coach,1,2", "role is 'coach'"),
        ("1,3,home,player,255,2", "x is 255; positions are metres"),
        ("1,3,home,player,1,5,2", "more cells than the header"),
        ("1,120050,home,player,1,2", "time_s is 120050"),
    ],
)
def test_a_bad_row_is_named_by_its_line(file, row, message):
    with pytest.raises(InputError, match=f"observations.csv, line 7: {message}"):
        read_observations(file(f"Title\n{CLEAN}\n{row}\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column period"),
        (CLEAN.replace("time_s", "when"), "no column time_s;"),
        (CLEAN.replace("x,y", "x,y,x"), "two columns named x"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (HEADER, "no player"),
        ("period;time_s;team;role;x;y\n1;1,250;home;player;1;2\n", "line 2: time_s is '1,250'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(file, content, message):
    with pytest.raises(InputError, match=message):
        interpolate_file(file(content))


def test_a_missing_file_and_a_view_with_two_corners(file, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        interpolate_file(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"line 2: .* three corners"):
        read_views(file("period,time_s,x,y\n1,0,0,0\n1,0,5,5\n"))


def test_sendings_off_are_parsed_and_checked_against_the_clock(file):
    assert SendingOff.parse("Away, 2, 61.5, 7") == SendingOff("away", 2, 61.5, "7")
    for text in ("away,61", "rovers,1,5", "home,first,5"):
        with pytest.raises(InputError, match="team,period,seconds"):
            SendingOff.parse(text)
    with pytest.raises(InputError, match="comes after"):
        interpolate_file(file(CLEAN), sendings_off=[SendingOff("home", 1, 3900)])


def test_whole_numbers_are_one_identity_however_they_are_written(file):
    cells = ["1,7", "1.0,7.0", "1.5,Nan", "NA,NA"]
    table = read_observations(file(HEADER[:-1] + ",track,player\n" + "".join(f"1,0,home,,9,9,{c}\n" for c in cells)))
    assert table[["track", "player"]].fillna("").to_numpy().tolist() == [["1", "7"]] * 2 + [["1.5", "Nan"], ["", ""]]


def test_accents_and_minus_signs_do_not_split_an_identity(file):
    table = read_observations(file(HEADER[:-1] + ",track,player\n1,0,home,,9,9,\N{MINUS SIGN}1,Mu\u0308ller\n"))
    assert table[["track", "player"]].to_numpy().tolist() == [["-1", "Müller"]]


def test_lines_are_counted_through_a_name_of_two_lines(file):
    with pytest.raises(InputError, match="line 4: x is 'abc'"):
        read_observations(file(HEADER[:-1] + ',player\n1,0,home,,1,2,"A\nB"\n1,0,home,,abc,2,C\n'))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([f"{n // 2},{n % 2 * 14000},home,,9,9,A" for n in range(198)], "385.0 hours; the limit is 6"),
        (["1,0,home,,9,9,A", "1,14000,home,,9,9,A"], "1,400,000 frames, and the limit is 1,000,000"),
        (["1,0,home,,9,9,A"] * 201, "line 202: .* 200 rows at one time"),
        ([f"1,{n},home,,9,9,P{n}" for n in range(501)], "line 502: .* 500 names"),
        (["1,0,home,,9,9," + "A" * 201], "line 2: .* 200 characters"),
    ],
)
def test_input_past_a_limit_is_refused(file, rows, message):
    with pytest.raises(InputError, match=message):
        interpolate_file(file(HEADER[:-1] + ",player\n" + "\n".join(rows)), rate_hz=100)
