"""Keeping a camera from picture to picture."""
