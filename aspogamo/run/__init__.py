"""A run's folder and tables."""
