"""The three passes, their cache and their scheduling."""
