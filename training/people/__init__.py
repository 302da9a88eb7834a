"""Training pictures for the network that finds people."""
