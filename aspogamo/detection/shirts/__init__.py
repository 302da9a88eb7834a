"""Reading the numbers on shirts."""
