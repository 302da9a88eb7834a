"""Several cameras on the same play, joined into one account."""
