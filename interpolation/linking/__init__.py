"""Who is who over a whole match, from numbers, looks, motion, usual places and who is not in view."""
