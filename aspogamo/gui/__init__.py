"""The calibration window."""
