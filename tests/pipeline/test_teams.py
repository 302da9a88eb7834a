"""Which kit is home, and who gets the teams' names."""

import aspogamo
from aspogamo.commands.console import summary


def test_names_wait_until_a_colour_says_whose_they_are(sample_video, sample_folder, sample_run):
    run = aspogamo.track(sample_video, sample_folder, home_name="Reds", away_name="Blues", workers=1)
    assert run.team_names == {"home": "Home", "away": "Away"}
    assert "Home play in sky blue and Away play in red." in summary(run)
    assert 'aspogamo teams FOLDER --home-colour "sky blue"' in summary(run)

    assert "green fits neither kit" in summary(aspogamo.set_teams(sample_folder, home_colour="green"))

    aspogamo.set_teams(sample_folder, home_colour="red")
    run = aspogamo.apply_corrections(sample_folder)
    assert "Reds play in red and Blues play in sky blue." in summary(run)
    assert (run.warnings, run.kit_colours) == (sample_run.warnings, sample_run.kit_colours)
    assert run.detections["team"].tolist() == sample_run.detections["team"].tolist()
