"""The people in one picture (ASPOGAMO section 4.2)."""
