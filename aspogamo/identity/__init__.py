"""Who each track is: tracklets, roles, shirt numbers and looks."""
