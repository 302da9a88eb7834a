"""The benchmark: `python -m evaluation.benchmark --help`."""
