"""The default method: one model of both teams, smoothed in both directions, with every assignment revisited."""
