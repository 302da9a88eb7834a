"""The back end: continuous paths for all players from partial sightings (Penn et al. 2023)."""
