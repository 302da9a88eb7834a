"""The game in a run's paths: play and possession, events, running, and the teams' shapes."""
