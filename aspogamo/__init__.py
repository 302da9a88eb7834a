"""Continuous football tracking data from a broadcast video."""
