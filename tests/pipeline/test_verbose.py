import pytest

from aspogamo.cli import commands, main


@pytest.mark.parametrize("command", commands.commands)
def test_every_command_takes_verbose(command, capsys):
    assert main([command, "--help"]) == 0
    assert "--verbose" in capsys.readouterr().out


def test_stages_and_cache_hits_are_logged_only_when_asked_for(sample_video, sample_folder, capsys):
    arguments = ["track", str(sample_video), "-o", str(sample_folder), "--home-colour", "red", "--workers", "1"]
    assert main([*arguments, "--verbose"]) == 0
    log = capsys.readouterr().err
    for line in ("The survey is in the cache", "2 of 2 chunks are in the cache", "Pixel pass: took", "tracking.csv"):
        assert line in log
    assert main(arguments) == 0
    assert "Pixel pass" not in capsys.readouterr().err
