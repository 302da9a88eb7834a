"""The user's corrections, with no window."""
