"""Colour classes as Gaussian mixtures behind look-up tables (ASPOGAMO section 4.1)."""
