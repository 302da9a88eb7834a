"""Types only: the pitch, the teams, the match, and the people in a picture."""
