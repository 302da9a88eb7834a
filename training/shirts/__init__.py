"""Drawn shirts, and the networks that learn to read them."""
