"""The calibration window and the track editor."""
