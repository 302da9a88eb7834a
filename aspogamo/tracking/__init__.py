"""From detections to tracks: the multiple hypothesis tracker (ASPOGAMO section 5)."""
