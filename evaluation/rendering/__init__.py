"""Football video with known truth, for tests, benchmarks and the sample. Not part of the wheel."""
