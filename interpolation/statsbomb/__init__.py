"""StatsBomb 360: freeze frames of the players in view at events."""
