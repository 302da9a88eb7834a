"""People and the ball in one picture (ASPOGAMO section 4.2)."""
