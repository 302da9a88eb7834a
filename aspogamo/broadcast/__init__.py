"""What the director does: cuts, wipes, replays and graphics, and so what is live."""
