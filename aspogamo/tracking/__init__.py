"""From detections to tracks, and from tracks to identities (ASPOGAMO section 5)."""
