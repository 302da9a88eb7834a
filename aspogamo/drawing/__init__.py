"""Results drawn on pictures and filled into templates."""
