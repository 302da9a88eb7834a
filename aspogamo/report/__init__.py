"""The page on which an analyst checks a run."""
