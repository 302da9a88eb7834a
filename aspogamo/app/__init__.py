"""The whole job in a browser, served from the user's own machine."""
