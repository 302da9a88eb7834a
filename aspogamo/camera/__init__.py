"""Where the camera stands and where it looks (ASPOGAMO section 3)."""
