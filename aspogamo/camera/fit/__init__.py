"""Finding a camera with nothing to start from."""
