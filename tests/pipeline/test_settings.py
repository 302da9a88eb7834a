import re

import pytest

from aspogamo.errors import InputError
from aspogamo.settings import CONFIGS, Settings, load_settings


def test_flag_beats_file_beats_default(tmp_path):
    config = tmp_path / "club.toml"
    config.write_text('home_name = "Málaga"\naway_name = "Cádiz"\n', encoding="utf-8-sig")
    settings = load_settings(config, away_name="Betis", rate_hz=None)
    assert (settings.home_name, settings.away_name, settings.method) == ("Málaga", "Betis", "best")


def test_presets_are_found_by_name():
    assert load_settings().replays
    assert not load_settings("scouting").replays
    assert load_settings("quick").analysis_rate_hz < load_settings().analysis_rate_hz


def test_the_defaults_file_shows_every_setting_with_a_value_that_works(tmp_path):
    everything = re.sub(r"^# (\w+ = )", r"\1", (CONFIGS / "default.toml").read_text(), flags=re.MULTILINE)
    (tmp_path / "all.toml").write_text(everything)
    assert None not in load_settings(tmp_path / "all.toml").model_dump().values()
    assert set(re.findall(r"^(\w+) = ", everything, re.MULTILINE)) == set(Settings.model_fields)


@pytest.mark.parametrize(("text", "seconds"), [("90", 90), ("1:30.5", 90.5), ("63:10", 3790), ("1:02:15", 3735)])
def test_times(text, seconds):
    assert load_settings(start=text).start == seconds


def test_settings_survive_being_stored():
    settings = load_settings(pitch="100 X 64", sendings_off=["Away, 63:10", "home,2,5"], kick_offs=["0", "50:00"])
    assert settings.pitch == (100, 64)
    assert settings.sendings_off == (("away", None, 3790), ("home", 2, 5))
    assert Settings.model_validate_json(settings.model_dump_json()) == settings


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rate_hz": "0"}, "rate_hz"),
        ({"rate_hz": "nan"}, "rate_hz"),
        ({"start": "1:75"}, "MM:SS"),
        ({"start": 9, "end": 3}, "end must come after start"),
        ({"kick_offs": [50, 3]}, "kick-off"),
        ({"pitch": "68x105"}, "90 to 120 m long"),
        ({"pitch": "big"}, "105x68"),
        ({"sendings_off": ["visitors,3"]}, "'home' or 'away'"),
        ({"method": "magic"}, "'best' or 'paper'"),
        ({"wokers": 2}, "did you mean workers"),
        ({"config": "no such file"}, "scouting"),
    ],
)
def test_a_bad_setting_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        load_settings(**options)
