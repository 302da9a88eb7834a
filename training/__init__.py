"""Whatever fits a shipped parameter. Run each from the checkout: python -m training.NAME."""
