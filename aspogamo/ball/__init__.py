"""The ball: its candidates in each picture, its path, and its flight."""
