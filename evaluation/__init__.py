"""The renderer, the measurements and the benchmark. Run each from the checkout: python -m evaluation.NAME."""
